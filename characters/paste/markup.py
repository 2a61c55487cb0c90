"""Takes off what forums, editors and chat apps put round a line."""

import re

from markdown_it import MarkdownIt

# Each line is read by itself, since a stat block's line breaks mean more than Markdown's.
_MARKDOWN = MarkdownIt("zero").enable(["escape", "entity", "emphasis", "backticks"])
_MARKED = re.compile(r"[\\&*_`]")
# No sheet has more on one line, and each takes the parser time.
MOST_MARKS = 24
# A longer run is an ornament, which is never parsed, and so counts as one.
MARK_OR_ORNAMENT = re.compile(f"{_MARKED.pattern}{{{MOST_MARKS + 1},}}|{_MARKED.pattern}")
_BBCODE = re.compile(
    r"\[/?(?:[biu*]|list|center|code|quote|spoiler|size|color|font)(?:=[^\]]{0,80})?\]", re.I
)
_LOOSE_BOLD = re.compile(r"(\*\*|__)(.+?)\1")
_ORNAMENTS = "-=~—─═"
_LEADER = re.compile(r"(?<![.…_])[.…_]{3,} ?(?=\d+$)")
ROLES = (
    "name",
    "concept",
    "trait",
    "skill",
    "trouble",
    "pool",
    "tag",
    "description",
    "note",
    "skip",
)
# A line, or the head of a column, that says what it is.
STATED = re.compile(rf"\s*({'|'.join(ROLES)}): \\(?: |$)(.*)", re.I)
# As forums, Reddit and Discord write one. Two pipes in a table's row are an empty cell.
SPOILER = re.compile(
    r"\[(spoiler|sblock)\b[^\]]{0,200}\]((?:\[\1\b[^\[]*\[/\1\]|.)*?)(?:\[/\1\]|\Z)"
    # Hide is also a Skill's name, so that one must be closed.
    r"|\[hide(?:=[^\]]{0,80})?\]((?:(?!\[hide\b).)*?)\[/hide\]|>!(.+?)(?:!<|$)"
    r"|(?<!\|)\|\|(?![\d\s]*\|)([^|]+)\|\|(?![\w-]*\|(?!\|))|(?<!\S)\|\|([^|\n]+)$",
    re.I | re.S | re.M,
)

_IN_PIPES = re.compile(r"(?<![^\s|])\|\|([^\s|].*?)\|\|")


def without_spoilers(raws: list[str]) -> tuple[list[str | None], dict[int, str]]:
    """The lines, with None for one that is gone or skipped, and the spoilers by line number."""
    hidden: dict[int, str] = {}

    def hide(found: re.Match[str]) -> str:
        first = found.string.count("\n", 0, found.start()) + 1
        for number, part in enumerate(found[found.lastindex or 0].split("\n"), first):
            hidden[number] = f"{hidden.get(number, '')} {unstyled(part)}".strip()
        return "\n" * found[0].count("\n")

    kept = {n: raw for n, raw in enumerate(raws) if STATED.match(raw) or raw.startswith("\\ ")}
    text = "\n".join("" if n in kept else _settled(raw) for n, raw in enumerate(raws))
    left = [kept.get(n, raw) for n, raw in enumerate(SPOILER.sub(hide, text).split("\n"))]
    return [
        None if raw.lower().startswith("skip: \\") or (n in hidden and not raw.strip("> ")) else raw
        for n, raw in enumerate(left, 1)
    ], hidden


def _settled(raw: str) -> str:
    """A line whose pipes all pair up is no table's row, whatever stands between them."""
    settled = _IN_PIPES.sub(lambda pair: f">!{pair[1].replace('|', '/')}!<", raw)
    return raw if "|" in settled else settled


def is_heading(text: str) -> bool:
    return bool(re.fullmatch(r"#{1,6} .+|\*\*[^*]+\*\*|\[b\].+\[/b\]|==.+==", text, re.I))


def is_literal(text: str) -> bool:
    """Whether a backslash says to take this as it stands, and is not Markdown's own escape."""
    return text.startswith("\\ ") or bool(re.fullmatch(r"\\(?![-*+] )[^\\]+", text))


def unstyled(text: str) -> str:
    text = _without_markdown(_BBCODE.sub("", text).strip())
    if not (text[:2] + text[-2:]).strip(_ORNAMENTS):
        text = text.strip(f"{_ORNAMENTS} ")
    if bracketed := re.fullmatch(r"[\[【]([^\]】]+)[\]】]", text):
        text = bracketed[1]
    return " ".join(_LEADER.sub(" ", text).split())


def _without_markdown(text: str) -> str:
    if not 0 < len(_MARKED.findall(text)) <= MOST_MARKS:
        return text
    # A star that opens nothing marks a speciality.
    if not re.search(r"(?<![\w)\]*])\*+[^\s*]", text):
        text = re.sub(r"(?<!\\)\*", r"\\*", text)
    [line] = _MARKDOWN.parseInline(text)
    # Chat apps also take "**Nimble:**4" for bold, which CommonMark does not.
    return _LOOSE_BOLD.sub(r"\2", "".join(token.content for token in line.children or []))
