"""Takes off what forums and chat apps put round a line."""

import re
import unicodedata

_BBCODE = re.compile(
    r"\[/?(?:[biu*]|list|center|code|quote|spoiler|size|color|font)(?:=[^\]]*)?\]", re.I
)
_BULLET = re.compile(r"(?:[-+•·●○◦▪■‣⁃∙–—]\s*|\*\s*(?!\*)|#{1,6}\s+|\d{1,2}[.)]\s+)")
_EMPHASIS = re.compile(
    r"(\*\*\*|\*\*|__)(.+?)\1|(?<!\S)([*_`])([^\s*_`](?:[^*_`]*[^\s*_`])?)\3(?!\w)"
)
_ORNAMENTS = "-=~—─═"
_LEADER = re.compile(r"(?<![.…_])[.…_]{3,} ?(?=\d+$)")
_LISTS = ("trait", "skill", "stat", "attribute")


def is_heading(text: str) -> bool:
    return bool(re.fullmatch(r"#{1,6} .+|\*\*[^*]+\*\*|\[b\].+\[/b\]|==.+==", text, re.I))


def unstyled(text: str) -> str:
    text = _BBCODE.sub("", text).strip()
    # Twice, for bold inside an underline.
    for _ in range(2):
        text = _EMPHASIS.sub(lambda match: match[2] or match[4], text)
    if not (text[:2] + text[-2:]).strip(_ORNAMENTS):
        text = text.strip(f"{_ORNAMENTS} ")
    if bracketed := re.fullmatch(r"\[([^\]]+)\]", text):
        text = bracketed[1]
    if len(text) > 1 and text[0] == text[-1] == "|":
        text = _table_row([cell.strip() for cell in text.strip("|").split("|")])
    return " ".join(_LEADER.sub(" ", text).split())


def _table_row(cells: list[str]) -> str:
    if not any(map(str.isdigit, "".join(cells))):
        # A header: its first cell may name the list, and the rest names columns.
        return cells[0] if cells[0].lower().removesuffix("s") in _LISTS else " ".join(cells)
    if len(cells) in (2, 3) and cells[1].isdecimal():
        return ": ".join(filter(None, [f"{cells[0]} ({cells[1]})", *cells[2:]]))
    return " | ".join(cells)


def unbulleted(text: str) -> str:
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    first, _, rest = text.partition(" ")
    is_emoji = all(unicodedata.category(sign) in ("So", "Sk", "Mn", "Cf") for sign in first)
    return rest if rest and is_emoji else text
