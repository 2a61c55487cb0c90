from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django_htmx.http import trigger_client_event


def changed(notice: str = "") -> HttpResponse:
    """Tell a live page that its move went through, so that it fetches what is new."""
    # Aimed at the body, since an update may already have replaced the button that was tapped.
    details = {"target": "body", "notice": notice}
    return trigger_client_event(HttpResponse(status=204), "changed", details)


def attachment(name: str, extension: str) -> dict[str, str]:
    filename = f"{slugify(name, allow_unicode=True) or 'fivefold'}.{extension}"
    return {"Content-Disposition": content_disposition_header(True, filename) or ""}
