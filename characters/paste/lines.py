"""What each line of a stat block looks like. A row of a table becomes what one would have typed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise

from characters.paste import markup, words
from characters.paste.entries import Entry, read_entries
from characters.text import fold, one_line

NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+)?(?:(?: ?/ ?| of )\d+)?")
_LABELLED = re.compile(
    rf"(?P<label>[^{markup.COLONS}–—-]{{1,24}}?)\s*(?:[{markup.COLONS}–—-]\s*(?P<rest>.*))?"
)
_RULE = re.compile(r"[-=_*~–—|: ]*|```\w*")
# As in "Nimble,4". Someone who types a comma puts a space after it.
_SAVED_AS_CSV = re.compile(r"[^,;\d]+[,;]\d+(?:/\d+)?(?:$|[,;]\S)")
_DESCRIBES = re.compile(r"desc|detail|effect|about|use|mean", re.IGNORECASE)


class Shape(Enum):
    EXACT = auto()
    QUOTE = auto()
    LABEL = auto()
    ROWS = auto()
    TEXT = auto()
    # All that it held was secret.
    HIDDEN = auto()


@dataclass(frozen=True)
class Line:
    number: int
    shape: Shape
    # What it says: after its label, if it has one, and in all.
    label: str = ""
    rest: str = ""
    text: str = ""
    entries: list[Entry] = field(default_factory=list)
    bullet: str = ""
    indent: int = 0
    is_heading: bool = False
    held_a_secret: bool = False
    after_blank: bool = False


def lines_in(text: str) -> list[Line]:
    """The lines that hold something, each knowing whether a gap came before it."""
    raws = text.removeprefix(">>>").split("\n")
    lines = list(_classified(raws))
    # A quote is a description or a note, unless all that there is to read is inside quotes.
    if not any(line.entries or line.label for line in lines):
        lines = list(_classified([re.sub(r"^\s*>", "", raw) for raw in raws]))
    gaps = [later.number - earlier.number for earlier, later in pairwise(lines)]
    # In double-spaced text, only a wider gap than usual means anything.
    usual = min(filter(None, gaps), default=1)
    spaced = zip(lines[1:], gaps, strict=True)
    return lines[:1] + [replace(line, after_blank=gap > usual) for line, gap in spaced]


def _classified(raws: Sequence[str]) -> Iterator[Line]:
    heads: list[str] = []
    # Commas part cells only under a header such as "Trait,Level".
    signs = "\t|"
    for number, raw in enumerate(raws, 1):
        if exact := markup.EXACT.match(raw):
            yield Line(number, Shape.EXACT, (exact[1] or "").lower(), exact[2], raw)
            continue
        if raw.lstrip().startswith(">"):
            text = raw.lstrip()[1:].removeprefix(" ").replace(markup.SECRET, "")
            yield Line(number, Shape.QUOTE, text=text)
            continue
        if _is_a_header(cells := _cells(raw, ",;\t|")):
            heads, signs = cells, next(sign for sign in "\t|;," if sign in raw)
            yield from (Line(number, Shape.LABEL, name) for name in _lists_among(heads)[:1])
            continue
        cells = _cells(raw, ",;" if _SAVED_AS_CSV.match(raw) else signs)
        below = _cells(raws[number], signs) if cells and number < len(raws) else []
        if cells and not any(map(NUMBER.fullmatch, cells)) and _all_numbers(below, len(cells)):
            heads = cells
        elif cells and _all_numbers(cells, len(heads)):
            yield from _typed(number, "; ".join(map(": ".join, zip(heads, cells, strict=True))))
        elif cells and (any(map(NUMBER.fullmatch, cells)) or not re.search(r"\d", raw)):
            yield from _row(number, cells, heads)
        else:
            yield from _typed(number, raw)


def _cells(raw: str, signs: str) -> list[str]:
    """Those that are filled, if there are several."""
    sign = next((sign for sign in signs[::-1] if sign in raw), "")
    cells = [cell.strip(' "') for cell in markup.visible(raw).split(sign)] if sign else []
    filled = [markup.unstyled(cell) for cell in cells if not _RULE.fullmatch(cell)]
    return filled if len(filled) > 1 and raw.count(sign) < 50 else []


def _lists_among(cells: list[str]) -> list[str]:
    return [label for label in map(words.label_of, cells) if label in words.LISTS]


def _is_a_header(cells: list[str]) -> bool:
    return bool(_lists_among(cells)) and any(fold(cell) in words.VALUE_WORDS for cell in cells)


def _all_numbers(cells: list[str], count: int) -> bool:
    return len(cells) == count and all(map(NUMBER.fullmatch, cells))


def _row(number: int, cells: list[str], heads: list[str]) -> Iterator[Line]:
    """A name and its value. Any other cell is a note, unless its head says that it describes."""
    values = list(filter(NUMBER.fullmatch, cells))
    name, *others = [cell for cell in cells if cell not in values] or [""]
    if len(values) > 1 or not name:
        yield Line(number, Shape.LABEL, "fact", text=" | ".join(cells))
    elif not values:
        yield from _typed(number, f"{name.rstrip(':')}: {', '.join(others)}")
    else:
        yield from _typed(number, f"{name.rstrip(':')}: {values[0]}")
        head_of = dict(zip(cells, heads, strict=True)) if len(cells) == len(heads) else {}
        for cell in others:
            if _DESCRIBES.match(head_of.get(cell, "")):
                yield Line(number, Shape.QUOTE, text=cell)
            else:
                yield Line(number, Shape.LABEL, "fact", text=cell)


def _typed(number: int, raw: str) -> Iterator[Line]:
    styled, held_a_secret = one_line(markup.visible(raw)), markup.SECRET in raw
    bulleted = "" if _RULE.fullmatch(styled) else markup.unstyled(styled)
    if not (text := markup.unbulleted(bulleted)):
        if held_a_secret:
            yield Line(number, Shape.HIDDEN, held_a_secret=True)
        return
    is_heading = markup.is_heading(styled)
    label, rest = _labelled(text)
    entries = [] if label else read_entries(text)
    yield Line(
        number,
        Shape.LABEL if label else Shape.ROWS if entries else Shape.TEXT,
        *(label, rest, text, entries),
        bullet="" if is_heading or text == bulleted else bulleted[0],
        indent=len(raw) - len(raw.lstrip()),
        is_heading=is_heading,
        held_a_secret=held_a_secret,
    )


def _labelled(text: str) -> tuple[str, str]:
    """The line's label, if we know it, and what follows that."""
    if not (match := _LABELLED.fullmatch(text)):
        return "", ""
    label, rest = words.label_of(match["label"]), match["rest"] or ""
    # "Gear: 3" is a Trait that happens to share a heading's name.
    is_a_trait = rest.isdecimal() and label in (*words.LISTS, "tags", "conditions")
    return ("", "") if is_a_trait or not label else (label, rest)
