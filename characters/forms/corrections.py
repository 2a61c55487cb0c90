"""Correcting a line or a column of a paste, by rewriting it in a form that says what it is.

The text stays the only state.
"""

import csv
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from characters.paste import cells, gear, grid, markup, signs, words
from characters.paste.lines import read_entries
from characters.paste.reader import Paste
from characters.paste.starts import NPC_MARK
from characters.sheets.systems import System
from characters.text import one_line

_NUMBERED = ("trait", "skill", "pool")
_HEADINGS = {"trait": "Traits:", "skill": "Skills:", "pool": "Pools:", "tag": "Tags:"}
_HEADINGS |= {"note": "Notes:", "trouble": "Trouble:"}
_LABEL = re.compile(r"(?:[^\s:：(]+ ){0,2}[^\s:：(]+ ?[:：] *+(?![-+]?\d)(?=.*[^\W\d])")
_GEAR = re.compile(rf"(?:\w+ ){{0,2}}(?:{'|'.join(words.LABELS['tags'])}) +(?=\w.*[,;])", re.I)
_INDENT = re.compile(r">|\s+\S|Description: \\")
_WARNING = re.compile(r"Line (\d+):")
# A line or a table's row, and the lines that take its place.
_Change = tuple[cells.Row, list[str]]


class Part(NamedTuple):
    """A line of the text or, with a `head`, a column of a table."""

    number: int
    head: str | None
    text: str
    became: str
    is_doubtful: bool

    @property
    def key(self) -> str:
        return f"{self.number}" + ("" if self.head is None else f"-{digest(self.head)}")

    @property
    def is_fixed(self) -> bool:
        """Rewriting one line of a spoiler could lay the rest of it open."""
        return "spoiler" in self.became


def role_names(system: System) -> dict[str, str]:
    names = {role: role for role in markup.ROLES} | {"trait": system.traits.noun}
    names |= {"skill": "Skill", "trouble": "Trouble", "skip": "nothing"}
    absent = {"skill": not system.skills, "trouble": not system.has_trouble}
    return {role: name for role, name in names.items() if not absent.get(role)}


def digest(text: str) -> str:
    return f"{zlib.crc32(ascii(text.splitlines()).encode()):x}"


def parts_of(system: System, text: str, paste: Paste) -> Iterator[Part]:
    names = role_names(system)
    # What a table's row leaves unread is in doubt for its column.
    doubtful = _numbers(paste.problems + paste.guesses) | (
        _numbers(paste.unread) & paste.roles.keys()
    )
    columns = defaultdict(list)
    for key, roles in paste.roles.items():
        if isinstance(key, tuple):
            columns[key[0]].append((key[1], roles))

    def in_words(roles: list[str]) -> str:
        said = dict.fromkeys(roles)
        return ", ".join(names.get(one, one) for one in said if one != "heading") or "heading"

    raws = text.splitlines() if paste.roles else []
    found = grid.tables(markup.without_spoilers(raws)[0]) if columns else ()
    tables = [table for table, _ in found if table]
    rows = {row.number for table in tables for row in table}
    odd = [cell for table in tables for cell in _odd_cells(system, table, paste)]
    odd_columns = {column for _, column in odd}
    # One tap on such a column mends its rows, so they are not offered.
    doubtful -= {number for number, _ in odd}
    for number, raw in enumerate(raws, 1):
        if raw.lower().startswith("skip: \\"):
            yield Part(number, None, raw, names["skip"], False)
        elif number in paste.roles or number in rows or number in doubtful:
            roles = paste.roles.get(number, [] if number in columns else ["row"])
            yield Part(number, None, one_line(raw), in_words(roles), number in doubtful)
        for head, roles in columns[number]:
            is_aside = roles[0] == "note" and not (
                words.label_of(head) or markup.STATED.match(head)
            )
            is_doubtful = is_aside or (number, head) in odd_columns
            yield Part(number, head, head or "no heading", in_words(roles), is_doubtful)


def _odd_cells(
    system: System, table: list[cells.Row], paste: Paste
) -> Iterator[tuple[int, tuple[int, str]]]:
    """The line and the column of each number that was read as a Trait's, and cannot be one."""
    (header, *body), legal = table, set(map(str, system.traits.values))
    for place, head in enumerate(header.cells):
        if "trait" in paste.roles.get(column := (header.number, head), ()):
            numbers = (row for row in body if row.cells[place].isdecimal())
            yield from ((row.number, column) for row in numbers if row.cells[place] not in legal)


def _numbers(warnings: list[str]) -> set[int]:
    return {int(found[1]) for found in map(_WARNING.match, warnings) if found}


def corrected(text: str, part: Part, role: str) -> str:
    raws = text.replace("\ufeff", "").splitlines()
    open_raws, spoilers = markup.without_spoilers(raws)
    tables = (table for table, _ in grid.tables(open_raws))
    table = next((one for one in tables if any(row.number == part.number for row in one)), None)
    changes = _in_table(raws, table, part, role) if table else _in_lines(raws, part.number, role)
    for old, lines in reversed(changes):
        span = range(old.number, old.number + old.length)
        notes = [f"Note: \\ {spoilers[number]}" for number in span if number in spoilers]
        raws[span.start - 1 : span.stop - 1] = lines + notes
    return "\n".join(raws)


def _in_table(raws: list[str], table: list[cells.Row], part: Part, role: str) -> list[_Change]:
    header, *body = table
    row = next(row for row in table if row.number == part.number)
    if part.head is not None:
        return [(row, _with_head(raws, row, part.head, role))]
    if row is header and body and not row.has_numbers:
        # A header stands for every row under it.
        return [(row, _stated("skip", row.filled)), *((one, _row(role, one, row)) for one in body)]
    return [(row, _row(role, row, header))]


def _in_lines(raws: list[str], number: int, role: str) -> list[_Change]:
    first, *below = raws[number - 1 :]
    lines = [first]
    if role in ("note", "skip") and not _INDENT.match(first):
        # What described it would otherwise describe the Trait above, for all to read.
        lines += takewhile(_INDENT.match, below)
    return [(cells.Row(n, "", []), _line(role, raw)) for n, raw in enumerate(lines, number)]


def _with_head(raws: list[str], row: cells.Row, head: str, role: str) -> list[str]:
    written, _ = cells.split(raws, row.number - 1, row.delimiter)
    plain = list(map(cells.plain, written))
    # A table with no head called Name has its names under the first.
    place = plain.index(head if head in plain else row.cells[0])
    stated = markup.STATED.match(plain[place])
    written[place] = f"{role.title()}: \\ {stated[2] if stated else one_line(plain[place])}"
    if row.delimiter == "|":
        return ["|" * (place == 0) + "|".join(written)]
    # In quotation marks, a first cell does not speak for its whole line.
    quoting: Any = csv.QUOTE_ALL if markup.STATED.match(written[0]) else csv.QUOTE_MINIMAL
    csv.writer(out := io.StringIO(), delimiter=row.delimiter, quoting=quoting).writerow(written)
    return out.getvalue().splitlines()


def _row(role: str, row: cells.Row, header: cells.Row) -> list[str]:
    """Whatever the row becomes, its notes stay notes."""
    pairs = zip(header.cells, row.cells, strict=True)
    notes = [cell for head, cell in pairs if cell and role != "skip" and words.is_private(head)]
    others = [cell for cell in row.filled if cell not in notes]
    return (_stated(role, others) if others else []) + [f"Note: \\ {one_line(n)}" for n in notes]


def _line(role: str, raw: str) -> list[str]:
    stated = markup.STATED.match(raw)
    text = stated[2] if stated else raw.lstrip("> \t").removeprefix("\\ ")
    if role in ("note", "skip") and not text.rstrip().endswith(":"):
        return [f"{role.title()}: \\ {text}"]
    text = signs.unbulleted(markup.unstyled(one_line(signs.visible(text)))) or one_line(text)
    has_no_value = role in _NUMBERED and not re.search(r"\d", text) and len(text.split()) < 4
    if role in _HEADINGS and (text.endswith(":") or has_no_value):
        # The words stay in the text, in case they were no heading after all.
        return [f"Skip: \\ {text}"] * (not text.endswith(":")) + [_HEADINGS[role]]
    label = _LABEL.match(text) or (role == "tag" and _GEAR.match(text))
    if label and (role not in _NUMBERED or read_entries(text[label.end() :])):
        text = text[label.end() :]
    return _stated(role, text.split(" / "))


def _stated(role: str, pieces: list[str]) -> list[str]:
    """From the cells of a row, or from a line as one piece."""
    pieces = list(map(one_line, pieces))
    numbers = list(filter(cells.NUMBER.fullmatch, pieces)) if pieces[1:] else []
    name, items = ", ".join(one for one in pieces if one not in numbers), [" / ".join(pieces)]
    if role in _NUMBERED and numbers:
        items = [f"{name} ({'/'.join(numbers[: 2 if role == 'pool' else 1])})"]
    elif role in _NUMBERED and (entries := read_entries(items[0])):
        lines = []
        for one in entries:
            maximum = f"/{one.maximum}" if role == "pool" and one.maximum is not None else ""
            counts = f" counts {one.counts}" if role == "pool" and one.counts else ""
            lines.append(f"{role.title()}: \\ {one.name} ({one.value}{maximum}){counts}")
            lines += [f"Description: \\ {one.description}"] * bool(one.description)
        return lines
    elif role == "tag":
        counted = [f"{name} ×{numbers[0]}"] if numbers else []
        items = counted or gear.items_in(items[0]) or items
    elif role == "name" and NPC_MARK.search(items[0]):
        return [f"Name: \\ {NPC_MARK.sub('', items[0])}", "NPC: yes"]
    return [f"{role.title()}: \\ {item}" for item in items]
