"""Sheets as a CSV file that the paste reads back the same."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from characters.paste.reader import read_paste
from characters.paste.words import label_of
from characters.paste.writer import sheet_text
from characters.sheets.harm import needs_its_mark
from characters.sheets.sheet import Sheet
from characters.sheets.systems import System
from characters.web.pacing import give_way

_MOST_NUMBER_COLUMNS = 60
_PLAIN_HEAD = re.compile(r"(?:Pool: \\ )?[^\W\d_]+(?:[ -][^\W\d_]+){0,2}")
_WHOLE = "Whole sheet"
_FIRST, _LAST = ("Name", "NPC", "Concept"), ("Skills", "Trouble", "Tags", "Notes", _WHOLE)


def cast_csv(system: System, sheets: list[Sheet]) -> Iterator[str]:
    """A column for each Trait and pool. A sheet that those cannot hold goes whole into one cell."""
    plain = [_plain(system, sheet) for sheet in sheets]
    used = Counter(head for cells in plain for head in cells if head not in _FIRST + _LAST)
    common = dict(used.most_common(_MOST_NUMBER_COLUMNS))
    heads = [*_FIRST, *(head for head in used if head in common), *_LAST]
    # Without this mark Excel takes UTF-8 for the local code page.
    yield "\ufeff" + (header := _csv(heads))
    for sheet, cells in zip(sheets, plain, strict=True):
        give_way()
        row = _csv(cells.get(head, "") for head in heads)
        text = sheet_text(system, sheet)
        if not _reads_back(system, header + row, text):
            # On lines of their own, its words are safe from being taken for spoilers.
            is_plain = not re.search(r"[^\w ,.'’-]|^\W|_|^\d+\.", sheet.name)
            row = _whole_row(heads, sheet.name, text.partition("\n")[2])
            if not (is_plain and _reads_back(system, header + row, text)):
                row = _whole_row(heads, "", text)
        yield row


def _reads_back(system: System, table: str, text: str) -> bool:
    read = read_paste(system, table)
    return not read.problems and [sheet_text(system, one) for one in read.sheets] == [text]


def _whole_row(heads: list[str], name: str, text: str) -> str:
    cells = {"Name": name, _WHOLE: f"\n{text}"}
    return _csv((cells.get(head, "") for head in heads), csv.QUOTE_ALL)


def _plain(system: System, sheet: Sheet) -> dict[str, str]:
    tags = ((tag.name, tag.effect(system)) for tag in sheet.lasting_tags)
    numbers = {row.name: str(row.value) for row in sheet.traits}
    for pool in sheet.pools:
        # Not as 1/3, which a spreadsheet would make a date.
        if pool.maximum is not None:
            mark = " takes harm" if needs_its_mark(system, sheet, pool) else ""
            numbers[pool.name] = f"{pool.balance} of {pool.maximum}{mark}"
        else:
            is_known = pool.name in system.points
            numbers[pool.name if is_known else f"Pool: \\ {pool.name}"] = str(pool.balance)
    # Any other name could be misread as a heading, and would spoil every row.
    numbers = {
        head: cell
        for head, cell in numbers.items()
        if _PLAIN_HEAD.fullmatch(head) and not label_of(head)
    }
    return numbers | {
        "Name": sheet.name,
        "NPC": "yes" if sheet.npc else "no",
        "Concept": sheet.concept,
        "Skills": ", ".join(f"{row.name} {row.value}" for row in sheet.skills),
        "Trouble": sheet.trouble.name if sheet.trouble else "",
        "Tags": ", ".join(name + (effect and f" ({effect})") for name, effect in tags),
        "Notes": sheet.notes,
    }


def _csv(cells: Iterable[str], quoting: Any = csv.QUOTE_MINIMAL) -> str:
    # A spreadsheet would run a cell that starts with one of these as a formula.
    safe = (re.sub(r"^(?='*[-=+@＝＋－＠])", "'", cell) for cell in cells)
    csv.writer(out := io.StringIO(), quoting=quoting).writerow(safe)
    return out.getvalue()
