"""Sheets for paper: a character's, and a blank one."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from characters.history import read_sheet
from characters.sheets.systems import SYSTEMS
from characters.web.access import Request, get_own_character
from rolls.actions.orders import house_rules
from rolls.printing import printed


def print_sheet(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    page = printed(member.campaign.game, read_sheet(character))
    reminder = page.rules.reminder_under(house_rules(member.campaign))
    context = {"page": page, "character": character, "reminder": reminder}
    return render(request, "sheet/print.html", context)


@login_not_required
def blank_sheet(request: HttpRequest, system: str) -> HttpResponse:
    if system not in SYSTEMS:
        raise Http404
    return render(request, "sheet/print.html", {"page": printed(SYSTEMS[system], None)})
