"""The list of what each line of a paste became. A template takes ten times as long over 600."""

from html import escape

from django import template
from django.forms import BoundField
from django.utils.safestring import SafeString

from characters.forms.corrections import Part

# So many doubtful lines show their choices at once.
_MOST_OPEN = 5
_SHOWN_LENGTH = 80
_BUTTON = '<button type="button" hx-post name="part" value="{}"{}>{}</button>'

register = template.Library()


@register.simple_tag
def paste_parts(
    parts: list[Part], roles: dict[str, str], chosen: Part | None, is_corrected: bool
) -> SafeString:
    opened = [part for part in parts if part.is_doubtful][:_MOST_OPEN]
    opened += [chosen] if chosen and not is_corrected else []
    # The tapped button is gone, so the focus goes to its line.
    focus = chosen and next((one for one in parts if one.number >= chosen.number), None)
    focus = chosen if chosen in parts else focus
    return SafeString("".join(_item(one, roles, one in opened, one == focus) for one in parts))


def _item(part: Part, roles: dict[str, str], is_open: bool, has_focus: bool) -> str:
    words = (
        f"<small>{part.number if part.head is None else 'column'}</small> "
        f'<bdi translate="no">{escape(part.text[:_SHOWN_LENGTH])}</bdi> '
        f"<b>{escape(part.became)}{'?' * part.is_doubtful}</b>"
    )
    state = f' aria-expanded="{str(is_open).lower()}"' + " autofocus" * has_focus
    item = _BUTTON.format(part.key, " disabled" if part.is_fixed else state, words)
    if is_open and not part.is_fixed:
        choices = (_BUTTON.format(f"{part.key} {role}", "", name) for role, name in roles.items())
        label = f"Make {'line' if part.head is None else 'the column in line'} {part.number}"
        item += f'<div class="chips" role="group" aria-label="{label}">{"".join(choices)}</div>'
    return f'<li class="{"doubtful" * part.is_doubtful}">{item}</li>'


@register.filter
def swapped(field: BoundField) -> SafeString:
    """The field, marked for htmx to put in the old one's place."""
    return SafeString(field.as_widget(attrs={"hx-swap-oob": "true"}))
