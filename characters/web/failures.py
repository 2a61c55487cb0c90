"""The one place where a failure becomes a response."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

# The header by which a script tells Fivefold's own replies from those of a proxy.
OURS = ("Fivefold", "1")
TITLES = {
    403: "That is not yours to do",
    404: "Nothing here",
    410: "This link has expired",
    429: "Slow down a little",
    500: "The server fumbled",
    503: "The server needs a moment",
}


def failure(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """The message in the shape that the caller can show: JSON, one line for a script, or a page."""
    if request.path.startswith("/api/"):
        headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else None
        return JsonResponse({"detail": message}, status=status, headers=headers)
    if "HX-Request" in request.headers:
        return HttpResponse(message, "text/plain; charset=utf-8", status, headers=dict([OURS]))
    # The page is rendered without the request, whose user needs a database that may be down.
    context = {"title": TITLES.get(status, "That did not work"), "message": message}
    return HttpResponse(render_to_string("error.html", context), status=status)
