"""A variant: a system together with a table's changes to it, house rules included."""

import re
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from math import ceil
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictBool

from characters.errors import BadInput
from characters.sheets import schema
from characters.sheets.systems import LADDER, LEVELS, SYSTEMS, System, stats
from characters.text import fold

# Any campaign may hold these, though they mean something only where there is Karma.
HOUSE_RULES = ("doubles_earn", "trouble_bonus", "zero_buys_critical", "starting_karma")
# These have no bearing on a roll, so it does not keep them.
BETWEEN_ROLLS = ("starting_karma", "trait_price", "skill_price")
RANGES = {
    "starting_karma": range(21),
    "karma_per_step": range(1, 6),
    "trait_price": range(1, 11),
    "skill_price": range(1, 11),
    "sides": range(2, 21),
    "points_per_die": range(2, 11),
}
SKILL_LEVELS = (0, *LEVELS)
# Moore's table has a row for each Trait level, and a column for no Skill and each Skill level.
AUTHORS_TABLE = (
    (0, 3, 4, 5, 6, 8),
    (2, 4, 5, 6, 8, 10),
    (3, 5, 6, 8, 10, 12),
    (4, 6, 8, 10, 12, 15),
    (5, 8, 10, 12, 15, 20),
)
# The highest Defence that is suggested. A ready character's is a little over that.
_HIGHEST_SUGGESTION = 95


class DoublesEarn(StrEnum):
    BOTH = "both"
    KARMA = "karma"
    ADVANCEMENT = "advancement"


class KarmaBuys(StrEnum):
    STEPS = "steps"
    REROLL = "reroll"
    BOTH = "both"
    NOTHING = "nothing"


def tidy_dice(typed: object) -> str:
    """Rollover's dice as they are stored: " d20" becomes "1D20"."""
    written = fold(typed) if isinstance(typed, str) else ""
    found = re.fullmatch(r"([0-9]{0,2}) ?[dw] ?([0-9]{1,3}|%)", written.strip())
    count, sides = (int(found[1] or 1), int(found[2].replace("%", "100"))) if found else (0, 0)
    if not (1 <= count <= 10 and 2 <= sides <= 100):
        raise ValueError("Give up to 10 dice of one kind with 2 to 100 sides, such as 1D20 or 2D6.")
    return f"{count}D{sides}"


def _is_a_table(rows: object) -> object:
    is_whole = isinstance(rows, list | tuple) and len(rows) == len(LEVELS)
    if not is_whole or any(
        not isinstance(row, list | tuple) or len(row) != len(SKILL_LEVELS)
        for row in rows  # type: ignore[attr-defined]
    ):
        raise ValueError("A table is 5 rows of 6 targets.")
    return rows


def _on_the_ladder(target: int) -> int:
    if target not in LADDER:
        raise ValueError(f"A target is one of {', '.join(map(str, LADDER))}.")
    return target


def _within(name: str) -> Any:
    return Field(ge=RANGES[name][0], le=RANGES[name][-1])


_Target = Annotated[int, schema.AS_WHOLE, AfterValidator(_on_the_ladder)]


class Variant(schema.Record):
    """Only its `changes` are stored or sent. Make one with `of`, or from outside with `read`."""

    model_config = ConfigDict(frozen=True)

    system: str
    doubles_earn: DoublesEarn = DoublesEarn.BOTH
    trouble_bonus: StrictBool = False
    zero_buys_critical: StrictBool = False
    starting_karma: Annotated[int, _within("starting_karma"), schema.AS_WHOLE] = 0
    karma_buys: Annotated[KarmaBuys, schema.ANY_CASE] = KarmaBuys.STEPS
    karma_per_step: Annotated[int, _within("karma_per_step"), schema.AS_WHOLE] = 1
    trait_price: Annotated[int, _within("trait_price"), schema.AS_WHOLE]
    skill_price: Annotated[int, _within("skill_price"), schema.AS_WHOLE] = 1
    table: Annotated[tuple[tuple[_Target, ...], ...], BeforeValidator(_is_a_table)] = AUTHORS_TABLE
    sides: Annotated[int, _within("sides"), schema.AS_WHOLE] = 6
    points_per_die: Annotated[int, _within("points_per_die"), schema.AS_WHOLE] = 3
    dice: Annotated[str, BeforeValidator(tidy_dice)] = "3D6"

    @classmethod
    def of(cls, system: str, changes: Mapping[str, Any] | None = None) -> "Variant":
        return cls.model_validate({**_standard(system), **(changes or {})})

    @classmethod
    def read(cls, system: str, changes: object, *place: str) -> "Variant":
        """From changes that nobody has checked. A refusal names each problem by its `place`."""
        game, where = SYSTEMS[system], "".join(f"{step}." for step in place)
        if not isinstance(changes, dict):
            raise BadInput("The rules must be a JSON object, in curly brackets.")
        for key in sorted(changes.keys() - {*HOUSE_RULES, *game.variant_keys}):
            allowed = ", ".join(game.variant_keys) or "nothing"
            raise BadInput(f"{where}{key[:40]}: A variant of {game.name} can change {allowed}.")
        return schema.checked(_standard(system) | changes, cls, *place)

    @property
    def standard(self) -> "Variant":
        return self.of(self.system)

    @property
    def changes(self) -> dict[str, Any]:
        """What differs from the standard, as JSON."""
        changes = self.model_dump(mode="json", exclude={"system"}, exclude_defaults=True)
        if self.trait_price == SYSTEMS[self.system].traits.price_factor:
            del changes["trait_price"]
        return changes

    @property
    def buys_steps(self) -> bool:
        return self.karma_buys in (KarmaBuys.STEPS, KarmaBuys.BOTH)

    @property
    def buys_a_reroll(self) -> bool:
        return self.karma_buys in (KarmaBuys.REROLL, KarmaBuys.BOTH)

    @property
    def game(self) -> System:
        """The system with this variant's prices, and a suggested Defence that suits its dice."""
        game = SYSTEMS[self.system]
        if "dice" in game.variant_keys:
            count, sides = map(int, self.dice.split("D"))
            return _with_defence(game, 10 + ceil(count * (sides + 1) / 2))
        if "sides" in game.variant_keys:
            # The author's 10, in proportion to what a point rolls: 3.5 for every 3 of his.
            return _with_defence(game, 10 * 3 * (self.sides + 1) // (7 * self.points_per_die))
        return replace(
            game,
            traits=replace(game.traits, price_factor=self.trait_price),
            skills=game.skills and replace(game.skills, price_factor=self.skill_price),
        )


def _standard(system: str) -> dict[str, Any]:
    return {"system": system, "trait_price": SYSTEMS[system].traits.price_factor}


def _with_defence(game: System, defence: int) -> System:
    return replace(game, traits=stats(min(defence, _HIGHEST_SUGGESTION)))
