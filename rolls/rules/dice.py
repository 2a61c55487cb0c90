"""Handfuls of dice: how they are written, which faces they can show, and what they add up to."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, groupby, product
from math import comb, prod
from operator import sub

from characters.errors import BadInput

MOST_DICE = 100
MOST_SIDES = 1_000
MOST_BONUS = 9_999
NOTATION_LENGTH = 60
ACCEPTED = (
    f"Write dice like 2d6+1, d20 or 3D6 - 1: up to {MOST_DICE} dice of 2 to {MOST_SIDES:,} sides, "
    f"plus or minus a number up to {MOST_BONUS:,}."
)

_TERM = re.compile(r"\+(?!d$)(?P<count>[0-9]*)d(?P<sides>[0-9]*|%)|(?P<bonus>[+-][0-9]+)")
_SIDES = {"": 6, "%": 100, "00": 100}


@dataclass(frozen=True)
class Dice:
    sides: tuple[int, ...]
    bonus: int = 0

    def __str__(self) -> str:
        dice = "+".join(f"{len(list(same))}D{sides}" for sides, same in groupby(self.sides))
        return (dice or "no dice") + (f"{self.bonus:+}" if self.bonus else "")

    @property
    def lowest(self) -> int:
        return len(self.sides) + self.bonus

    @property
    def highest(self) -> int:
        return sum(self.sides) + self.bonus

    @property
    def mean(self) -> Fraction:
        return Fraction(self.lowest + self.highest, 2)

    def check(self, faces: Sequence[int]) -> None:
        if len(faces) != len(self.sides):
            raise BadInput(f"This roll is {self}: give {len(self.sides)} faces, not {len(faces)}.")
        for face, sides in zip(faces, self.sides, strict=True):
            if not 1 <= face <= sides:
                raise BadInput(f"A D{sides} shows 1 to {sides}, never {face}.")

    def total(self, faces: Sequence[int]) -> int:
        return sum(faces) + self.bonus

    def throws_by_total(self) -> dict[int, int]:
        """How many of the equally likely throws give each total."""
        counts = [1]
        for sides in self.sides:
            # One more die makes each count the sum of a window of the old ones, and a difference
            # of running totals gives every window in one pass.
            running = list(accumulate(counts + [0] * (sides - 1)))
            counts = list(map(sub, running, [0] * sides + running))
        return dict(enumerate(counts, start=self.lowest))

    def chance_of_at_least(self, total: int) -> Fraction:
        """By inclusion and exclusion, which is quick however many dice there are."""
        count, under = len(self.sides), 0
        # For each kind of die, the ways to have so many of them show more than they can.
        overflows = [
            [(over * sides, (-1) ** over * comb(same, over)) for over in range(same + 1)]
            for sides, same in Counter(self.sides).items()
        ]
        for overflow in product(*overflows):
            room = total - 1 - self.bonus - sum(excess for excess, _ in overflow)
            if room >= count:
                under += prod(ways for _, ways in overflow) * comb(room, count)
        return 1 - Fraction(under, prod(self.sides))


@dataclass(frozen=True)
class TensAndUnits(Dice):
    """Two D6, read as a number from 11 to 66. "1D66", with its count, is one die of 66 sides."""

    sides: tuple[int, ...] = (6, 6)

    def __str__(self) -> str:
        return "D66" + (f"{self.bonus:+}" if self.bonus else "")

    def total(self, faces: Sequence[int]) -> int:
        return 10 * faces[0] + faces[1] + self.bonus


@lru_cache(maxsize=256)
def parse_dice(notation: str) -> Dice:
    if len(notation) > NOTATION_LENGTH:
        raise BadInput(ACCEPTED)
    tidy = unicodedata.normalize("NFKC", notation).lower().replace("−", "-").replace("–", "-")
    # Spaces go only from round signs and the d, so that "2d6 1" does not become 2d61.
    tidy = re.sub(r"\s*([-+d])\s*", r"\1", tidy.strip().replace("w", "d")).replace("+-", "-")
    sides: list[int] = []
    bonus = 0
    for term in re.split(r"(?=[-+])", tidy if tidy.startswith(("+", "-")) else f"+{tidy}")[1:]:
        if not (match := _TERM.fullmatch(term)):
            raise BadInput(ACCEPTED)
        if match["bonus"]:
            bonus += int(match["bonus"])
            continue
        count, size = int(match["count"] or 1), _SIDES.get(match["sides"]) or int(match["sides"])
        if not (1 <= count <= MOST_DICE - len(sides) and 2 <= size <= MOST_SIDES):
            raise BadInput(ACCEPTED)
        sides += [size] * count
    is_d66 = sides == [66] and tidy.startswith("d66")
    dice = TensAndUnits(bonus=bonus) if is_d66 else Dice(tuple(sides), bonus)
    if not sides or abs(bonus) > MOST_BONUS or len(str(dice)) > NOTATION_LENGTH:
        raise BadInput(ACCEPTED)
    return dice
