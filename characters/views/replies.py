from django.http import HttpResponse
from django.urls import reverse
from django_htmx.http import trigger_client_event

from characters.actions.points import Report


def changed(notice: str = "", undo: str = "") -> HttpResponse:
    """Tell a page that its move went through, with any words to show and address to undo it at."""
    details = {"notice": notice} | ({"undo": undo} if undo else {})
    return trigger_client_event(HttpResponse(status=204), "changed", details)


def reported(campaign_id: int, report: Report) -> HttpResponse:
    lines = {"line": [line.pk for line in report.lines]}
    undo = reverse("undo-changes", args=[campaign_id], query=lines) if report.lines else ""
    return changed(str(report), undo)
