"""Turns the rows of a table into the lines that someone would have typed."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import NamedTuple

from characters.paste import markup, signs, words
from characters.paste.cells import NUMBER, Row, rows
from characters.text import fold, one_line

_LIST_LABELS = ("traits", "skills", "pools")
_DESCRIBES = re.compile(
    r"desc|detail|effect|text|about|summary|spec|type|kind|use|mean|what|good", re.I
)
_HEADS_UNKNOWN = "these headings are not known, so the rows under them are a guess."


class Source(NamedTuple):
    """A line to be read, with the number of the line that it came from."""

    number: int
    text: str
    # Words under a heading that means nothing to us. They must describe no Trait.
    is_aside: bool = False
    doubt: str = ""
    # For a cell: the line number and the text of its heading.
    head: tuple[int, str] | None = None


def sources(raws: Sequence[str | None]) -> Iterator[Source]:
    for table, others in tables(raws):
        yield from _read(table) if table else ()
        yield from (Source(row.number, row.raw) for row in others)


def tables(raws: Sequence[str | None]) -> Iterator[tuple[list[Row], list[Row]]]:
    """Each table, and the lines up to the next. A title or a new header starts one."""
    table: list[Row] = []
    others: list[Row] = []
    for row in rows(raws):
        if not row.cells:
            others.append(row)
        elif row.filled:
            heads = words.label_of(row.filled[0]) in ("name", *_LIST_LABELS) and not row.has_numbers
            has_text = any(one.raw.strip() and not markup.STATED.match(one.raw) for one in others)
            # Empty lines part a table from the next, but not a row of numbers from its headings.
            is_apart = others and not others[-1].raw.strip() and _could_be_a_header(row)
            if not table or len(table[0].filled) == 1 or heads or has_text or is_apart:
                yield _trimmed(table), others
                table, others = [], []
            table.append(row)
    yield _trimmed(table), others


def _could_be_a_header(row: Row) -> bool:
    filled = "".join("x" if cell else " " for cell in row.cells)
    return not row.has_numbers and "  " not in filled.strip()


def _trimmed(table: list[Row]) -> list[Row]:
    """Without the columns that hold nothing."""
    columns = filter(any, zip_longest(*(row.cells for row in table), fillvalue=""))
    cells = zip(*columns, strict=True)
    return [row._replace(cells=list(own)) for row, own in zip(table, cells, strict=True)]


def _read(table: list[Row]) -> Iterator[Source]:
    header, *body = table
    heads = [fold(cell) for cell in header.cells]
    is_named = words.label_of(heads[0]) == "name" and any(map(_is_label, heads[1:2]))
    has_notes = body and words.label_of(heads[0]) in ("", "name") and words.is_private(heads[-1])
    is_wide = len(heads) > 2 and (is_named or has_notes)
    if len(heads) == 1 or header.has_numbers or not (is_wide or any(r.has_numbers for r in body)):
        yield from map(_down_the_side, table)
    elif _names_columns(heads):
        yield from _lists(header, body)
    elif (down := _is_labelled_down(heads, body)) and len(heads) == 2:
        is_known = words.label_of(heads[0]) not in ("", "tags") or not heads[0]
        yield _down_the_side(header)._replace(doubt="" if is_known else _HEADS_UNKNOWN)
        yield from map(_down_the_side, body)
    elif down:
        for column in range(1, len(heads)):
            name = (header.number, (header.number, "Name"), header.cells[column])
            cells = [(row.number, (row.number, row.cells[0]), row.cells[column]) for row in body]
            yield from _sheet([name, *cells])
    else:
        yield from _one_to_a_row(header, body)


def _names_columns(heads: list[str]) -> bool:
    """As in "Trait | Level | Description"."""
    others = [head for head in heads if head not in words.VALUE_WORDS]
    labels = {words.label_of(head) for head in others if head}
    if words.label_of(heads[0]) in _LIST_LABELS:
        return others != heads or labels <= {*_LIST_LABELS}
    return others != heads and labels <= {"name", "other", "notes", *_LIST_LABELS}


def _lists(header: Row, body: list[Row]) -> Iterator[Source]:
    """One list, or several side by side."""
    heads = [i for i, head in enumerate(header.cells) if words.label_of(head) in _LIST_LABELS]
    for start, end in zip([0, *heads[1:]], [*heads[1:], None], strict=True):
        titles = [cell for cell in header.cells[start:end] if words.label_of(cell) in _LIST_LABELS]
        yield from (Source(header.number, f"{title}:") for title in titles)
        for row in body:
            pairs = list(zip(header.cells, row.cells, strict=True))[start:end]
            notes = [
                cell
                for head, cell in pairs
                if cell and not NUMBER.fullmatch(cell) and not _is_public(head)
            ]
            part = row._replace(raw="", cells=[cell for _, cell in pairs if cell not in notes])
            yield from [_down_the_side(part)] if part.filled else ()
            yield from (Source(row.number, one_line(note), is_aside=True) for note in notes)


def _is_public(head: str) -> bool:
    """Whether words under this head of a list are a name or a description."""
    names_or_describes = words.label_of(head) in ("name", *_LIST_LABELS) or _DESCRIBES.match(head)
    return not words.is_private(head) and bool(
        names_or_describes or fold(head) in ("", *words.VALUE_WORDS)
    )


def _is_label(cell: str) -> bool:
    return bool(_label(cell)) or fold(cell) in words.USUAL_STATS | words.USUAL_POOLS


def _is_labelled_down(heads: list[str], body: list[Row]) -> bool:
    if any(NUMBER.fullmatch(row.cells[0]) for row in body):
        return False
    if words.label_of(heads[0]) not in ("", "name", "npc"):
        return len(heads) == 2 or words.label_of(heads[0]) == "traits"
    across, down = sum(map(_is_label, heads[1:])), sum(_is_label(row.cells[0]) for row in body)
    return down > across or (len(heads) == 2 and not across and body[0].delimiter in "\t|")


def _one_to_a_row(header: Row, body: list[Row]) -> Iterator[Source]:
    heads = list(header.cells)
    is_named = any(_label(head) == "name" for head in heads)
    if not is_named and not any(NUMBER.fullmatch(row.cells[0]) for row in body):
        heads[0] = "Name"
    is_sure = is_named and len(body) == 1
    if _label(heads[0]) == "name" and not (is_sure or any(map(_is_label, heads[1:]))):
        yield Source(header.number, "", doubt="each row under this was read as a character.")
    for row in body:
        if re.fullmatch(r"(?:grand |sub)?totals?:?|sum|averages?", fold(row.filled[0])):
            yield Source(row.number, "", doubt=f"{row.filled[0]} is no character, and is left out.")
            continue
        pairs = list(zip(heads, row.cells, strict=True))
        if len(body) > 1 and not any(
            cell for head, cell in pairs if _label(head) in ("name", "sheet")
        ):
            yield Source(row.number, "Name: \\", doubt="this row of the table has no name.")
        cells = [(row.number, (header.number, head), cell) for head, cell in pairs if head != "#"]
        if fold(header.cells[0]) in ("npc", "name: \\ npc") and _label(heads[0]) == "name":
            cells.append((row.number, (header.number, "NPC"), "yes"))
        yield from _sheet(cells)


def _label(head: str) -> str:
    stated = markup.STATED.match(head)
    return stated[1].lower() if stated else words.label_of(head)


def _sheet(cells: list[tuple[int, tuple[int, str], str]]) -> Iterator[Source]:
    """One character's cells, each with its heading. The name leads, and the notes come last."""
    order = {"name": 0, "notes": 3, "tags": 2, "conditions": 2, "skills": 2, "pools": 2}
    for number, head, cell in sorted(cells, key=lambda one: order.get(_label(one[1][1]), 1)):
        for line in _lines(head[1], cell) if cell else ():
            is_read = _label(head[1]) or (head[1] and NUMBER.fullmatch(cell))
            yield Source(number, line, not is_read, head=head)


def _lines(head: str, cell: str) -> list[str]:
    if stated := markup.STATED.match(head):
        forms = dict.fromkeys(("trait", "skill", "pool"), "{1} ({2})") | {"note": "{1}: {2}"}
        text = forms.get(_label(head), "{2}").format(*stated.groups(), one_line(cell))
        return [f"{stated[1]}: \\ {text}"]
    if _label(head) == "notes":
        return [f"Note: \\ {line}" for line in cell.splitlines()]
    if _label(head) == "sheet" or ("\n" in cell and _label(head) in (*_LIST_LABELS, "tags")):
        return [f"{head}:", *cell.splitlines()]
    return [f"{head}: {one_line(cell)}" if head else one_line(cell)]


def _down_the_side(row: Row) -> Source:
    """A row that starts with its own label."""
    first, *rest = cells = list(map(one_line, row.filled))
    if rest and not signs.unbulleted(f"{first} x").removesuffix("x"):
        first, *rest = cells = rest
    if not rest:
        return Source(
            row.number,
            row.raw if row.delimiter == "\t" and row.raw and '"' not in row.raw else first,
        )
    if NUMBER.fullmatch(first) and not NUMBER.fullmatch(rest[0]):
        first, rest[0] = rest[0], first
    if (
        not (words.label_of(first.rstrip(":")) or row.has_numbers or first[-1] in "0123456789)")
        and row.delimiter != "|"
    ):
        return Source(row.number, f"{first.rstrip(':')}: {', '.join(rest)}")
    label, numbers = words.label_of(first.rstrip(":")), list(filter(NUMBER.fullmatch, rest))
    if len(numbers) == 1 and not label:
        # The value may come after its description.
        rest.sort(key=lambda cell: cell not in numbers)
    lacks_headings = any(all(map(NUMBER.fullmatch, pair)) for pair in pairwise(row.cells))
    if len(cells) % 2 == 0 and all(map(NUMBER.fullmatch, rest[::2])) and not lacks_headings:
        pairs = zip([first, *rest[1::2]], rest[::2], strict=True)
        return Source(row.number, "; ".join(f"{name.rstrip(':')}: {n}" for name, n in pairs))
    if NUMBER.fullmatch(rest[0]):
        text = f"{first} ({rest[0]}): {', '.join(rest[1:])}"
        doubt = "these numbers have no headings. Put a row of names above them."
        return Source(row.number, text, doubt=doubt if lacks_headings else "")
    if label:
        # Such as "Skills | Level" with nothing under it.
        rest = [] if label in _LIST_LABELS and fold(rest[0]) in words.VALUE_WORDS else rest
        return Source(
            row.number, f"{first.rstrip(':')}: {(' - ' if label == 'trouble' else ', ').join(rest)}"
        )
    return Source(row.number, (" | " if row.delimiter == "|" else " ").join(cells))
