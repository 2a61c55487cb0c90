"""The guesses that a reader has to make, and the warning for each."""

import re

from characters.paste import signs, words
from characters.paste.lines import Entry, Line, Shape, read_entry
from characters.text import fold

_NAME_AND_NUMBER = re.compile(r"(?:[^\s\d]+ ){0,2}[^\s\d]*\d")
_LOOSE_NUMBER = re.compile(r"(?<!\w)\d+(?:d\d+)?(?!\w)")
_IN_BRACKETS = re.compile(rf"[{signs.OPENING}]\d+[{signs.CLOSING}]")
# What no name has: a label, markup, an address or a cell's edge.
ODD = re.compile(r"[:：]\s|\[/?[a-z]+[\]=]|://| /(?: |$)")
_RANKED = re.compile(r"\d\d?[.)] ")
ENDS_A_SENTENCE = re.compile(rf"[{signs.FULL_STOPS}…][\"”’)]*$")
_LEADS_ON = re.compile(r"\b(?:an?|the|of|on|in|to|at|by|for|from|with|and|or|my|every|any)$|\w-$")


def holds_a_row(line: Line) -> bool:
    """Whether this starts with a short name and a number, or a rank, and is no sentence."""
    is_numbered = _NAME_AND_NUMBER.match(line.text) or _RANKED.match(line.raw)
    return bool(is_numbered) and not ENDS_A_SENTENCE.search(line.text)


def may_hide_a_row(text: str) -> bool:
    return bool(re.search(r"(?<!\d)\d\d?(?!\d)", text)) and not ENDS_A_SENTENCE.search(text)


def may_wrap(line: Line, below: Line) -> bool:
    """Whether a sentence seems to run on into the row below it."""
    if line.shape is not Shape.TEXT or len(below.entries) != 1 or below.after_blank:
        return False
    runs_on = len(line.text.split()) > 4 and not ENDS_A_SENTENCE.search(line.text)
    return runs_on and line.text[0].isupper() and below.raw[0].islower()


def surely_wraps(line: Line, below: Line) -> bool:
    return may_wrap(line, below) and bool(_LEADS_ON.search(line.text))


def about_a_wrap(line: Line, below: Line) -> str:
    how = "was joined to" if surely_wraps(line, below) else "may run on into"
    return f"this {how} line {below.number}. Keep each Trait on one line."


def about_a_row(entry: Entry, noun: str, follows_the_end: bool) -> str:
    is_odd = fold(entry.name) in words.COUNTED or follows_the_end
    is_sure = entry.notation in ("brackets", "literal")
    return "" if is_sure or not is_odd else f"{entry.name} was taken as a {noun}."


def about_a_name(entry: Entry) -> str:
    """A name with a number or a label in it, which may be two rows, a sum, or no row at all."""
    number = _IN_BRACKETS if entry.notation in ("brackets", "described") else _LOOSE_NUMBER
    is_odd = entry.notation != "literal" and (number.search(entry.name) or ODD.search(entry.name))
    return f"“{entry.name}” was taken as one name." if is_odd else ""


def about_a_pool(entry: Entry, noun: str) -> str:
    return f"{entry.name} was taken as a pool, and may be a {noun}."


def about_a_tag(item: str) -> str:
    entry = read_entry(item, "brackets", "bare", "colon")
    is_odd = entry and entry.fits and len(entry.value or "") == 1
    is_counted = entry and fold(entry.name) in words.COUNTED
    return f"{item} was taken as a tag." if is_odd and not is_counted else ""


def about_a_number(taken_as: str) -> str:
    return f"this holds a number, and was taken as {taken_as}."


def about_a_start(name: str) -> str:
    return f"{name} was taken as a new character."


def about_an_empty_sheet(name: str) -> str:
    return f"{name} was taken as a character, with no values."
