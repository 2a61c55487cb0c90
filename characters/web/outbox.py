"""The server's end of static/js/outbox.js, which sends a change until it has been answered."""

from django.http import HttpRequest, HttpResponse, QueryDict


class Notice(HttpResponse):
    """The reply to a change: a line for the page to show, or no content.

    It is kept, so that a repeat of the change is told the same.
    """

    def __init__(self, html: str) -> None:
        super().__init__(html, status=200 if html else 204)


def change_key(request: HttpRequest) -> str:
    """What names a change however often it is sent. Other requests have none."""
    return _sent_with(request, "Idempotency-Key") if page_user(request) else ""


def page_user(request: HttpRequest) -> str:
    """The `browser_id` of the user for whom the sending page was made."""
    return _sent_with(request, "Fivefold-User")


def _sent_with(request: HttpRequest, name: str) -> str:
    # A page that is closing sends a beacon, which cannot have headers.
    return request.headers.get(name) or request.GET.get(name, "")


def earlier_save(data: QueryDict) -> QueryDict | None:
    """The fields of a save that went through while the same form was still open.

    A form says what it was opened with, so that it overwrites nobody's edit. When it is saved
    twice, the second save starts from the first one, which is its user's own.
    """
    earlier = QueryDict(data.get("earlier", ""))
    opened = [name for name in data if name.startswith("opened")]
    is_the_same_form = all(earlier.get(name) == data[name] for name in opened)
    return earlier if earlier and is_the_same_form else None
