"""Takes off what forums, editors and chat apps put round a line, in any script."""

import re
import unicodedata
from collections.abc import Callable

from markdown_it import MarkdownIt

from characters.text import one_line

# Stands where a secret was taken out.
SECRET = "\ufffc"
# A line that is taken as it stands. It says what it is, or else belongs to the list that it is in.
EXACT = re.compile(
    r"^(?:(name|concept|trait|skill|trouble|pool|tag|description|defends with|note|skip): )?"
    r"\\(?: |$)(.*)",
    re.IGNORECASE | re.MULTILINE,
)
FORMATTING = {
    *("b", "i", "u", "s", "em", "strong", "size", "color", "colour", "font", "code", "quote"),
    *("center", "left", "right", "indent", "list", "ul", "ol", "li", "p", "br", "h1", "h2", "h3"),
}


def _signs(is_wanted: Callable[[str, str], bool]) -> str:
    """The inside of a pattern's [], by what Unicode says of the blocks that hold punctuation."""
    signs = map(chr, [*range(0x3100), *range(0xFE00, 0x10000)])
    found = (s for s in signs if is_wanted(unicodedata.category(s), unicodedata.name(s, "")))
    return re.escape("".join(found))


def _punctuation(*words: str) -> str:
    return _signs(lambda category, name: category == "Po" and name.endswith(words))


OPENING = _signs(lambda category, name: category == "Ps" and "QUOTATION" not in name)
CLOSING = _signs(lambda category, name: category == "Pe" and "QUOTATION" not in name)
COLONS = _punctuation(" COLON") + ":=＝"
# The plain comma is left out, since it also stands inside numbers.
COMMAS = _punctuation(" COMMA", "SEMICOLON")
_DASHES = _signs(lambda category, name: category == "Pd")
# The two joiners stay, since Persian, Indic scripts and emoji are spelt with them.
_FORMATS = _signs(lambda category, name: category == "Cf" and "JOINER" not in name)
_INVISIBLE = re.compile(f"[{_FORMATS}\u2060{SECRET}]")
# A dash that touches a number, and not the word before it, is a minus sign.
_MINUS = re.compile(rf"(?<![^\s(:,])[{_DASHES}−](?=\d)")
# Word's own bullets are private characters of its symbol fonts, or letters before a tab.
_DOTS = _punctuation("BULLET", "MIDDLE DOT") + "∙■-◿★☆\ue000-\uf8ff"
_BULLET = re.compile(rf"[{_DOTS}{_DASHES}+]\s*|\*\s*(?!\*)|#{{1,6}}\s+|\d{{1,2}}[.)]\s+")
_BULLET_AND_TAB = re.compile(rf"^\s*[oØü§v{_DOTS}{_DASHES}]\t+(?=[^\W\d])")
_TAG = re.compile(rf"[\[<]/?(?:\*|{'|'.join(FORMATTING)})(?:=[^\]]{{0,80}}| ?/)?[\]>]", re.I)
# Each line is read by itself, since a stat block's line breaks mean more than Markdown's.
_MARKDOWN = MarkdownIt("zero").enable(["escape", "entity", "emphasis", "backticks"])
_MARKS = re.compile(r"[\\&*_`]")
# No sheet has more on one line, and each takes the parser time.
_MOST_MARKS = 24
# A longer run is an ornament, which is never parsed, and so counts as one.
MARK_OR_ORNAMENT = re.compile(f"{_MARKS.pattern}{{{_MOST_MARKS + 1},}}|{_MARKS.pattern}")
_ORNAMENTS = "-=~—─═"


def with_its_breaks(line: str) -> str:
    """Some tags start a new line."""
    breaks = r"(?<=\S)(?:<br ?/?>|<li>|<p>|\[\*\])"
    return line if EXACT.match(line) else re.sub(breaks, "\n", line, flags=re.IGNORECASE)


def visible(text: str) -> str:
    return _BULLET_AND_TAB.sub("- ", _INVISIBLE.sub("", text))


def is_heading(text: str) -> bool:
    return bool(re.fullmatch(r"#{1,6} .+|\*\*[^*]+\*\*|\[b\].+\[/b\]|==.+==", text, re.I))


def unstyled(text: str) -> str:
    text = _without_markdown(_TAG.sub("", visible(text)).strip())
    if not (text[:2] + text[-2:]).strip(_ORNAMENTS):
        text = text.strip(f"{_ORNAMENTS} ")
    if bracketed := re.fullmatch(r"[\[【]([^\]】]+)[\]】]", text):
        text = bracketed[1]
    # An entity may have stood for an invisible character.
    return _MINUS.sub("-", one_line(visible(text)))


def _without_markdown(text: str) -> str:
    if not 0 < len(_MARKS.findall(text)) <= _MOST_MARKS:
        return text
    # A star that opens nothing marks a speciality.
    if not re.search(r"(?<![\w)\]*])\*+[^\s*]", text):
        text = re.sub(r"(?<!\\)\*", r"\\*", text)
    [line] = _MARKDOWN.parseInline(text)
    # Chat apps also take "**Nimble:**4" for bold, which CommonMark does not.
    return re.sub(r"(\*\*|__)(.+?)\1", r"\2", "".join(one.content for one in line.children or []))


def unbulleted(text: str) -> str:
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    first, _, rest = text.partition(" ")
    is_symbol = all(unicodedata.category(sign) in ("So", "Sk", "Sm", "Mn", "Cf") for sign in first)
    return rest.removesuffix(f" {first}") if rest and is_symbol else text
