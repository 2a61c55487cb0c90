"""Invites, members, and who plays whom."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from characters.actions import membership
from characters.forms.base import cleaned
from characters.forms.campaigns import CharacterChoiceForm, HandOverForm
from characters.web.access import Request, get_character, get_gm, get_member


@require_POST
def reset_invite(request: Request, campaign_id: int) -> HttpResponse:
    membership.reset_invite(get_gm(request.user, campaign_id))
    messages.success(request, "The old link and QR code no longer work.")
    return redirect("people", campaign_id)


@require_POST
def set_role(request: Request, campaign_id: int, member_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    member = get_object_or_404(gm.campaign.members.all(), pk=member_id)
    membership.set_gm(gm, member, is_gm=request.POST.get("role") == "gm")
    return redirect("people", campaign_id)


@require_POST
def remove_member(request: Request, campaign_id: int, member_id: int) -> HttpResponse:
    actor = get_member(request.user, campaign_id)
    member = get_object_or_404(actor.campaign.members.all(), pk=member_id)
    keep_invite = request.POST.get("reset_invite") == "no"
    membership.remove_member(actor, member, keep_invite=keep_invite)
    if member == actor:
        return redirect("home")
    if keep_invite:
        messages.success(request, f"{member} is out, and can rejoin by the invite link.")
    else:
        messages.success(request, f"{member} is out. The old link and QR code no longer work.")
    return redirect("people", campaign_id)


@require_POST
def claim(request: Request, character_id: int) -> HttpResponse:
    member, character = get_character(request.user, character_id)
    membership.claim_character(member, character)
    return redirect(character)


@require_POST
def release(request: Request, character_id: int) -> HttpResponse:
    member, character = get_character(request.user, character_id)
    membership.release_character(member, character)
    return redirect(member.campaign)


@require_POST
def hand_over(request: Request, character_id: int) -> HttpResponse:
    gm, character = get_character(request.user, character_id)
    player = cleaned(HandOverForm(gm.campaign, request.POST))["member"]
    membership.hand_over(gm, character, player)
    messages.success(request, f"{character} is now played by {player or 'whoever claims them'}.")
    return redirect("people", character.campaign_id)


@require_POST
def hand_over_any(request: Request, campaign_id: int) -> HttpResponse:
    """One form for the whole party, where a menu for each character would grow quadratically."""
    form = CharacterChoiceForm(get_gm(request.user, campaign_id).campaign, request.POST)
    return hand_over(request, cleaned(form)["character"].pk)
