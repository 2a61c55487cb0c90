"""The workshop's cells. There are hundreds on a page, which a template is too slow to draw."""

from fractions import Fraction

from django import forms, template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from characters.sheets.systems import LADDER
from rolls.pages.workshop import Figure
from rolls.templatetags.fivefold import percent

register = template.Library()


@register.filter
def mean(value: Fraction) -> str:
    return f"{round(float(value), 2):g}"


def _in_words(value: Fraction | int | str, kind: str) -> str:
    if kind == "plain":
        return str(value)
    return mean(Fraction(value)) if kind == "mean" else percent(Fraction(value), 1)


def _cell(figure: Figure) -> SafeString:
    """Its title is the exact fraction."""
    words = _in_words(figure.value, figure.kind)
    if not figure.differs:
        return format_html('<td title="{}">{}</td>', figure.value, words)
    marked = '<td class="differs" title="{}"><b>{}</b> <small>({})</small></td>'
    return format_html(marked, figure.value, words, _in_words(figure.was, figure.kind))


@register.filter
def cells(figures: list[Figure]) -> SafeString:
    return SafeString("".join(map(_cell, figures)))


@register.filter
def ladder_options(cell: forms.BoundField) -> SafeString:
    """The author's target is told apart, so that a style can mark a cell that has another."""
    chosen = str(cell.value())
    options = (
        (
            " selected" if str(step) == chosen else "",
            " data-authors" if step == cell.initial else "",
            step,
        )
        for step in LADDER
    )
    return format_html_join("", "<option{}{}>{}</option>", options)
