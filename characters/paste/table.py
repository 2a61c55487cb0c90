"""A table with a character in each row: its header, each column's role, and the drafts it gives."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from characters.errors import BadInput
from characters.paste import gear, markup, sorter, words
from characters.paste.draft import Draft, pool_name
from characters.paste.entries import Entry, read_entries, read_entry
from characters.paste.lines import NUMBER, lines_in
from characters.paste.secrets import without_secrets
from characters.sheets.sheet import Use
from characters.sheets.systems import System
from characters.text import fold, one_line

MOST_ROWS = 1_000
MOST_COLUMNS = 200
# The fullest sheet fits, as Copy as text writes it.
LONGEST_TEXT = 200_000
# A header has titles or empty rows above it, and seldom many.
_LINES_TO_HEADER = 20
_NAME_HEADS = {"monster", "creature", "foe", "enemy", "npc name", "nom", "nombre", "nome", "имя"}
_BLANK = {"", "-", "–", "—", "n/a"}
_TOTAL = re.compile(r"(?:grand |sub)?totals?:?|sum|averages?")
_DATE = re.compile(
    r"\d{1,2}(?:[-/]|\. ?)[^\W\d]{3,9}\.?(?:[-/ ]\d+)?|[^\W\d]{3,9}\.?[-/]\d{1,4}"
    r"|\d+([-/.])\d+\1\d+(?:[ T].*)?"
)
# A head such as "Skill: Knives" or "Knives (Skill)".
_ONE_SKILL = re.compile(r"skill ?[:–-] ?(\S.*)|(.{1,120}?) ?\(skill\)", re.IGNORECASE)
# A whole sheet in one cell is longer than the module's own limit.
csv.field_size_limit(2**24)


class Role(StrEnum):
    NAME = "name"
    CONCEPT = "concept"
    TRAIT = "trait"
    SKILL = "skill"
    POOL = "pool"
    TROUBLE = "trouble"
    TAG = "tag"
    NOTE = "note"
    NPC = "npc"
    SHEET = "sheet"
    SKIP = "skip"


_LISTED = (Role.TRAIT, Role.SKILL, Role.POOL)
_BY_LABEL = {
    **{role.value: role for role in Role},
    **{f"{role}s": role for role in (*_LISTED, Role.TAG)},
    "conditions": Role.TAG,
}


class Record(NamedTuple):
    """A row that holds something, with its filled cells by their columns, counted from 0."""

    number: int
    cells: dict[int, str]

    def __str__(self) -> str:
        return ", ".join(self.cells.values())


class Column(NamedTuple):
    place: int
    head: str
    role: Role

    @property
    def name(self) -> str:
        """A head such as "Pool: \\ Luck" says what its column is."""
        if exact := markup.EXACT.match(self.head):
            return exact[2]
        head = markup.unstyled(self.head).rstrip(":")
        skill = _ONE_SKILL.fullmatch(head)
        return (skill[1] or skill[2]) if skill else head

    @property
    def is_a_list(self) -> bool:
        """Whether its cells have names of their own, as in "Swim 2, Climb 1"."""
        return self.role is Role.TAG or words.label_of(self.head) == f"{self.role}s"


def records_of(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Record]:
    """Without empty rows and cells, which count towards no limit."""
    records, columns = [], set[int]()
    for number, row in rows:
        if cells := {place: cell.strip() for place, cell in enumerate(row) if cell.strip()}:
            records.append(Record(number, cells))
            columns.update(cells)
            if max(map(len, cells.values())) > LONGEST_TEXT:
                raise BadInput(f"Row {number} has a cell of over {LONGEST_TEXT:,} characters.")
        if len(records) > MOST_ROWS + _LINES_TO_HEADER or len(columns) > MOST_COLUMNS:
            raise too_large()
    return records


def too_large() -> BadInput:
    return BadInput(f"A table holds up to {MOST_ROWS:,} rows and {MOST_COLUMNS} columns. Split it.")


def records_in(text: str) -> list[Record]:
    """With whichever sign between the cells gives the likeliest header."""

    def likelihood(sign: str) -> tuple[bool, int]:
        rows = [list(filter(str.strip, row)) for _, row in islice(_split(text, sign), 100)]
        named = [row for row in rows[:_LINES_TO_HEADER] if any(map(_heads_names, row[:200]))]
        return any(row[1:] for row in named), sum(len(row) > 1 for row in rows)

    return records_of(_split(text, max(",;\t|", key=likelihood)))


def _split(text: str, sign: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=sign, skipinitialspace=True)
    number = 1
    for row in reader:
        # Markdown has a rule under its header.
        if "".join(row).strip("-: " if sign == "|" else None):
            yield number, row
        number = reader.line_num + 1


def _heads_names(cell: str) -> bool:
    head = markup.unstyled(cell[:50])
    return words.label_of(head) == "name" or fold(head) in _NAME_HEADS


def _is_known(cell: str) -> bool:
    head = markup.unstyled(cell[:50])
    return bool(words.label_of(head)) or fold(head) in words.USUAL_STATS | words.COUNTED


def _value(cell: str) -> Entry | None:
    is_blank = fold(cell) in _BLANK
    entry = None if is_blank else read_entry(f"x: {markup.unstyled(_unguarded(cell))}")
    return entry if entry and entry.name == "x" and entry.value else None


def _unguarded(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from taking the cell for a formula."""
    return re.sub(r"^'(?='*[-=+@＝＋－＠])", "", cell)


@dataclass
class Table:
    system: System
    columns: list[Column]
    rows: list[Record]
    # Titles, and rows of totals.
    left_out: list[Record] = field(default_factory=list)

    @classmethod
    def of(cls, system: System, records: list[Record], *, may_be_a_list: bool = False) -> "Table":
        """With `may_be_a_list`, two columns under "Name, Kit" are one character's."""
        header = header_among(records)
        above, body = records[: records.index(header)], records[records.index(header) + 1 :]
        if _is_labelled_down(header, body, may_be_a_list):
            above += [row for row in body if len(row.cells) == 1 and not _is_known(str(row))]
            header, *body = _turned([header, *(row for row in body if len(row.cells) > 1)])
        columns = _columns(system, header, body)
        table = cls(system, columns, [], above)
        for row in body:
            is_a_title = len(row.cells) == 1 and len(columns) > 1 and not table.is_whole(row)
            is_no_character = is_a_title or table.is_a_total(row) or row.cells == header.cells
            (table.left_out if is_no_character else table.rows).append(row)
        if len(table.rows) > MOST_ROWS:
            raise too_large()
        return table

    def with_roles(self, roles: Sequence[Role]) -> "Table":
        columns = [one._replace(role=role) for one, role in zip(self.columns, roles, strict=True)]
        return replace(self, columns=columns)

    def _cell(self, row: Record, role: Role) -> str:
        return next((row.cells.get(one.place, "") for one in self.columns if one.role is role), "")

    def is_a_total(self, row: Record) -> bool:
        is_marked = self._cell(row, Role.NPC) or self.is_whole(row)
        return bool(_TOTAL.fullmatch(fold(self._cell(row, Role.NAME)))) and not is_marked

    def is_whole(self, row: Record) -> bool:
        return bool(self._cell(row, Role.SHEET))

    def has_a_column_for(self, section: str, name: str, use: str = "") -> bool:
        """For a row of a sheet's list. Conditions are the tags that always apply."""
        for column in (one for one in self.columns if f"{one.role}s" == section):
            head = fold(pool_name(self.system, column.name) or column.name)
            if section == "tags" and head != "tags":
                if (head == "conditions") == (use == Use.ALWAYS):
                    return True
            elif column.is_a_list or head == fold(name):
                return True
        return False

    def _drop_what_is_emptied(self, sheet: Draft, cells: Draft) -> None:
        for section, rows in sheet.lists.items():
            rows[:] = (
                row
                for row in rows
                if cells.find(section, row["name"])
                or not self.has_a_column_for(section, row["name"], row.get("use", ""))
            )
        for role in (Role.CONCEPT, Role.TROUBLE):
            if role not in cells.fields and any(one.role is role for one in self.columns):
                sheet.fields.pop(role, None)

    def draft(self, row: Record, notes: Sequence[str] = ()) -> Draft:
        """Its places are columns. Where a cell holds a whole sheet, the others overrule that."""
        draft = Draft(self.system, row.number)
        for column in self.columns:
            if cell := row.cells.get(column.place):
                _read_cell(draft, column, _unguarded(cell))
        if whole := self._cell(row, Role.SHEET):
            place = next(one.place for one in self.columns if one.role is Role.SHEET)
            sheet = _whole_sheet(draft, _unguarded(whole), place)
            # A row that has only a name beside its sheet has emptied no cell.
            if self._cell(row, Role.NPC):
                self._drop_what_is_emptied(sheet, draft)
            draft = _overruled(sheet, draft)
        draft.notes += notes
        names = (one.place for one in self.columns if one.role is Role.NAME)
        draft.finish(usual_place=next(names, self.columns[0].place))
        return draft


def header_among(records: list[Record]) -> Record:
    first = records[:_LINES_TO_HEADER]
    width = max(len(one.cells) for one in first)
    named = (one for one in first if any(map(_heads_names, one.cells.values())))
    wide = (one for one in first if len(one.cells) > width // 2)
    return next((one for one in named if len(one.cells) > 1), None) or next(wide)


def is_a_table(records: list[Record]) -> bool:
    """Whether a text has a header over characters, and does not merely hold some commas."""
    if not records or (header := header_among(records)) is records[-1]:
        return False
    heads, below = list(header.cells.values()), records[records.index(header) + 1].cells
    if len(heads) < 2 or len(below) < 2:
        return False
    if any(map(_heads_names, heads)):
        return len(heads) > 2 or fold(heads[1]) not in words.VALUE_WORDS
    has_names = not NUMBER.fullmatch(below[min(below)]) and any(
        map(NUMBER.fullmatch, below.values())
    )
    is_a_list = any(words.label_of(head) in words.LISTS for head in heads[:2])
    is_plain = len(heads) > 2 or header is records[0]
    return (
        is_plain and has_names and not (is_a_list or any(re.search(r"\d", head) for head in heads))
    )


def _is_labelled_down(header: Record, body: list[Record], may_be_a_list: bool) -> bool:
    """As in "Name, Wolf, Rat" over "Attack, 8, 3"."""
    first, *others = header.cells
    labels = [row.cells.get(first, "") for row in body]
    is_across = any(_is_known(header.cells[place]) for place in others)
    # One alone may be an NPC called Page.
    is_down = sum(map(_is_known, labels)) >= min(len(labels), 2) or (
        may_be_a_list and len(others) == 1
    )
    return _heads_names(header.cells[first]) and is_down and not is_across


def _turned(records: list[Record]) -> list[Record]:
    turned: dict[int, dict[int, str]] = {}
    for row, record in enumerate(records):
        for place, cell in record.cells.items():
            turned.setdefault(place, {})[row] = cell
    return [Record(records[0].number, cells) for _, cells in sorted(turned.items())]


def _columns(system: System, header: Record, body: list[Record]) -> list[Column]:
    places = sorted({place for row in (header, *body) for place in row.cells})
    heads = {place: one_line(header.cells.get(place, "")) for place in places}
    cells = {place: [row.cells[place] for row in body if place in row.cells] for place in places}
    roles = {place: likely_role(system, heads[place], cells[place]) for place in places}
    names = [place for place in places if roles[place] is Role.NAME]
    is_free = {at: roles[at] is Role.NOTE and not words.label_of(heads[at]) for at in places}
    # With no head for the names, they are in the first column of words.
    name = next(iter(names or [place for place in places if is_free[place]]), None)
    roles |= dict.fromkeys(names, Role.NOTE) | ({} if name is None else {name: Role.NAME})
    return [Column(place, heads[place], roles[place]) for place in places]


def likely_role(system: System, head: str, cells: list[str]) -> Role:
    if exact := markup.EXACT.match(head):
        return _BY_LABEL.get((exact[1] or "").lower(), Role.NOTE)
    head, cells = markup.unstyled(head), [cell for cell in cells if fold(cell) not in _BLANK][:50]
    if _ONE_SKILL.fullmatch(head):
        return Role.SKILL
    label = "name" if _heads_names(head) else words.label_of(head)
    if label == "npc" and any(words.answer_in(cell) is None for cell in cells):
        return Role.NAME
    if label:
        return _BY_LABEL.get(label, Role.NOTE)
    values, dates = list(filter(None, map(_value, cells))), list(filter(_DATE.fullmatch, cells))
    if fold(head) in ("#", "id", "no", "no.", "nr") and len(values) == len(cells):
        return Role.SKIP
    if pool_name(system, head) or any(one.says_it_is_a_pool for one in values):
        return Role.POOL
    is_a_stat = fold(head) in words.USUAL_STATS or 2 * len(values + dates) >= len(cells)
    return Role.TRAIT if head and is_a_stat and fold(head) not in words.VALUE_WORDS else Role.NOTE


def _read_cell(draft: Draft, column: Column, cell: str) -> None:
    place, role = column.place, column.role
    if role is Role.NOTE:
        is_labelled = column.name and words.label_of(column.head) != "notes"
        draft.notes.append(f"{column.name}: {one_line(cell)}" if is_labelled else cell)
    if role in (Role.NOTE, Role.SHEET, Role.SKIP):
        return
    cell, secrets = without_secrets(cell)
    draft.notes += (note for notes in secrets.values() for note in notes)
    lines = [text for line in cell.split("\n") if fold(text := markup.unstyled(line)) not in _BLANK]
    if not (text := " ".join(lines)):
        return
    if role is Role.NAME:
        sorter.name_it(draft, place, text)
        if words.label_of(column.head) == "npc":
            draft.put(place, "npc", True)
    elif role is Role.CONCEPT and "concept" in draft.fields:
        draft.keep_unread(place, text)
    elif role is Role.CONCEPT:
        draft.put(place, "concept", text)
    elif role is Role.NPC:
        draft.put(place, "npc", words.answer_in(text) is not False or "npc" in draft.fields)
        if " " in text:
            draft.notes.append(f"{column.name}: {text}")
    elif role is Role.TROUBLE:
        sorter.add_trouble(draft, place, text)
    elif column.is_a_list:
        for line in map(markup.unbulleted, lines):
            _read_list(draft, column, line)
    elif entry := _value(text):
        name = (role is Role.POOL and pool_name(draft.system, column.name)) or column.name
        if role is not Role.POOL and entry.says_it_is_a_pool:
            draft.problems.append((place, f"{text} is a pool's value, and this is no pool."))
        else:
            draft.add(place, f"{role}s", replace(entry, name=name, notation="exact"))
    elif _DATE.fullmatch(text):
        advice = "Write a pool as “1 of 3”, which avoids that."
        draft.problems.append((place, f"The spreadsheet has turned this into a date. {advice}"))
    else:
        draft.problems.append((place, f"{text[:40]} is no number."))


def _read_list(draft: Draft, column: Column, line: str) -> None:
    items = gear.items_in(line) if column.role is Role.TAG else []
    entries = [] if column.role is Role.TAG else read_entries(line)
    for item in items:
        draft.add_tag(column.place, item, sorter.TAG_LISTS.get(fold(column.name), Use.CHOSEN))
    for entry in entries:
        draft.add(column.place, f"{column.role}s", entry)
    if not (items or entries):
        draft.keep_unread(column.place, f"{column.name}: {line}")


def _whole_sheet(cells: Draft, text: str, place: int) -> Draft:
    text, secrets = without_secrets(text)
    named = [line for line in lines_in(text) if line.label == "name"]
    lines = lines_in(text if named else f"Name: \\ {cells.fields.get('name', '')}\n{text}")
    draft, *others = sorter.sort(cells.system, lines, secrets)
    draft.start, draft.places = cells.start, dict.fromkeys(draft.places, place)
    draft.warnings = [(place, warning) for _, warning in draft.warnings] + cells.warnings
    draft.problems = [*cells.problems]
    if others:
        draft.problems.append((place, "This holds several characters."))
    return draft


def _overruled(draft: Draft, cells: Draft) -> Draft:
    draft.notes += cells.notes
    for name, value in cells.fields.items():
        old = draft.fields.get(name)
        kept = old | {"name": value["name"]} if name == "trouble" and old else value
        draft.put(cells.places[name,], name, kept)
    for section, rows in cells.lists.items():
        for index, row in enumerate(rows):
            if not (old := draft.find(section, row["name"])):
                draft.lists[section].append(old := row)
            old.update({key: one for key, one in row.items() if one or key in ("value", "balance")})
            draft.places[section, draft.lists[section].index(old)] = cells.places[section, index]
    return draft
