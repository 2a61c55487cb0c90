"""Finds the text in a wrapper that is not plain formatting. It may be secret, so it is a note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from characters.paste.markup import EXACT, FORMATTING, SECRET, unstyled

# An editor may have put a backslash before each bracket or pipe.
_OPENER = re.compile(
    r"\\?\[ ?(?P<tag>[a-z][\w-]{0,20})"
    r"(?:(?:=| \w+=)(?P<title>[^\]\n]{0,200}?)|[ :](?P<words>[^\]\n]{0,200}?))?\\?\]"
    r"|<(?P<element>[a-z][\w-]{0,20})(?: [^<>\n]{0,200})?>"
    r"|(?P<sign>\|\||\\\|\\\||>!|<!--|%%|^:::)",
    re.IGNORECASE | re.MULTILINE,
)
_CLOSERS = {">!": "!<", "<!--": "-->"}
_CLOSED = re.compile(r"[\[<]/([\w-]+)\\?[\]>]")
# These hide the rest of the text even if nothing closes them. "[Traits]" is only a heading.
_HIDING = re.compile("spoil|sblock|details|secret|private|hidden|gm$", re.IGNORECASE)
_TABLE_RULE = re.compile(r"-:? ?\| ?:?-")


class Wrapper(NamedTuple):
    start: int
    inside: slice
    end: int
    title: str


def wrappers(text: str) -> Iterator[Wrapper]:
    """The outermost ones. One that is never closed lasts to the end."""
    text = EXACT.sub(lambda line: " " * len(line[0]), text)
    closed, place = {name.lower() for name in _CLOSED.findall(text)}, 0
    rule = _TABLE_RULE.search(text)
    while opener := _OPENER.search(text, place):
        place, name = opener.end(), (opener["tag"] or opener["element"] or "").lower()
        if name:
            hides = opener["title"] or _HIDING.match(name) or opener[0].lower() == "[hide]"
            if name in FORMATTING or not (name in closed or hides):
                continue
            stop, end = _matching(text, name, place)
        elif _is_an_empty_cell(opener, rule):
            continue
        else:
            closer = _CLOSERS.get(opener["sign"], opener["sign"])
            stop = found if (found := text.find(closer, place)) >= 0 else len(text)
            end = stop + len(closer)
        title = (opener["title"] or opener["words"] or "").strip(" \"'")
        yield Wrapper(opener.start(), slice(place, stop), end, title)
        place = end


def _matching(text: str, name: str, place: int) -> tuple[int, int]:
    depth = 1
    for tag in re.compile(rf"\\?[\[<](/?){name}\b[^\]>\n]{{0,200}}[\]>]", re.I).finditer(
        text, place
    ):
        if not (depth := depth + (-1 if tag[1] else 1)):
            return tag.span()
    return len(text), len(text)


def _is_an_empty_cell(opener: re.Match[str], rule: re.Match[str] | None) -> bool:
    """Two pipes with no space before them, in a row of a Markdown table or under its rule."""
    text, place = opener.string, opener.start()
    start = text.rfind("\n", 0, place) + 1
    if opener["sign"] != "||" or place == start or text[place - 1] == " ":
        return False
    return (text[start] == "|" and text[start + 1] != "|") or bool(rule and rule.end() < start)


def without_secrets(text: str) -> tuple[str, dict[int, list[str]]]:
    """The text with a mark on each line in place of what was hidden, and that by line number."""
    secrets: dict[int, list[str]] = {}
    kept, place, number = [], 0, 1
    for wrapper in wrappers(text):
        number += text.count("\n", place, wrapper.start)
        lines = [wrapper.title, *map(unstyled, text[wrapper.inside].split("\n"))]
        secrets[number] = [*secrets.get(number, []), *filter(None, lines)]
        breaks = text.count("\n", wrapper.start, wrapper.end)
        kept += [text[place : wrapper.start], "\n".join(SECRET * (breaks + 1))]
        place, number = wrapper.end, number + breaks
    return "".join([*kept, text[place:]]), secrets


def opened(text: str, wrapper: Wrapper) -> str:
    return text[: wrapper.start] + text[wrapper.inside] + text[wrapper.end :]
