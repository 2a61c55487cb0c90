"""The dialogs of a counter. It is changed like any pool, by `characters.views.pools`."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.actions import counters
from characters.forms.base import cleaned
from characters.views.replies import changed
from characters.web.access import Request, get_counter, get_gm, require_gm
from rolls.forms.counters import CounterForm
from rolls.pages.ledger import LedgerLine
from rolls.visibility import Viewer

LINES_SHOWN = 20


def new(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    if request.method != "POST":
        return render(request, "story/counter.html#new", {"form": CounterForm(None)})
    form = CounterForm(None, request.POST)
    cleaned(form)
    counters.add_counter(gm, form.row())
    return changed()


def counter(request: Request, pool_id: int) -> HttpResponse:
    member, found = get_counter(request.user, pool_id)
    if request.method == "POST":
        require_gm(member)
        form = CounterForm(found, request.POST)
        cleaned(form)
        counters.edit_counter(member, found, form.changes())
        return changed()
    lines = Viewer.of(member).counter_lines().filter(pool=found).select_related("pool")
    context = {
        "member": member,
        "counter": found,
        "may_change": member.is_gm or found.is_open_to_players,
        "lines": [LedgerLine(line, None) for line in lines[:LINES_SHOWN]],
        "form": CounterForm(found),
    }
    return render(request, "story/counter.html", context)


@require_POST
def remove(request: Request, pool_id: int) -> HttpResponse:
    gm, found = get_counter(request.user, pool_id)
    counters.edit_counter(gm, found, {"removed": True})
    return changed(f"Removed {found}.", reverse("restore-counter", args=[pool_id]))


@require_POST
def restore(request: Request, pool_id: int) -> HttpResponse:
    gm, found = get_counter(request.user, pool_id, removed=True)
    counters.edit_counter(gm, found, {"removed": False})
    return changed(f"{found} is back.")
