"""The page that lists every change to a character's pools."""

from django.http import HttpResponse
from django.shortcuts import render

from characters.forms.base import cleaned
from characters.web.access import Request, get_own_character
from characters.web.paging import page_of
from rolls.forms.review import LedgerForm
from rolls.pages.ledger import during, ledger_lines, linked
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
    template = "sheet/ledger.html#lines" if request.htmx else "sheet/ledger.html"
    return render(request, template, context | scope)
