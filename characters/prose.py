"""Entries, summaries and notes, which are Markdown with no HTML and no pictures from outside."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

# Notes are often typed with no thought of Markdown. So a line break is kept, and an indent, a row
# of dashes or a line such as "[Clue]: the key" neither becomes something else nor vanishes.
_READER = MarkdownIt("commonmark", {"html": False, "breaks": True})
_READER.enable("strikethrough").disable(["image", "code", "lheading", "reference"])


@lru_cache(maxsize=512)
def as_html(text: str) -> str:
    tokens = _READER.parse(text)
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
    return _words(SyntaxTreeNode(_READER.parse(text))).strip()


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
    blocks = SyntaxTreeNode(_READER.parse(text)).children
    lists = [block for block in blocks if block.type == "ordered_list"]
    if len(lists) != 1:
        return {}
    items = enumerate(lists[0].children, start=int(lists[0].attrs.get("start", 1)))
    return {n: " ".join("".join(map(_words, item.children)).split()) for n, item in items}
