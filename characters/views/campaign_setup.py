"""Starting a campaign, and its settings."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from characters.actions import membership
from characters.forms.campaigns import CampaignForm, SettingsForm
from characters.forms.encounters import seats_as_gm
from characters.models import Campaign
from characters.web import throttle
from characters.web.access import Request, get_gm, require_may_start


def new_campaign(request: Request) -> HttpResponse:
    require_may_start(request.user)
    form = CampaignForm(request.POST or None)
    if form.is_valid():
        throttle.take_campaign(request, request.user)
        return redirect(membership.create_campaign(request.user, **form.settings()).campaign)
    return render(
        request,
        "campaigns/new.html",
        {"form": form, "runs_one": seats_as_gm(request.user).exists()},
    )


def campaign_settings(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    form = SettingsForm(request.POST or None, instance=Campaign.objects.get(pk=campaign_id))
    if form.is_valid():
        membership.configure_campaign(gm, form.changes)
        messages.success(request, "Saved.")
        return redirect("settings", campaign_id)
    return render(request, "campaigns/settings.html", {"member": gm, "form": form})
