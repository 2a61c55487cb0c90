"""Built into every template: a character's portrait or, with none, its initial on its colour."""

from typing import Any

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def face(context: template.Context, who: Any, size: str = "small") -> SafeString:
    """For a character or a card. The name always stands beside it, so screen readers skip it.

    A page that needs no account puts its own code in the context, as `via`. The front page, whose
    character is not stored, gives a static file as `picture`.
    """
    if who.colour is None:
        return SafeString("")
    image, initial = "", next(filter(str.isalnum, who.name), who.name[0]).upper()[0]
    if address := _address(context, who.portrait_id, size):
        image, initial = format_html('<img src="{}" alt="">', address), ""
    markup = '<span class="face" data-colour="{}" data-initial="{}" aria-hidden="true">{}</span>'
    return format_html(markup, who.colour, initial, image)


def _address(context: template.Context, digest: str | None, size: str) -> str:
    if not digest:
        return static(context["picture"]) if "picture" in context else ""
    query = {"via": context["via"]} if "via" in context else None
    return reverse("portrait", args=[digest, size], query=query)
