"""Taking a campaign or a character away: first so that it can come back, and then for good."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from characters.actions import deleting
from characters.forms.accounts import ConfirmForm
from characters.web.access import Request, get_gm, get_gm_even_if_deleted, get_own_character
from characters.web.pacing import heavy
from rolls.actions import removal


def delete_campaign(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    form = ConfirmForm(request.POST or None, expected=gm.campaign.name)
    if form.is_valid():
        deleting.delete_campaign(gm)
        messages.success(request, f"{gm.campaign} is deleted. You can bring it back below.")
        return redirect("home")
    return render(request, "campaigns/delete.html", {"member": gm, "form": form})


@require_POST
def restore_campaign(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm_even_if_deleted(request.user, campaign_id)
    deleting.restore_campaign(gm)
    messages.success(request, f"{gm.campaign} is back, and its links work again.")
    return redirect(gm.campaign)


@heavy("POST")
def purge_campaign(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm_even_if_deleted(request.user, campaign_id)
    deleting.require_deleted(gm.campaign)
    form = ConfirmForm(request.POST or None, expected=gm.campaign.name)
    if form.is_valid():
        deleting.delete_for_good(gm)
        removal.purge_campaign(gm.campaign)
        messages.success(request, f"{gm.campaign} is deleted for good.")
        return redirect("home")
    return render(request, "campaigns/purge.html", {"campaign": gm.campaign, "form": form})


def remove(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    if request.method == "POST":
        removal.remove_character(member, character)
        messages.success(request, f"{character} is retired, and listed under Retired.")
        return redirect(member.campaign)
    return render(request, "sheet/remove.html", {"member": member, "character": character})


def delete_character(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    if request.method == "POST":
        removal.delete_character(member, character)
        messages.success(request, f"{character} is deleted for good.")
        return redirect(member.campaign)
    context = {"member": member, "character": character}
    refusal = removal.why_not_deleted(member, character)
    return render(request, "sheet/delete.html", context | {"refusal": refusal})
