"""Sheets as a CSV file that reads back the same."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from characters.paste.table import Column, Record, Role, Table, likely_role
from characters.paste.writer import exact_text, sheet_text
from characters.sheets.harm import needs_its_mark
from characters.sheets.sheet import Sheet
from characters.sheets.systems import System
from characters.web.pacing import give_way

_MOST_NUMBER_COLUMNS = 60
_PLAIN_HEAD = re.compile(r"[^\W\d_]+(?:[ -][^\W\d_]+){0,2}")
_Key = tuple[Role, str]
_NAME, _NPC, _CONCEPT = (Role.NAME, "Name"), (Role.NPC, "NPC"), (Role.CONCEPT, "Concept")
_SKILLS, _TROUBLE, _TAGS = (Role.SKILL, "Skills"), (Role.TROUBLE, "Trouble"), (Role.TAG, "Tags")
_NOTES, _WHOLE = (Role.NOTE, "Notes"), (Role.SHEET, "Whole sheet")


def cast_csv(system: System, sheets: list[Sheet]) -> Iterator[str]:
    """A column for each Trait and pool. What those cannot hold is in the last, as a whole sheet."""
    plain = [_plain(system, sheet) for sheet in sheets]
    used = Counter(key for cells in plain for key in cells if key[0] in (Role.TRAIT, Role.POOL))
    common = dict(used.most_common(_MOST_NUMBER_COLUMNS))
    numbers = [key for key in used if key in common]
    keys = [_NAME, _NPC, _CONCEPT, *numbers, _SKILLS, _TROUBLE, _TAGS, _NOTES, _WHOLE]
    heads = [_head(system, key) if key in common else key[1] for key in keys]
    table = Table(system, [Column(n, heads[n], key[0]) for n, key in enumerate(keys)], [])
    # Without this mark Excel takes UTF-8 for the local code page.
    yield "\ufeff" + _csv(heads)
    for sheet, cells in zip(sheets, plain, strict=True):
        give_way()
        rows = ([_guarded(one.get(key, "")) for key in keys] for one in _ways(system, sheet, cells))
        last = [_guarded(sheet_text(system, sheet)) if key == _WHOLE else "" for key in keys]
        yield _csv(next((row for row in rows if _reads_back(table, row, sheet)), last))


def _head(system: System, key: _Key) -> str:
    """It says what its column is, unless that is plain from any of its cells."""
    role, name = key
    is_plain = likely_role(system, name, ["1"]) is role and not Column(0, name, role).is_a_list
    return name if is_plain else f"{role.title()}: \\ {name}"


def _ways(system: System, sheet: Sheet, cells: dict[_Key, str]) -> Iterator[dict[_Key, str]]:
    """From the one that is easiest to edit."""
    yield cells
    yield cells | {_WHOLE: sheet_text(system, sheet.model_copy(update={"notes": ""}))}
    yield {_NAME: sheet.name, _WHOLE: sheet_text(system, sheet)}


def _reads_back(table: Table, row: list[str], sheet: Sheet) -> bool:
    draft = table.draft(Record(1, {place: cell.strip() for place, cell in enumerate(row) if cell}))
    if draft.problems or not draft.sheet:
        return False
    return exact_text(table.system, draft.sheet) == exact_text(table.system, sheet)


def _plain(system: System, sheet: Sheet) -> dict[_Key, str]:
    numbers = {(Role.TRAIT, row.name): str(row.value) for row in sheet.traits}
    for pool in sheet.pools:
        # Not as 1/3, which a spreadsheet would make a date.
        maximum = "" if pool.maximum is None else f" of {pool.maximum}"
        harm = " takes harm" if needs_its_mark(system, sheet, pool) else ""
        numbers[Role.POOL, pool.name] = f"{pool.balance}{maximum}{harm}"
    tags = ((tag.name, tag.effect(system)) for tag in sheet.lasting_tags)
    return {key: cell for key, cell in numbers.items() if _PLAIN_HEAD.fullmatch(key[1])} | {
        _NAME: sheet.name,
        _NPC: "yes" if sheet.npc else "no",
        _CONCEPT: sheet.concept,
        _SKILLS: ", ".join(f"{row.name} {row.value}" for row in sheet.skills),
        _TROUBLE: sheet.trouble.name if sheet.trouble else "",
        _TAGS: ", ".join(name + (effect and f" ({effect})") for name, effect in tags),
        _NOTES: sheet.notes,
    }


def _guarded(cell: str) -> str:
    """A spreadsheet would run a cell that starts with one of these as a formula."""
    return re.sub(r"^(?='*[-=+@＝＋－＠])", "'", cell)


def _csv(cells: Iterable[str]) -> str:
    csv.writer(out := io.StringIO()).writerow(cells)
    return out.getvalue()
