"""Entries, summaries and notes, which are Markdown with no HTML and no pictures from outside."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

# A line of a random table, such as "5. A coffin" or "3-4 Eels".
_ROW = re.compile(
    r"^ *(?P<first>\d{1,3})(?: ?[-–] ?(?P<last>\d{1,3}))?[.):]? +(?P<text>\S.*)", re.M
)


def _reader(*without: str) -> MarkdownIt:
    # Notes are often typed with no thought of Markdown. So a line break is kept, and an indent, a
    # row of dashes or a line such as "[Clue]: the key" neither becomes something else nor vanishes.
    reader = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("strikethrough")
    return reader.disable(["image", "code", "lheading", "reference", *without])


_READER, _WITHOUT_LISTS = _reader(), _reader("list")


def _ranged_rows(text: str) -> list[re.Match[str]]:
    """The lines of a random table in which some line takes several numbers. Otherwise none."""
    rows = list(_ROW.finditer(text))
    return rows if len(rows) > 1 and any(row["last"] for row in rows) else []


def _tokens(text: str) -> list[Token]:
    # Markdown knows no ranges, and would renumber the lines that follow one.
    return (_WITHOUT_LISTS if _ranged_rows(text) else _READER).parse(text)


@lru_cache(maxsize=512)
def as_html(text: str) -> str:
    tokens = _tokens(text)
    for token in _with_children(tokens):
        # The page has the higher headings.
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h3" if token.tag in ("h1", "h2") else "h4"
        elif token.type == "link_open":
            token.attrSet("rel", "nofollow noreferrer")
    html: str = _READER.renderer.render(tokens, _READER.options, {})
    return html


def _with_children(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or ()


@lru_cache(maxsize=512)
def as_plain_text(text: str) -> str:
    """The words that a reader sees, with a line for each of theirs."""
    return _words(SyntaxTreeNode(_tokens(text))).strip()


def _words(node: SyntaxTreeNode) -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if not (node.children or node.is_root):
        return node.content if node.token else ""
    inside = "".join(map(_words, node.children))
    if node.type == "list_item":
        return f"{node.info}. {inside}" if node.info else f"• {inside}"
    return f"{inside}\n" if node.type in ("paragraph", "heading") else inside


@lru_cache(maxsize=512)
def numbered_lines(text: str) -> dict[int, str]:
    """The items of a text's one numbered list, by the numbers that it shows. Otherwise none."""
    if rows := _ranged_rows(text):
        return _spread_over_ranges(rows)
    blocks = SyntaxTreeNode(_tokens(text)).children
    lists = [block for block in blocks if block.type == "ordered_list"]
    if len(lists) != 1:
        return {}
    items = enumerate(lists[0].children, start=int(lists[0].attrs.get("start", 1)))
    return {n: " ".join("".join(map(_words, item.children)).split()) for n, item in items}


def _spread_over_ranges(rows: list[re.Match[str]]) -> dict[int, str]:
    """Each line under each of its numbers, unless those leave a gap or overlap."""
    lines: dict[int, str] = {}
    for row in rows:
        first = last = int(row["first"])
        if row["last"]:
            # A table for percentile dice ends on 00.
            last = int(row["last"]) or 100
        if first != int(rows[0]["first"]) + len(lines) or last < first:
            return {}
        lines |= dict.fromkeys(range(first, last + 1), as_plain_text(row["text"]))
    return lines
