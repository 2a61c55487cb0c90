"""Pages about a character that need to know its rolls or the rules."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from characters.access import Request, get_own_character
from characters.forms.base import cleaned
from characters.history import read_sheet
from characters.paging import page_of
from characters.systems import SYSTEMS
from rolls.actions import removal
from rolls.actions.orders import house_rules
from rolls.forms.review import LedgerForm
from rolls.pages.ledger import during, ledger_lines, linked
from rolls.printing import printed
from rolls.visibility import Viewer


def ledger(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    scope = cleaned(LedgerForm(character, request.GET))
    entries = ledger_lines(character)
    if scope["pool"]:
        entries = entries.filter(pool=scope["pool"])
    if scope["session"]:
        entries = during(entries, scope["session"])
    page = page_of(entries, "pk", request.GET.get("cursor"))
    lines = linked(page.items, Viewer.of(member))
    context = {"member": member, "character": character, "page": page, "lines": lines}
    template = "sheet/_ledger_page.html" if request.htmx else "sheet/ledger.html"
    return render(request, template, context | scope)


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
