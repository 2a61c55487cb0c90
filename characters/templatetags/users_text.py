"""Built into every template, for users' text.

`own` gives it a direction of its own, and keeps a browser from translating it. Where no markup may
stand, as in a title or a menu, `isolated` does the first and the element says `translate="no"`.
"""

import re
from collections.abc import Iterable

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from characters import text
from characters.prose import as_html, as_plain_text

_LETTER = "[\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT_WORDS = re.compile(rf"{_LETTER}(?:[ '\u200c\u200d-]?{_LETTER})*")

register = template.Library()
register.filter("isolated", text.isolated)
register.filter("plain_text", as_plain_text)


@register.filter
def prose(markdown: str) -> SafeString:
    html = as_html(markdown)
    return SafeString(html and f'<div class="prose" translate="no">{html}</div>')


@register.filter
def own(words: object) -> SafeString:
    return SafeString(f'<bdi translate="no">{escape(text.isolated(words))}</bdi>' if words else "")


@register.filter
def clipped(name: object) -> SafeString:
    """A name for a narrow place. A copy keeps what tells it apart: its number and last word."""
    stem, number = text.numbered(str(name))
    start, space, last_word = stem.rpartition(" ")
    parts = (start, space + last_word, number) if start and number else (stem, number)
    spans = "".join(f"<span>{escape(part)}</span>" for part in parts)
    return SafeString(f'<span class="clipped" translate="no" dir="auto">{spans}</span>')


@register.filter
def each_own(texts: Iterable[object]) -> list[str]:
    return list(map(own, texts))


@register.filter
def mixed(sentence: object) -> str:
    """For a sentence that already has users' words among ours, such as a line of history."""
    return _RIGHT_TO_LEFT_WORDS.sub(lambda words: text.isolated(words[0]), str(sentence))
