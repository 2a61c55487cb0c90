from django.http import HttpResponse
from django_htmx.http import trigger_client_event


def changed(notice: str = "") -> HttpResponse:
    """Tell a page that its move went through, with any words to show for it."""
    return trigger_client_event(HttpResponse(status=204), "changed", {"notice": notice})
