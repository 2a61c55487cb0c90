"""Whole campaigns in and out, and a campaign's tie to Discord."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from characters import throttle
from characters.access import Request, get_gm, require_may_start
from characters.actions.membership import close_campaign
from characters.errors import BadInput, Throttled
from characters.forms.accounts import ConfirmForm
from characters.forms.base import cleaned
from characters.models.campaigns import MOST_CHARACTERS
from characters.responses.pacing import heavy
from rolls.actions.removal import purge_campaign
from rolls.archive import export, restore
from rolls.archive.older import left_out
from rolls.archive.reading import read_campaign
from rolls.discord import webhooks
from rolls.forms.review import CampaignUploadForm, ExportForm
from rolls.models import Webhook

_DISCORD_BUTTONS = {
    "test": webhooks.ask_for_test,
    "drop": webhooks.drop_backlog,
    "dismiss": webhooks.dismiss_warning,
    "disconnect": webhooks.disconnect,
}


@heavy("GET")
def export_campaign(request: Request, campaign_id: int) -> StreamingHttpResponse:
    gm = get_gm(request.user, campaign_id)
    return export.export_response(gm, cleaned(ExportForm(request.GET))["version"])


def older_files(request: Request, campaign_id: int) -> HttpResponse:
    context = {"member": get_gm(request.user, campaign_id), "v2": left_out(2), "v1": left_out(1)}
    return render(request, "campaigns/older_files.html", context)


@heavy("POST", most_bytes=settings.CAMPAIGN_UPLOAD_BYTES)
def import_campaign(request: Request) -> HttpResponse:
    require_may_start(request.user)
    form = CampaignUploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        try:
            upload = form.cleaned_data["file"]
            throttle.take_import(request, request.user, upload.size)
            gm = restore.import_campaign(
                request.user, read_campaign(upload.read(), MOST_CHARACTERS)
            )
            messages.success(
                request, "Imported. Your players open the invite and say who they are."
            )
            return redirect("people", gm.campaign_id)
        except (BadInput, Throttled) as refusal:
            form.add_error("file", f"Nothing was imported. {refusal}")
    context = {"form": form, "limit": settings.CAMPAIGN_UPLOAD_BYTES}
    return render(request, "campaigns/import.html", context)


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


def discord(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    form = webhooks.WebhookForm(request.POST if "address" in request.POST else None)
    if form.is_valid():
        path, thread = form.cleaned_data["address"]
        webhooks.connect(gm, path, thread, origin=request.build_absolute_uri("/")[:-1])
    elif pressed := _DISCORD_BUTTONS.keys() & request.POST.keys():
        _DISCORD_BUTTONS[pressed.pop()](gm)
    else:
        webhook = Webhook.objects.filter(campaign=campaign_id).first()
        context = {"member": gm, "form": form, "webhook": webhook}
        context["backlog"] = webhooks.backlog(webhook) if webhook else 0
        return render(request, "campaigns/discord.html", context)
    return redirect("discord", campaign_id)
