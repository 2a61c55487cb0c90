"""A roll's dice as they fell, to be drawn or read out."""

from dataclasses import dataclass

from rolls.rules.dice import parse_dice


@dataclass(frozen=True)
class Throw:
    # As typed, such as "2D6+1".
    notation: str
    faces: list[int]
    # The sign or word between two dice.
    joiner: str
    # None for doubles, which have no number.
    result: int | None

    @property
    def dice(self) -> list[tuple[int, int]]:
        """Each die as (sides, face)."""
        sides = parse_dice(self.notation).sides if self.faces else ()
        return list(zip(sides, self.faces, strict=True))

    @property
    def bonus(self) -> str:
        bonus = parse_dice(self.notation).bonus if self.faces else 0
        return f"{'+' if bonus > 0 else '−'} {abs(bonus)}" if bonus else ""

    @property
    def has_a_blank_six(self) -> bool:
        return self.joiner == "×" and self.result == 0

    @property
    def faces_in_words(self) -> str:
        return f"{f' {self.joiner} '.join(map(str, self.faces))} {self.bonus}".strip()

    @property
    def sum_in_words(self) -> str:
        total = ", doubles" if self.result is None else f" = {self.result}"
        return (self.faces_in_words or "no dice") + total
