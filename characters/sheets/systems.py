"""What a legal sheet is in each system. How its dice work is in `rolls.rules`."""

from collections.abc import Sequence
from dataclasses import dataclass

LADDER = (0, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
LEVELS = range(1, 6)
STATS = range(100)

KARMA = "Karma"
ADVANCEMENT = "Advancement"
# What the pages offer a new campaign as its starting Karma. This is our advice, and not Moore's.
SUGGESTED_KARMA = 3


@dataclass(frozen=True)
class Scale:
    """The values that one list on a sheet can take."""

    noun: str
    value_noun: str
    values: Sequence[int]
    suggested: tuple[tuple[str, int], ...]
    price_factor: int = 1

    def problem(self, value: int) -> str | None:
        if value in self.values:
            return None
        lowest, highest = self.values[0], self.values[-1]
        if not lowest < value < highest:
            return f"{value} is no {self.value_noun}: use {lowest} to {highest}."
        below = max(legal for legal in self.values if legal < value)
        return f"{value} is no {self.value_noun}; {below} and {self.step_up(value)} are."

    def step_up(self, value: int | None) -> int | None:
        """The next value, or None at the top. Something new, with no value yet, starts lowest."""
        return next((legal for legal in self.values if value is None or legal > value), None)

    def price(self, new_value: int) -> int:
        return new_value * self.price_factor


@dataclass(frozen=True)
class System:
    key: str
    name: str
    traits: Scale
    skills: Scale | None = None
    has_trouble: bool = False
    has_defence: bool = False
    points: tuple[str, ...] = ()
    # Whether a modifier is steps on the ladder, and not an addition to the stat.
    shifts: bool = False
    # What a campaign may change, beside the house rules. See `characters.sheets.variants`.
    variant_keys: tuple[str, ...] = ()

    @property
    def most_modifier(self) -> int:
        """The largest modifier that one tag may have, either way."""
        return len(LADDER) - 1 if self.shifts else STATS[-1]

    def modifier_words(self, modifier: int) -> str:
        if self.shifts:
            return f"{abs(modifier)} {'easier' if modifier > 0 else 'harder'}"
        return f"{modifier:+}"

    @property
    def scales(self) -> dict[str, Scale]:
        return {"trait": self.traits} | ({"skill": self.skills} if self.skills else {})


def _unnamed(*values: int) -> tuple[tuple[str, int], ...]:
    return tuple(("", value) for value in values)


def stats(defence: int) -> Scale:
    suggested = (("Attack", 10), ("Defence", defence), *_unnamed(6, 6))
    return Scale("stat", "stat value", STATS, suggested)


SYSTEMS = {
    system.key: system
    for system in (
        System(
            "five-by-five",
            "Five by Five: Trait + Skill",
            traits=Scale("Trait", "Trait level", LEVELS, _unnamed(5, 4, 3, 2, 1), price_factor=2),
            skills=Scale("Skill", "Skill level", LEVELS, _unnamed(2, 1, 1)),
            has_trouble=True,
            points=(KARMA, ADVANCEMENT),
            shifts=True,
            variant_keys=("karma_buys", "karma_per_step", "trait_price", "skill_price", "table"),
        ),
        System(
            "five-by-five-ranked",
            "Five by Five: ranked Traits",
            traits=Scale("Trait", "rank", LADDER[1:], _unnamed(6, 5, 4, 3, 2)),
            has_trouble=True,
            points=(KARMA, ADVANCEMENT),
            shifts=True,
            variant_keys=("karma_buys", "karma_per_step", "trait_price", "skill_price"),
        ),
        System(
            "dicex",
            "Dicex",
            traits=stats(defence=10),
            has_defence=True,
            variant_keys=("sides", "points_per_die"),
        ),
        # Attack 10 reaches 21 half the time here, and cannot miss 10.
        System(
            "rollover",
            "Rollover",
            traits=stats(defence=21),
            has_defence=True,
            variant_keys=("dice",),
        ),
    )
}
DEFAULT_SYSTEM = "five-by-five"
