"""Built into every template: a character's portrait or, with none, its initial on its colour."""

from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from characters.text import numbered

register = template.Library()


@register.simple_tag(takes_context=True)
def face(context: template.Context, who: Any, size: str = "small") -> SafeString:
    """For a character or a card. The name always stands beside it, so screen readers skip it.

    A roll with no character, or one that the viewer may not know, gets a blank.

    A page that needs no account puts its own code in the context, as `via`. The front page, whose
    character is not stored, gives a static file as `picture`.
    """
    if who.colour is None:
        return SafeString('<span class="face" aria-hidden="true"></span>')
    image, initial = "", _initial(who.name)
    if address := _address(context, who.portrait_id, size):
        image, initial = format_html('<img src="{}" alt="">', address), ""
    markup = '<span class="face" data-colour="{}" data-initial="{}" aria-hidden="true">{}</span>'
    return format_html(markup, who.colour, initial, image)


def _initial(name: str) -> str:
    """A copy shows its number, since all of its kind have one initial."""
    digits = "".join(filter(str.isdecimal, numbered(name)[1]))
    return digits[-2:] or next(filter(str.isalnum, name), name[0]).upper()[0]


def _address(context: template.Context, digest: str | None, size: str) -> str:
    if not digest:
        return static(context["picture"]) if "picture" in context else ""
    query = {"via": context["via"]} if "via" in context else None
    return reverse("portrait", args=[digest, size], query=query)
