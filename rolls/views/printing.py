"""Sheets for paper: a character's, and a blank one."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from characters.history import read_sheet
from characters.sheets.systems import SYSTEMS
from characters.sheets.variants import Variant
from characters.web.access import Request, get_own_character
from rolls.printing import printed


def print_sheet(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    page = printed(member.campaign.variant, read_sheet(character))
    return render(request, "sheet/print.html", {"page": page, "character": character})


@login_not_required
def blank_sheet(request: HttpRequest, system: str) -> HttpResponse:
    if system not in SYSTEMS:
        raise Http404
    return render(request, "sheet/print.html", {"page": printed(Variant.of(system), None)})
