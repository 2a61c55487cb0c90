"""A sheet laid out for one page of paper."""

from dataclasses import dataclass

from characters.prose import as_plain_text
from characters.sheets.sheet import Row, Sheet
from characters.sheets.systems import ADVANCEMENT, Scale, System
from characters.sheets.variants import Variant
from rolls.rules import rules_of
from rolls.rules.base import Attempt, Rules

NOTES_PRINTED = 1500


@dataclass(frozen=True)
class Printed:
    system: System
    rules: Rules
    sheet: Sheet | None
    # The Skill levels that head the columns, and what each row rolls under them.
    columns: list[int]
    rows: list[tuple[Row, list[str]]]
    key: list[tuple[Row, list[str]]]
    notes: str

    @property
    def between_rolls(self) -> list[str]:
        """What the app works out by itself, and a player with only the paper has to know."""
        lines = []
        if self.system.shifts:
            easier, harder = map(self.system.modifier_words, (1, -1))
            lines.append(
                f"Before a roll, “{easier}” moves the target one step up this ladder and "
                f"“{harder}” one step down, as far as its ends. Not for Trouble."
            )
        if ADVANCEMENT in self.system.points:
            prices = " ".join(map(_prices, self.system.scales.values()))
            lines.append(f"Advancement Points buy one step at a time. {prices}")
        return lines


def _prices(scale: Scale) -> str:
    """Such as "A new Skill at 1 costs 1, and raising one to 2/3/4/5 costs 2/3/4/5"."""
    lowest, *higher = scale.values
    steps = "/".join(str(value) for value in higher)
    prices = "/".join(str(scale.price(value)) for value in higher)
    return (
        f"A new {scale.noun} at {lowest} costs {scale.price(lowest)}, "
        f"and raising one to {steps} costs {prices}."
    )


def printed(variant: Variant, sheet: Sheet | None) -> Printed:
    system, rules = variant.game, rules_of(variant)
    columns = [0, *system.skills.values] if system.skills else [0]

    def cells(row: Row) -> tuple[Row, list[str]]:
        attempts = [Attempt(value=row.value, skill=skill) for skill in columns]
        return row, [str(rules.target(a) if rules.ladder else rules.dice(a)) for a in attempts]

    levels = [Row(name=f"Trait {level}", value=level) for level in system.traits.values]
    key = list(map(cells, levels)) if system.skills and not sheet else []
    if sheet is None:
        return Printed(system, rules, None, columns, [], key, "")

    notes = as_plain_text(sheet.notes)
    notes = notes if len(notes) <= NOTES_PRINTED else f"{notes[:NOTES_PRINTED]}… (more online)"
    return Printed(system, rules, sheet, columns, list(map(cells, sheet.traits)), key, notes)
