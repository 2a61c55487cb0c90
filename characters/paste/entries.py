"""Names with their values, in the notations that people type: "Nimble (4)", "Wounds: 1/5"."""

import re
from dataclasses import dataclass, replace

from characters.paste.markup import CLOSING, COLONS, COMMAS, OPENING
from characters.paste.words import VALUE_WORDS

# No part of a sheet but its notes is this long, and the patterns below backtrack.
_LONGEST = 700
_OPEN, _CLOSE, _COLON = (f"[{some}]" for some in (OPENING, CLOSING, COLONS))
_NUMBER = (
    r"(?P<value>[-+]?\d{1,9}(?:[.,]\d{1,9})?|d|t|trouble)"
    r"(?:\s*(?:[/／]|(?:out )?of)\s*(?P<maximum>\d{1,9}))?"
)
_VALUE = rf"(?:(?:{'|'.join(sorted(VALUE_WORDS))}):? ?(?=\d))?{_NUMBER}"
_STAR = r"\s*(?P<star>\*)?"
_AFTER = r"(?:\s*[:–—]\s*|\s+-\s+)(?P<description>.+)"
_SHORT_NAME = r"(?P<name>\S+(?: \S+){0,2}?)"
_NOTATIONS = {
    notation: re.compile(pattern, re.IGNORECASE)
    for notation, pattern in {
        "brackets": rf"(?P<name>.+?)\s*{_OPEN}\s*{_VALUE}\s*{_CLOSE}{_STAR}[.,;]?",
        "described": rf"(?P<name>.+?)\s*{_OPEN}\s*{_VALUE}\s*{_CLOSE}{_STAR}{_AFTER}",
        "colon": rf"(?P<name>.+?)\s*{_COLON}\s*{_VALUE}{_STAR}(?:[.,;]|{_AFTER})?",
        "dash": rf"(?P<name>.+?)(?:\s*[-–—]\s+|(?<=\S)[-–—]){_VALUE}{_STAR}(?:[.,;]|{_AFTER})?",
        "name in brackets": rf"{_OPEN}(?P<name>[^{CLOSING}]+){_CLOSE}\s*(?=\d){_NUMBER}",
        "bare": rf"(?P<name>.+?)\s+{_NUMBER}{_STAR}[.,;]?",
        "bare, then words": rf"{_SHORT_NAME}\s+(?=\d\d?\b){_NUMBER}{_STAR}{_AFTER}",
        "aside": rf"{_SHORT_NAME}(?:\s*{_COLON}\s*|\s+[-–—]\s+|\s+)(?=\d\d?\b){_NUMBER}{_STAR}\s*"
        rf"{_OPEN}(?!npc\b)(?P<description>.+){_CLOSE}",
        "value first": rf"(?=\d\d?\b){_NUMBER}{_STAR}(?:\s+[-–—]|{_COLON})\s+(?P<name>\D.*)",
        # Thai, Chinese, Japanese and Korean put no space before a number.
        "unspaced": rf"(?P<name>\D*[\u0e00-\u0eff\u3040-\ud7ff])(?=\d){_NUMBER}{_STAR}",
    }.items()
}
_SEPARATOR = re.compile(rf"[{COMMAS}|•·]|,(?!\d)|(?<!\d),| / (?!\d)")
# Where one entry may end and the next begin with only a space between.
_SEAM = re.compile(rf"(?:(?<=\d)|(?<=\d{_CLOSE}))\s+(?=[^\W\d])(?!(?:out )?of )")
# Every notation needs one of these, so a line with none is spared them all.
_HAS_A_VALUE = re.compile(r"\d|\b(?:d|t|trouble)\b", re.IGNORECASE)
_OF_A_POOL = re.compile(rf"{_OPEN}?\b(?:count(?:s|ing) (up|down)|takes harm){_CLOSE}?\.?$", re.I)
_EXACT = re.compile(r"(.+) \((-?\d{1,9}|D)(?:/(\d{1,9}))?\)(?: counts (up|down))?( takes harm)?")


@dataclass(frozen=True)
class Entry:
    """A name with a value as it was typed. None marks the Trouble Trait."""

    name: str
    value: str | None
    notation: str
    maximum: int | None = None
    # "up" or "down", where a pool says which way it counts.
    counts: str | None = None
    harm: bool = False
    starred: bool = False
    description: str = ""

    @property
    def says_it_is_a_pool(self) -> bool:
        return self.maximum is not None or bool(self.counts) or self.harm


def exact_entry(text: str) -> Entry:
    if not (found := _EXACT.fullmatch(text)):
        return Entry(text, "", "exact")
    name, value, maximum, counts, harm = found.groups()
    limit = int(maximum) if maximum else None
    return Entry(name, None if value == "D" else value, "exact", limit, counts, bool(harm))


def read_entries(text: str) -> list[Entry]:
    """One, a list of several, or none."""
    pieces = [one.removeprefix("and ") for one in map(str.strip, _SEPARATOR.split(text)) if one]
    if len(pieces) > 1:
        # A sentence may hold commas and numbers too, but its pieces are long or written unalike.
        listed = [read_entry(piece) or Entry(piece, "", "") for piece in pieces]
        are_terse = all(len(one.name.split()) <= 2 and not one.description for one in listed)
        valued = sum(one.value != "" for one in listed)
        if valued > 1 and (are_terse or len({one.notation for one in listed}) == 1):
            return listed
    if len(pieces := _SEAM.split(text)) > 1:
        spaced = [one for one in map(read_entry, pieces) if one and " " not in one.name]
        if len(spaced) == len(pieces) and len({one.notation for one in spaced}) == 1:
            return spaced
    return list(filter(None, [read_entry(text)]))


def read_entry(text: str) -> Entry | None:
    if len(text) > _LONGEST or not _HAS_A_VALUE.search(text):
        return None
    if said := _OF_A_POOL.search(text):
        entry = read_entry(text[: said.start()].rstrip(" ,;:–—-"))
        if entry and entry.value and not entry.description:
            return replace(entry, counts=said[1].lower()) if said[1] else replace(entry, harm=True)
    for notation, pattern in _NOTATIONS.items():
        if not (match := pattern.fullmatch(text)):
            continue
        is_trouble, name = match["value"].isalpha(), match["name"].rstrip(": ")
        # "Vitamin D" and "I make trouble" are only names.
        if is_trouble and notation.startswith("bare"):
            return None
        return Entry(
            name.removesuffix("*").strip(),
            None if is_trouble else re.sub(r"[.,]00?$", "", match["value"]),
            notation,
            int(match["maximum"]) if match["maximum"] else None,
            starred=bool(match.groupdict().get("star")) or name.endswith("*"),
            description=match.groupdict().get("description") or "",
        )
    return None
