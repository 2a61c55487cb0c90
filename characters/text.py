"""Limits on what users type, and the one way it is tidied and compared."""

import re
import unicodedata
from itertools import accumulate

NAME_LENGTH = 80
# Five by Five players often name a Trait with a whole sentence.
TRAIT_LENGTH = 120
LABEL_LENGTH = 120
CONCEPT_LENGTH = 200
REASON_LENGTH = 200
DESCRIPTION_LENGTH = 500
NOTES_LENGTH = 10_000
# A line that is rolled on a table becomes that roll's label.
ROLLED_LINE_LENGTH = 500

# Control codes and lone surrogates cannot all be stored; the last two are invisible paste debris.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\u200b\ufeff]")
# Unicode's combining classes for accents and for Hebrew and Arabic vowel points. The others,
# such as Indic vowel signs, Thai tone marks and the voicing of kana, are part of the spelling.
_ACCENTS = {*range(1, 8), *range(10, 37), *range(200, 241)}
# Unicode does not take these apart into a letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ŧ": "t", "æ": "ae", "œ": "oe", "ґ": "г"}
)
_NUMBER = re.compile(r"(?<=\S)(?: ?[-_#] ?\d{1,9}| \d{1,9}| ?\(\d{1,9}\)|(?<=[^\W\d]{3})\d{1,9})$")
_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI", "LRO"}


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", text).split())


def paragraphs(text: str) -> str:
    lines = _UNPRINTABLE.sub("", text).splitlines()
    return "\n".join(line.rstrip() for line in lines).strip()


def fold(text: str) -> str:
    """The form in which texts are compared: without case, in any script."""
    folded = unicodedata.normalize("NFKC", one_line(text)).casefold()
    # Turkish has two pairs of the letter I, and phones type a curly apostrophe.
    return folded.replace("i\u0307", "i").replace("ı", "i").replace("’", "'")


def searchable(text: str) -> str:
    """The form in which texts are searched and sorted: without case or accents."""
    letters = unicodedata.normalize("NFD", fold(text)).translate(_PLAIN_LETTERS)
    kept = (sign for sign in letters if unicodedata.combining(sign) not in _ACCENTS)
    return unicodedata.normalize("NFC", "".join(kept))


def has_words(text: str, words: list[str]) -> bool:
    """The words must be `searchable` already."""
    return all(map(searchable(text).__contains__, words))


def in_order(name: str) -> tuple[str, int]:
    """A key that sorts names from A to Z, and "Raider 2" before "Raider 10"."""
    stem, number = numbered(name)
    return searchable(stem), int(re.sub(r"\D", "", number) or 0)


def numbered(name: str) -> tuple[str, str]:
    """A name before its number, and the number with what sets it off: "Kobold" and "-2"."""
    number = _NUMBER.search(name)
    return (name[: number.start()], number[0]) if number else (name, "")


def isolated(text: object) -> str:
    """Users' text, fit to stand among ours. Right-to-left text would draw in the numbers by it."""
    text = str(text)
    if text.isascii() or _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        return text
    depths = [0, *accumulate((s in "\u2066\u2067\u2068") - (s == "\u2069") for s in text)]
    # One more mark for each of the text's own that has no partner.
    stray = -min(depths)
    return "\u2068" * (1 + stray) + text + "\u2069" * (1 + stray + depths[-1])
