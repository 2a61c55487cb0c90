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

_LETTER = "[\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_RIGHT_TO_LEFT_WORDS = re.compile(rf"{_LETTER}(?:[ '\u200c\u200d-]?{_LETTER})*")

register = template.Library()
register.filter("isolated", text.isolated)


@register.filter
def own(words: object) -> SafeString:
    return SafeString(f'<bdi translate="no">{escape(text.isolated(words))}</bdi>' if words else "")


@register.filter
def clipped(name: object) -> SafeString:
    """A name for a narrow place. It is cut short before its number, which tells copies apart."""
    stem, number = text.numbered(str(name))
    markup = '<span class="clipped" translate="no" dir="auto"><span>{}</span><span>{}</span></span>'
    return SafeString(markup.format(escape(stem), escape(number)))


@register.filter
def each_own(texts: Iterable[object]) -> list[str]:
    return list(map(own, texts))


@register.filter
def mixed(sentence: object) -> str:
    """For a sentence that already has users' words among ours, such as a line of history."""
    return _RIGHT_TO_LEFT_WORDS.sub(lambda words: text.isolated(words[0]), str(sentence))
