"""A whole campaign as a file: downloading one, and importing one."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from characters.errors import BadInput, Throttled
from characters.forms.base import cleaned
from characters.models.campaigns import MOST_CHARACTERS
from characters.web import throttle
from characters.web.access import Request, get_gm, require_may_start
from characters.web.pacing import heavy
from rolls.archive import export, restore
from rolls.archive.reading import read_campaign
from rolls.forms.review import CampaignUploadForm, ExportForm


@heavy("GET")
def export_campaign(request: Request, campaign_id: int) -> StreamingHttpResponse:
    gm = get_gm(request.user, campaign_id)
    return export.export_response(gm, cleaned(ExportForm(request.GET))["version"])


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
