"""Deleting a campaign, and retiring or deleting a character."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from characters.actions.membership import close_campaign
from characters.forms.accounts import ConfirmForm
from characters.web.access import Request, get_gm, get_own_character
from characters.web.pacing import heavy
from rolls.actions import removal
from rolls.actions.removal import purge_campaign


@heavy("POST")
def delete_campaign(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    form = ConfirmForm(request.POST or None, expected=gm.campaign.name)
    if form.is_valid():
        close_campaign(gm)
        purge_campaign(gm.campaign)
        messages.success(request, f"{gm.campaign} is deleted.")
        return redirect("home")
    return render(request, "campaigns/delete.html", {"member": gm, "form": form})


def remove(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    if request.method == "POST":
        deleted = removal.remove_character(member, character)
        messages.success(request, f"{character} is {'deleted' if deleted else 'retired'}.")
        return redirect(member.campaign)
    context = {"member": member, "character": character}
    return render(
        request, "sheet/remove.html", context | {"kept": removal.is_kept(member, character)}
    )
