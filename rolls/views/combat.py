"""Splitting a Defence."""

from fractions import Fraction
from typing import Any, NamedTuple

from django.forms import BoundField
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render

from characters.forms.base import cleaned
from characters.models import Character, Trait
from characters.views.replies import changed
from characters.web.access import Request, get_own_character
from characters.web.outbox import earlier_save
from rolls.actions import combat
from rolls.forms.play import SplitForm
from rolls.pages.split import Split


class Threat(NamedTuple):
    field: BoundField
    is_attacking: bool
    faces: int
    # Each stat that it may attack with, and that stat's chance to hit.
    chances: list[tuple[Trait, Fraction | None]]


def split(request: Request, character_id: int) -> HttpResponse:
    member, defender = get_own_character(request.user, character_id)
    page = Split(member, defender)
    if request.method == "POST":
        opened = request.POST.get("opened", "")
        if earlier := earlier_save(request.POST):
            opened = combat.shares_in_words(_wanted(page, earlier))
        combat.split_defence(member, defender, _wanted(page, request.POST), opened)
        return changed()
    if not request.htmx:
        return redirect(defender)
    saved = combat.shares_in_words(page.declared)
    initial = {f"share-{one.public_id}": share for one, share in page.declared.items()}
    form = SplitForm(page.opponents, page.defence.value, initial=initial | {"opened": saved})
    context = _figures(page, form, page.declared) | {"character": defender, "saved": saved}
    return render(request, "parts/split_editor.html", context)


def chances(request: Request, character_id: int) -> HttpResponse:
    """The dialog's figures, for the shares that are typed in it."""
    page = Split(*get_own_character(request.user, character_id))
    form = SplitForm(page.opponents, page.defence.value, request.GET)
    return render(request, "parts/split_editor.html#figures", _figures(page, form, form.shares()))


def _figures(page: Split, form: SplitForm, shares: dict[Character, int]) -> dict[str, Any]:
    threats = []
    for name, attacker in form.attackers.items():
        faces = shares.get(attacker, 0) if shares else page.defence.value
        is_attacking = attacker.pk in page.attacking
        threats.append(Threat(form[name], is_attacking, faces, page.chances(attacker, faces)))
    left = page.defence.value - sum(shares.values())
    return {"form": form, "defence": page.defence, "threats": threats, "left": left}


def _wanted(page: Split, data: QueryDict) -> dict[Character, int]:
    if "clear" in data:
        return {}
    form = SplitForm(page.opponents, page.defence.value, data)
    cleaned(form)
    if "evenly" not in data:
        return form.shares()
    # Whoever has come on stage since the form was shown is no part of it.
    shown = [attacker for name, attacker in form.attackers.items() if name in data]
    return page.evenly(form.shares(), shown or page.opponents)
