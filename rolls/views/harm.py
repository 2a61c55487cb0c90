"""Aiming, applying or dismissing a hit, and undoing a change to a pool."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from characters.forms.base import cleaned
from characters.views.replies import changed, reported
from characters.web.access import Request, get_member, get_own_character
from characters.web.paging import read_cursor
from rolls.actions import aiming, harm
from rolls.forms.harm import AimForm, ApplyForm
from rolls.pages.picker import Picker
from rolls.visibility import Viewer, get_roll


def aim(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    if request.method == "POST":
        data = cleaned(AimForm(request.POST))
        aiming.aim(member, character, data["at"], data["attack_stat"])
        return changed()
    context = {"character": character, "picker": Picker(member, character)}
    return render(request, "sheet/_picker.html", context)


def apply(request: Request, roll_id: int) -> HttpResponse:
    member, roll = get_roll(request.user, roll_id)
    character = harm.aimed_at(member, roll)
    if request.method == "POST":
        data, seen = cleaned(ApplyForm(request.POST)), request.POST.get("seen", "")
        report = harm.apply_harm(member, roll, data["amount"], data["pool"], seen=seen)
        return reported(member.campaign_id, report)
    viewer, scene_id = Viewer.of(member), member.campaign.scene_id
    context = {
        "character": character,
        "card": viewer.card(roll),
        "is_waiting": scene_id and viewer.hits(scene_id).filter(pk=roll.pk).exists(),
        "pools": character.pools.in_use().filter(built_in=False).order_by("-harm", "position"),
        "usual": member.campaign.harm_pool,
        "form": ApplyForm(auto_id="apply-%s"),
    }
    return render(request, "parts/apply_editor.html", context)


@require_POST
def dismiss(request: Request, roll_id: int) -> HttpResponse:
    harm.dismiss_hit(*get_roll(request.user, roll_id))
    return changed()


@require_POST
def take_back(request: Request, roll_id: int) -> HttpResponse:
    """A card's Undo, for all that was applied from it."""
    member, roll = get_roll(request.user, roll_id)
    return changed(str(harm.undo_applied(member, roll, request.POST.get("seen"))))


@require_POST
def undo_changes(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    lines = list(filter(None, map(read_cursor, request.GET.getlist("line"))))
    return changed(str(harm.undo_changes(member, lines)))
