"""Finds the rows of tables among the lines: a spreadsheet's by the `csv` module, and Markdown's."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from characters.paste import markup, signs, words
from characters.text import fold, one_line

MOST_COLUMNS = 100
_LONGEST_HEAD = 200
# A quotation mark that is never closed would otherwise have the whole text read again.
_MOST_LINES_IN_A_ROW = 1_000
NUMBER = re.compile(r"[-+−]?\d+(?:[.,]\d+)?(?:(?: ?/ ?| of )\d+)?(?: takes harm)?")
# Most cells, which are spared the passes for markup and invisible signs.
_NEEDS_NO_TIDYING = re.compile(r"(?:[A-Za-z0-9,;]+(?: [A-Za-z0-9,;]+)*)?")
# No head of a column is a sentence, or has a value of its own, as "Attack 5" has.
_NO_HEAD = re.compile(r"[:.!?] (?!\\)|[^\W\d]\W+\d+\W*$|(?:\S+ ){4}")


class Row(NamedTuple):
    """A record of a table, which may take several lines. Any other line has no cells."""

    number: int
    raw: str
    cells: list[str]
    delimiter: str = ""
    length: int = 1

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    @property
    def has_numbers(self) -> bool:
        return any(map(NUMBER.fullmatch, self.cells))


def rows(raws: Sequence[str | None]) -> Iterator[Row]:
    index, header = 0, None
    while index < len(raws):
        row = header and _row(raws, index, header.delimiter)
        if not (header and row and (row.has_numbers or len(row.cells) == len(header.cells))):
            row = _row(raws, index, "\t") or _row(raws, index, "|")
        if not row and (raw := raws[index]) and raw.strip() and not markup.STATED.match(raw):
            # Commas part cells only from a header on, or in the title or empty row of a table.
            starts = filter(None, (_row(raws, index, sign) for sign in ";,"))
            row = header = next((one for one in starts if _starts_a_table(raws, one)), None)
        if raws[index] is not None:
            yield row or Row(index + 1, raws[index] or "", [])
        index += row.length if row else 1


def _starts_a_table(raws: Sequence[str | None], row: Row) -> bool:
    if len(row.filled) < 2:
        return len(row.cells) - len(row.filled) > 1
    if max(map(len, row.cells)) > _LONGEST_HEAD:
        return False
    # One look at the whole row spares most rows a look at each cell.
    whole = fold(" ".join(row.cells))
    may_be_named = any(word in whole for word in words.LABELS["name"])
    is_named = may_be_named and "name" in map(words.label_of, row.cells)
    has_a_sentence = any(_NO_HEAD.search(c) and not markup.STATED.match(c) for c in row.cells)
    if has_a_sentence and not is_named:
        return False
    later = range(row.number - 1 + row.length, len(raws))
    index = next((n for n in later if (raws[n] or "").strip(f' "{row.delimiter}')), None)
    below = None if index is None else _row(raws, index, row.delimiter)
    if is_named and not has_a_sentence:
        return bool(below) or len(row.cells) > 2
    if not below or len(below.cells) != len(row.cells):
        return False
    if len(row.cells) > 2:
        return below.has_numbers or is_named or words.is_private(row.cells[-1])
    # "Rope, lamp" over "Arrows, 5" was typed, since a spreadsheet puts no space there.
    return below.has_numbers and (
        any(map(words.label_of, row.cells)) or f"{row.delimiter} " not in row.raw
    )


def _row(raws: Sequence[str | None], index: int, delimiter: str) -> Row | None:
    raw = raws[index] or ""
    text, raw = raw.strip(), signs.visible(raw)
    is_literal = markup.is_literal(text) and delimiter in "\t|"
    is_exact = is_literal or text.startswith(">") or markup.STATED.match(text)
    if is_exact or not (delimiter in raw or (text.startswith('"') and text.count('"') % 2)):
        return None
    cells, length = split(raws, index, delimiter)
    if not 1 < len(cells) <= MOST_COLUMNS:
        return None
    return Row(index + 1, raw, list(map(plain, cells)), delimiter, length)


def split(raws: Sequence[str | None], index: int, delimiter: str) -> tuple[list[str], int]:
    """The cells of the record that starts here, as they were written, and its number of lines."""
    if delimiter == "|":
        return re.split(r"(?<!\\)\|", raws[index] or ""), 1
    lines = (f"{raws[n] or ''}\n" for n in range(index, len(raws))[:_MOST_LINES_IN_A_ROW])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        # Its quotation marks are part of the text, as in: "Red" Jack.
        return (raws[index] or "").split(delimiter), 1


def plain(cell: str) -> str:
    if _NEEDS_NO_TIDYING.fullmatch(cell):
        return cell
    # An apostrophe keeps a spreadsheet from taking the cell for a formula.
    cell = re.sub(r"^'(?='*[-=+@＝＋－＠])", "", cell.strip())
    if "\n" in cell or cell.startswith("\\ ") or markup.STATED.match(cell):
        return cell
    text = cell and markup.unstyled(one_line(signs.visible(cell)))
    return text if text.strip("-–—:") else ""
