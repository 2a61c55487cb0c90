"""Five by Five's ladder of results, with a roll's target and result marked on it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Rung:
    value: int
    is_target: bool
    is_result: bool
    is_crossed: bool

    @property
    def classes(self) -> str:
        flags = {"target": self.is_target, "landed": self.is_result, "crossed": self.is_crossed}
        return " ".join(name for name, applies in flags.items() if applies)


def rungs(values: Sequence[int], target: int, result: int | None) -> Iterator[Rung]:
    low, high = sorted((target, target if result is None else result))
    for value in values:
        yield Rung(value, value == target, value == result, low < high and low <= value <= high)
