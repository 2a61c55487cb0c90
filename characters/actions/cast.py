"""Adding and updating NPCs from a table.

Each NPC is a write of its own, so that play goes on meanwhile. So all of them are checked first.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from pydantic import ValidationError

from characters.actions import editing
from characters.errors import BadInput, Refused
from characters.history import read_sheet
from characters.models import Campaign, Character, Membership
from characters.models.campaigns import MOST_CHARACTERS
from characters.paste.draft import Draft
from characters.paste.table import Record, Table
from characters.sheets.sheet import Sheet, check_sheet
from characters.spreadsheets.revising import revised, what_differs
from characters.text import fold
from characters.web.pacing import give_way

ORIGIN = "From a spreadsheet"
_UNREAD = "This cannot be read as a list, such as “Swim 2, Climb 1” or “Rope, Lamp”."


@dataclass
class Plan:
    """What a row comes to."""

    row: Record
    draft: Draft
    # The NPC of its name, if the cast has one, and what the row would change in that.
    npc: Character | None = None
    changes: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        if self.draft.problems:
            return "faulty"
        return "changed" if self.changes else "same" if self.npc else "new"


def plan(campaign: Campaign, table: Table, *, among_the_cast: bool) -> list[Plan]:
    """Rows that share a name are matched in turn with the NPCs that do."""
    namesakes = defaultdict(list)
    if among_the_cast:
        for npc in campaign.characters.cast():
            namesakes[fold(npc.name)].append(npc.pk)
    plans = []
    for row in table.rows:
        give_way()
        plans.append(one := Plan(row, table.draft(row)))
        if (given := one.draft.sheet) and namesakes[fold(given.name)]:
            one.npc = campaign.characters.get(pk=namesakes[fold(given.name)].pop(0))
            stored = read_sheet(one.npc)
            sheet = revised(stored, given, table, row)
            one.changes = what_differs(stored, sheet)
            # A list that could not be read would otherwise empty the NPC's own.
            if one.changes:
                one.draft.problems += ((at, _UNREAD) for at, _ in one.draft.warnings)
                one.draft.warnings = []
            if not one.draft.problems and (problem := _problem(campaign, sheet)):
                one.draft.problems.append((min(row.cells), f"With what it has already: {problem}"))
    return plans


def _problem(campaign: Campaign, sheet: Sheet) -> str:
    try:
        check_sheet(campaign.game, Sheet.model_validate(sheet.model_dump()))
    except ValidationError:
        return "That is more than a sheet holds."
    except BadInput as refusal:
        return str(refusal)
    return ""


def checked_sheets(table: Table, plans: Sequence[Plan]) -> list[Sheet]:
    heads = {column.place: column.name for column in table.columns}
    problems = [
        f"Row {one.row.number}, {heads[place]}: {message}"
        for one in plans
        for place, message in one.draft.problems
    ]
    if problems or not plans:
        raise BadInput(" ".join(problems[:10]) or "There is no character under the headings.")
    return [one.draft.sheet for one in plans if one.draft.sheet]


def store(
    gm: Membership, table: Table, plans: Sequence[Plan], sheets: Sequence[Sheet], key: str = ""
) -> list[Character]:
    """`sheets` has what each row gives. The result has the NPC that it made or matched."""
    new = sum(not one.npc for one in plans)
    if new and gm.campaign.characters.active().count() + new > MOST_CHARACTERS:
        raise Refused(f"A campaign holds up to {MOST_CHARACTERS:,} characters in play.")
    stored = []
    for place, (one, sheet) in enumerate(zip(plans, sheets, strict=True)):
        give_way()
        if one.npc and one.changes:
            given, row = one.draft.sheet or sheet, one.row
            editing.revise_npc(
                gm, one.npc, partial(revised, given=given, table=table, row=row), ORIGIN
            )
        if one.npc:
            stored.append(one.npc)
        else:
            own_key = key and f"{key} {place}"
            stored += editing.create_characters(
                gm, [sheet], editing.Cast.NPC, origin=ORIGIN, key=own_key
            )
    return stored
