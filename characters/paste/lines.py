"""What one line of a stat block looks like, judged without its neighbours."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import accumulate, pairwise, takewhile

from characters.paste import grid, markup, signs, words
from characters.text import fold, one_line

# No part of a sheet but its notes is this long, and the patterns below backtrack.
LONGEST_ROW = 700

_OPEN, _CLOSE, _COLON = (f"[{some}]" for some in (signs.OPENING, signs.CLOSING, signs.COLONS))
_LABELLED = re.compile(
    rf"(?P<label>[^{signs.COLONS}–—-]{{1,24}}?)\s*(?:\(\d+ \w+\))?\s*"
    rf"(?:(?P<sign>[{signs.COLONS}–—-])\s*(?P<rest>.*))?"
)
_NUMBER = (
    r"(?P<value>[-+−]?\d{1,9}(?:[.,]\d{1,9})?|d|t|trouble)"
    r"(?:\s*(?:[/／]|(?:out )?of)\s*(?P<maximum>\d{1,9}))?"
)
_VALUE = rf"(?:(?:{'|'.join(sorted(words.VALUE_WORDS))}):? ?(?=\d))?{_NUMBER}"
_STAR = r"\s*(?P<star>\*)?"
_AFTER = r"(?:\s*[:–—]\s*|\s+-\s+)(?P<description>.+)"
_SHORT_NAME = r"(?P<name>\S+(?: \S+){0,2}?)"
_SEPARATOR = re.compile(rf"[{signs.COMMAS}|•·]|,(?!\d)|(?<!\d),| / (?!\d)")
# Where one entry may end and the next begin with only a space between.
_SEAM = re.compile(rf"(?:(?<=\d)|(?<=\d{_CLOSE}))\s+(?=[^\W\d])")
# Every notation needs one of these, so a line with none is spared them all.
_HAS_A_VALUE = re.compile(r"\d|\b(?:d|t|trouble)\b", re.IGNORECASE)
_COUNTS = re.compile(rf"{_OPEN}?\bcount(?:s|ing) (up|down){_CLOSE}?\.?$", re.IGNORECASE)
_HARM = re.compile(rf"{_OPEN}?\btakes harm{_CLOSE}?\.?$", re.IGNORECASE)
_NOTATIONS = {
    notation: re.compile(pattern, re.IGNORECASE)
    for notation, pattern in {
        "brackets": rf"(?P<name>.+?)\s*{_OPEN}\s*{_VALUE}\s*{_CLOSE}{_STAR}[.,;]?",
        "described": rf"(?P<name>.+?)\s*{_OPEN}\s*{_VALUE}\s*{_CLOSE}{_STAR}{_AFTER}",
        "colon": rf"(?P<name>.+?)\s*{_COLON}\s*{_VALUE}{_STAR}(?:[.,;]|{_AFTER})?",
        "dash": rf"(?P<name>.+?)(?:\s*[–—]\s*|\s*-\s+|(?<=\S)-){_VALUE}{_STAR}(?:[.,;]|{_AFTER})?",
        "name in brackets": rf"{_OPEN}(?P<name>[^{signs.CLOSING}]+){_CLOSE}\s*(?=\d){_NUMBER}",
        "bare": rf"(?P<name>.+?)\s+{_NUMBER}{_STAR}[.,;]?",
        "value first": rf"{_OPEN}{_VALUE}{_CLOSE}{_STAR}\s+(?P<name>.+)",
        "brackets, then words": rf"{_SHORT_NAME}\s*{_OPEN}{_VALUE}{_CLOSE}{_STAR}\s+"
        r"(?P<description>.+)",
        "bare, then words": rf"{_SHORT_NAME}\s+(?=\d\d?\b){_NUMBER}{_STAR}{_AFTER}",
        "aside": rf"{_SHORT_NAME}(?:\s*{_COLON}\s*|\s+[-–—]\s+|\s+)(?=\d\d?\b){_NUMBER}{_STAR}\s*"
        rf"{_OPEN}(?!npc\b)(?P<description>.+){_CLOSE}",
        "value, dash": rf"(?=\d\d?\b){_NUMBER}{_STAR}(?:\s+[-–—]|{_COLON})\s+(?P<name>\D.*)",
        # Thai, Chinese, Japanese and Korean put no space before a number.
        "unspaced": rf"(?P<name>\D*[\u0e00-\u0eff\u3040-\ud7ff])(?=\d){_NUMBER}{_STAR}",
    }.items()
}


class Shape(Enum):
    BLANK = auto()
    QUOTE = auto()
    LABEL = auto()
    # It says what it is, in its `label`.
    STATED = auto()
    ROWS = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Entry:
    """A name with a value. None marks the Trouble Trait, and an empty value was left out."""

    name: str
    value: str | None
    notation: str
    maximum: int | None = None
    starred: bool = False
    description: str = ""
    # "up" or "down", where a pool says which way it counts.
    counts: str | None = None
    harm: bool = False

    @property
    def says_it_is_a_pool(self) -> bool:
        return bool(self.counts) or self.harm

    @property
    def fits(self) -> bool:
        """Whether it is a whole number that is not over its maximum."""
        value = self.value or ""
        return value.isdecimal() and (self.maximum is None or int(value) <= self.maximum)


@dataclass(frozen=True)
class Line:
    number: int
    shape: Shape
    text: str = ""
    label: str = ""
    rest: str = ""
    entries: list[Entry] = field(default_factory=list)
    after_blank: bool = False
    begins_with_star: bool = False
    is_heading: bool = False
    # As it was typed, with its bullet and its markup.
    raw: str = ""
    indent: int = 0
    doubt: str = ""
    head: tuple[int, str] | None = None

    @property
    def answer(self) -> bool | None:
        """The yes or no after a label. A label alone is a yes."""
        first = re.split(r"[ .,!(]", fold(self.rest))[0]
        yes, no = ("", "yes", "y", "true", "1", "x", "✓"), ("no", "n", "false", "none", "0")
        return first in yes if first in yes + no else None


def read_lines(text: str) -> list[Line]:
    """The lines that hold something, each knowing whether a gap came before it."""
    return lines_in(markup.without_spoilers(text.replace("\ufeff", "").splitlines())[0])


def lines_in(raws: Sequence[str | None]) -> list[Line]:
    """A line that is None is no gap."""
    lines = _classified(raws)
    # A quote is a description or a note, unless all that there is to read is inside quotes.
    has_quotes = any(line.shape is Shape.QUOTE for line in lines)
    if has_quotes and not any(line.entries or line.label for line in lines):
        lines = _classified([raw and re.sub(r"^\s*>{1,3}", "", raw) for raw in raws])
    elif lines and lines[0].raw.startswith(">>>"):
        lines = _classified([raw and raw.replace(">>>", "", 1) for raw in raws])
    places = [0, *accumulate(raw is not None for raw in raws)]
    full = [line for line in lines if line.shape is not Shape.BLANK or line.doubt]
    gaps = [places[later.number] - places[earlier.number] for earlier, later in pairwise(full)]
    # In double-spaced text, only a wider gap than usual means anything.
    usual = max(min(gaps, default=1), 1)
    return full[:1] + [
        replace(line, after_blank=gap > usual) for line, gap in zip(full[1:], gaps, strict=True)
    ]


def _classified(raws: Sequence[str | None]) -> list[Line]:
    lines = []
    for number, raw, is_aside, doubt, head in grid.sources(raws):
        if not (doubt or raw.strip()):
            continue
        line = Line(number, Shape.LABEL, raw, "fact") if is_aside else classify(number, raw)
        typed = one_line(raw if markup.is_literal(raw.strip()) else signs.visible(raw))
        indent = len(raw) - len(raw.lstrip())
        lines.append(replace(line, raw=typed, indent=indent, doubt=doubt, head=head))
    return lines


def classify(number: int, raw: str) -> Line:
    text = one_line(raw)
    if stated := markup.STATED.match(raw):
        return Line(number, Shape.STATED, text, stated[1].lower(), stated[2].rstrip())
    if text.startswith(">"):
        return Line(number, Shape.QUOTE, raw.lstrip()[1:].removeprefix(" "))
    if re.fullmatch(r"[-=_*~–— ]*|\[/?(?:list|code|quote)\]|```\w*", text):
        return Line(number, Shape.BLANK)
    if len(text) > LONGEST_ROW:
        return Line(number, Shape.TEXT, text)
    if markup.is_literal(text) and (entry := read_entry(text[1:].lstrip(), "brackets")):
        return Line(number, Shape.ROWS, text, entries=[replace(entry, notation="literal")])

    text = one_line(signs.visible(raw))
    heading = markup.is_heading(text)
    # An entity may stand for an invisible character.
    text = one_line(signs.visible(markup.unstyled(text)))
    star = text.startswith("*")
    text = signs.unbulleted(text)
    if labelled := _labelled(text, heading):
        return Line(number, Shape.LABEL, text, *labelled, is_heading=heading)
    entries = read_entries(text)
    shape = Shape.ROWS if entries else Shape.TEXT if text else Shape.BLANK
    return Line(number, shape, text, entries=entries, begins_with_star=star, is_heading=heading)


def _labelled(text: str, is_heading: bool) -> tuple[str, str] | None:
    """The line's label, and what follows it."""
    if not (match := _LABELLED.fullmatch(text)):
        return None
    label, rest, last_word = words.label_of(match["label"]), match["rest"] or "", ""
    if not label and (match["sign"] or is_heading or text.istitle()):
        # As in "Trained Skills:".
        last_word = fold(match["label"]).rpartition(" ")[2]
    if last_word in ("traits", "skills", "stats", "attributes"):
        is_list = not rest or (not rest[0].isdecimal() and read_entries(rest))
        return (words.label_of(last_word), rest) if is_list else None
    # "Gear: 3" is a Trait that happens to share a heading's name.
    takes_a_number = label in ("name", "concept", "trouble", "defence", "fact", "npc")
    is_trait = rest.isdecimal() and not takes_a_number
    return (label, rest) if label and not is_trait else None


def names_a_list(text: str) -> bool:
    """Whether this is a heading of the author's own, such as "Special Moves"."""
    said = fold(text).split()
    return (text.istitle() or text.isupper()) and len(said) <= 2 and said[-1] in words.LIST_WORDS


def read_entries(text: str) -> list[Entry]:
    # A sentence may hold commas and numbers too, but its pieces are long or written unalike.
    listed = _all_entries(_SEPARATOR.split(text))
    terse = are_terse(listed) and not any(entry.description for entry in listed)
    if listed and (terse or len(_notations(listed)) == 1):
        return listed
    spaced = _all_entries(_SEAM.split(text))
    one_word_each = all(" " not in entry.name for entry in spaced)
    if len(_notations(spaced)) == 1 and (one_word_each or _notations(spaced) != {"bare"}):
        return spaced
    if not (entry := read_entry(text)):
        return []
    return (not entry.description and _list_with_gaps(text)) or [entry]


def _list_with_gaps(text: str) -> list[Entry]:
    """As in "Bluff 1, Climb, Swim 2", which is no Skill with a long name."""
    pieces = _several(_SEPARATOR.split(text))
    entries = [read_entry(piece) or Entry(piece, "", "") for piece in pieces]
    return entries if are_terse(entries) and sum(bool(one.value) for one in entries) > 1 else []


def are_terse(entries: list[Entry]) -> bool:
    return all(len(entry.name.split()) <= 2 for entry in entries)


def _all_entries(pieces: list[str]) -> list[Entry]:
    """An entry for each of several pieces, or none at all."""
    pieces = _several(pieces)
    entries = list(takewhile(bool, map(read_entry, pieces)))
    return list(filter(None, entries)) if len(entries) == len(pieces) else []


def _several(pieces: list[str]) -> list[str]:
    """Those that hold something, if more than one does."""
    filled = [piece.removeprefix("and ") for piece in map(str.strip, pieces) if piece]
    return filled if len(filled) > 1 else []


def _notations(entries: list[Entry]) -> set[str]:
    return {entry.notation for entry in entries if entry.value is not None}


def read_entry(text: str, *notations: str) -> Entry | None:
    if not _HAS_A_VALUE.search(text):
        return None
    if said := _COUNTS.search(text) or _HARM.search(text):
        entry = read_entry(text[: said.start()].rstrip(" ,;:–—-"), *notations)
        if entry and entry.value and not entry.description:
            if said.re is _HARM:
                return replace(entry, harm=True)
            return replace(entry, counts=said[1].lower())
    for notation in notations or _NOTATIONS:
        if not (match := _NOTATIONS[notation].fullmatch(text)):
            continue
        trouble = match["value"].isalpha()
        # "Vitamin D" and "I make trouble" are only names.
        if trouble and notation.startswith("bare"):
            return None
        name = match["name"] if notations else match["name"].rstrip(": ")
        star_on_name = not notations and name.endswith("*")
        return Entry(
            name.removesuffix("*").strip() if star_on_name else name,
            None if trouble else re.sub(r"[.,]00?$", "", match["value"]).replace("−", "-"),
            notation,
            int(match["maximum"]) if match["maximum"] else None,
            starred=bool(match.groupdict().get("star")) or star_on_name,
            description=match.groupdict().get("description") or "",
        )
    return None
