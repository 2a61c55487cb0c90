"""HTTPS behind a proxy, and what to say when the proxy and the settings do not agree."""

import logging
from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from characters.web.failures import failure

# A browser sends this back only over HTTPS, so getting it over "HTTP" shows a redirect loop.
_REDIRECTED = "fivefold_redirected"

logger = logging.getLogger(__name__)


class HttpsMiddleware:
    """Goes before Django's security middleware, whose redirect browsers would keep for good."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not settings.SECURE_SSL_REDIRECT or request.is_secure() or request.path == "/healthz":
            return self.get_response(request)
        said = request.headers.get("X-Forwarded-Proto", "")
        is_ours = request.headers.get("Host") == settings.SECURE_SSL_HOST
        if said != "http" and (said or is_ours or _REDIRECTED in request.COOKIES):
            return failure(request, HTTPStatus.BAD_REQUEST, unseen_https(request))
        response = HttpResponseRedirect(settings.PUBLIC_URL + request.get_full_path())
        response["Cache-Control"] = "no-store"
        response.set_cookie(_REDIRECTED, "1", max_age=3, secure=True, httponly=True)
        return response


def unseen_https(request: HttpRequest) -> str:
    """Why a request that the browser sent by HTTPS looks like plain HTTP here. It is logged too."""
    message = (
        "This server is behind an HTTPS proxy that sends no X-Forwarded-Proto header. "
        "Its host can add that header, and set FIVEFOLD_PUBLIC_URL."
    )
    if "X-Forwarded-Proto" in request.headers:
        message = (
            f"This server does not trust its proxy, at {request.META['REMOTE_ADDR']}. "
            "Its host can add that address to FIVEFOLD_TRUSTED_PROXIES."
        )
    logger.warning(message)
    return message
