"""What one line of a stat block looks like, judged without its neighbours."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import pairwise

from characters.text import fold, one_line

# No part of a sheet but its notes is this long, and the patterns below backtrack.
LONGEST_ROW = 700

LABELS = {
    "name": ("name", "character", "character name"),
    "concept": ("concept", "character concept"),
    "traits": ("traits", "trait", "stats", "attributes", "ranked traits"),
    "skills": ("skills", "skill"),
    "pools": ("pools", "points"),
    "trouble": ("trouble", "trouble trait"),
    "notes": ("notes", "note"),
    "other": ("equipment", "gear", "inventory", "background", "appearance", "description"),
    "npc": ("npc",),
    "retired": ("retired",),
    "defence": ("defends with",),
}
_LABEL_OF = {word: label for label, words in LABELS.items() for word in words}

_BULLET = re.compile(r"(?:[-+•·●○◦▪■‣⁃∙–—]\s*|\*\s*(?!\*)|#{1,6}\s+|\d{1,2}[.)]\s+)")
_EMPHASIS = re.compile(r"(\*\*|__)(.+?)\1")
_LABELLED = re.compile(r"(?P<label>[^:=：–—-]{1,20}?)\s*(?:[:=：–—-]\s*(?P<rest>.*))?")
_VALUE = r"(?P<value>[-+−]?\d{1,9}(?:[.,]\d{1,9})?|d|t|trouble)(?:\s*/\s*(?P<maximum>\d{1,9}))?"
_STAR = r"\s*(?P<star>\*)?"
_AFTER = r"(?:\s*[:–—]\s*|\s+-\s+)(?P<description>.+)"
_NOTATIONS = {
    notation: re.compile(pattern, re.IGNORECASE)
    for notation, pattern in {
        "brackets": rf"(?P<name>.+?)\s*[(\[（]\s*{_VALUE}\s*[)\]）]{_STAR}[.,;]?",
        "described": rf"(?P<name>.+?)\s*[(\[（]\s*{_VALUE}\s*[)\]）]{_STAR}{_AFTER}",
        "colon": rf"(?P<name>.+?)\s*[:=：]\s*{_VALUE}{_STAR}(?:[.,;]|{_AFTER})?",
        "dash": rf"(?P<name>.+?)(?:\s*[–—]\s*|\s*-\s+|(?<=\S)-){_VALUE}{_STAR}(?:[.,;]|{_AFTER})?",
        "bare": rf"(?P<name>.+?)\s+{_VALUE}{_STAR}[.,;]?",
    }.items()
}


class Shape(Enum):
    BLANK = auto()
    QUOTE = auto()
    LABEL = auto()
    ROWS = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Entry:
    """A name with a value. A value of None marks the Trouble Trait."""

    name: str
    value: str | None
    notation: str
    maximum: int | None = None
    starred: bool = False
    description: str = ""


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


def read_lines(text: str) -> list[Line]:
    """The lines that hold something, each knowing whether a gap came before it."""
    raws = text.replace("\ufeff", "").splitlines()
    if all(raw.lstrip().startswith(">") for raw in raws if raw.strip()):
        raws = [raw.lstrip()[1:] for raw in raws]
    lines = [classify(number, raw) for number, raw in enumerate(raws, start=1)]
    full = [line for line in lines if line.shape is not Shape.BLANK]
    gaps = [later.number - earlier.number for earlier, later in pairwise(full)]
    # In double-spaced text, only a wider gap than usual means anything.
    usual = min(gaps, default=1)
    return full[:1] + [
        replace(line, after_blank=gap > usual) for line, gap in zip(full[1:], gaps, strict=True)
    ]


def classify(number: int, raw: str) -> Line:
    text = one_line(raw)
    if text.startswith(">"):
        return Line(number, Shape.QUOTE, raw.lstrip()[1:].removeprefix(" "))
    if re.fullmatch(r"[-=_*~–— ]*|```\w*", text):
        return Line(number, Shape.BLANK)
    if len(text) > LONGEST_ROW:
        return Line(number, Shape.TEXT, text)
    if text.startswith("\\") and (entry := read_entry(text[1:], "brackets")):
        return Line(number, Shape.ROWS, text, entries=[replace(entry, notation="literal")])

    labelled = _LABELLED.fullmatch(text)
    if not (labelled and fold(labelled["label"]) in _LABEL_OF and labelled["rest"]):
        text = _EMPHASIS.sub(r"\2", text)
    star = text.startswith("*")
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    labelled = _LABELLED.fullmatch(text)
    if labelled and (label := _LABEL_OF.get(fold(labelled["label"]))):
        rest = labelled["rest"] or ""
        # "Gear: 3" is a Trait that happens to share a heading's name.
        if not (rest.isdecimal() and label not in ("name", "concept", "trouble", "defence")):
            return Line(number, Shape.LABEL, text, label, rest)
    entries = read_entries(text)
    shape = Shape.ROWS if entries else Shape.TEXT
    return Line(number, shape, text, entries=entries, begins_with_star=star)


def read_entries(text: str) -> list[Entry]:
    pieces = [piece.strip() for piece in re.split(r"[;|，、]|,(?!\d)|(?<!\d),", text)]
    several = [entry for piece in pieces if (entry := read_entry(piece))]
    # A sentence may hold commas, so it is a list only if every piece is written the same way.
    notations = {entry.notation for entry in several if entry.value is not None}
    if len(several) == len(list(filter(None, pieces))) > 1 and len(notations) == 1:
        return several
    return [entry] if (entry := read_entry(text)) else []


def read_entry(text: str, *notations: str) -> Entry | None:
    for notation in notations or _NOTATIONS:
        if not (match := _NOTATIONS[notation].fullmatch(text)):
            continue
        trouble = match["value"].isalpha()
        # "Vitamin D" and "I make trouble" are only names.
        if trouble and notation == "bare":
            return None
        name = match["name"] if notations else match["name"].rstrip(": ")
        star_on_name = not notations and name.endswith("*")
        return Entry(
            name.removesuffix("*").strip() if star_on_name else name,
            None if trouble else match["value"].replace("−", "-"),
            notation,
            int(match["maximum"]) if match["maximum"] else None,
            starred=bool(match["star"]) or star_on_name,
            description=match.groupdict().get("description") or "",
        )
    return None
