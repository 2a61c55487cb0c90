"""How a view answers a change that has gone through."""

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse

from characters.actions.points import Report
from characters.web.outbox import Notice


def changed(notice: str = "", undo: str = "") -> HttpResponse:
    """Answer with any words to show, and the address that undoes the change.

    The page then fetches what has changed on it, as it does after anyone else's change.
    """
    if not notice:
        return Notice("")
    return Notice(render_to_string("parts/messages.html#notice", {"notice": notice, "undo": undo}))


def reported(campaign_id: int, report: Report) -> HttpResponse:
    lines = {"line": [line.pk for line in report.lines]}
    undo = reverse("undo-changes", args=[campaign_id], query=lines) if report.lines else ""
    return changed(str(report), undo)
