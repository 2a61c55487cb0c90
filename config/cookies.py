"""Logins from release 1.0, whose cookie had one name in every installation.

That cookie is read and never changed, since it may be another installation's on the same host.
"""

from collections.abc import Callable
from typing import Any

from channels.auth import AuthMiddleware
from channels.sessions import CookieMiddleware, SessionMiddleware
from django.conf import settings
from django.http import HttpRequest, HttpResponse

OLD_NAME = "fivefold_session"


def _adopt(cookies: dict[str, str]) -> bool:
    is_old = OLD_NAME in cookies and settings.SESSION_COOKIE_NAME not in cookies
    if is_old:
        cookies[settings.SESSION_COOKIE_NAME] = cookies[OLD_NAME]
    return is_old


class OldLoginMiddleware:
    """Goes before Django's session middleware, and gives an old login the new cookie."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        is_old, response = _adopt(request.COOKIES), self.get_response(request)
        name = settings.SESSION_COOKIE_NAME
        if (
            is_old
            and name not in response.cookies
            and request.session.accessed
            and request.session.session_key
        ):
            response.set_cookie(
                name,
                request.session.session_key,
                max_age=settings.SESSION_COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response


def socket_logins(inner: Any) -> Any:
    sessions = SessionMiddleware(AuthMiddleware(inner))

    async def adopting(scope: dict, receive: Callable, send: Callable) -> None:
        _adopt(scope["cookies"])
        await sessions(scope, receive, send)

    return CookieMiddleware(adopting)
