"""Buying improvements with Advancement Points."""

from dataclasses import dataclass

from characters.actions import points
from characters.errors import BadInput, Refused
from characters.history import recording_edit
from characters.models import Character, Membership
from characters.sheets.sheet import MOST_ROWS, Row, Sheet
from characters.sheets.systems import ADVANCEMENT, Scale, System
from characters.text import fold
from characters.writes import Write, reread, writing


@dataclass(frozen=True)
class Advance:
    """One step that can be bought: a raise of `row` or, if that is None, a new row."""

    kind: str
    scale: Scale
    row: Row | None
    value: int

    @property
    def price(self) -> int:
        return self.scale.price(self.value)


def advances(system: System, sheet: Sheet) -> list[Advance]:
    if ADVANCEMENT not in system.points:
        raise Refused(f"{system.name} has no Advancement Points.")
    return [
        Advance(kind, scale, row, value)
        for kind, scale in system.scales.items()
        for row in [*sheet.lists[kind], None]
        if (value := scale.step_up(row.value if row else None)) is not None
    ]


def buy_advance(member: Membership, character: Character, kind: str, name: str, value: int) -> None:
    """Buy one step. The buyer names the value they expect, so a double tap cannot buy two."""
    source = "(Bought with Advancement Points.)"
    with writing(member) as write:
        reread(write, character)
        with recording_edit(write, character, source) as sheet:
            _buy(write, character, sheet, kind, name, value)


def _buy(
    write: Write, character: Character, sheet: Sheet, kind: str, name: str, value: int
) -> None:
    on_offer = [step for step in advances(write.campaign.game, sheet) if step.kind == kind]
    if not on_offer:
        raise BadInput("There is no such list on this sheet.")
    row = next((row for row in sheet.lists[kind] if fold(row.name) == fold(name)), None)
    step = next((step for step in on_offer if (step.row, step.value) == (row, value)), None)
    if step is None and row:
        raise Refused(f"{row.name} is on the sheet at {row.value}.")
    if step is None:
        raise Refused(f"There is no {name} now.")
    if row:
        character.rows.filter(pk=row.pk or 0).update(value=value)
    elif len(sheet.lists[kind]) < MOST_ROWS:
        character.rows.create(kind=kind, name=name, value=value, position=MOST_ROWS)
    else:
        raise Refused(f"A list holds up to {MOST_ROWS} rows.")
    pool = points.built_in(character, ADVANCEMENT)
    points.post(write, pool, -step.price, points.Kind.SPENT, f"{name} to {value}")
