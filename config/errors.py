"""What Django's own error handlers say."""

import errno
import sys
from collections.abc import Callable
from http import HTTPStatus

from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from characters.web.failures import failure
from config.proxies import unseen_https

SIGNED_OUT = "You are signed out, so that did not go through. Sign in and try again."
UNKNOWN_ADDRESS = "This server does not know that address. Its host can set FIVEFOLD_PUBLIC_URL."
DATABASE_DOWN = (
    "The server could not reach its database, or its disk is full. "
    "Check the log to see whether that went through, and try again shortly."
)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The server could not read that request."
    if isinstance(exception, DisallowedHost):
        message = UNKNOWN_ADDRESS
    return failure(request, HTTPStatus.BAD_REQUEST, message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, HTTPStatus.FORBIDDEN, str(exception) or "You may not do that.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "This does not exist, or it belongs to a campaign that you are not in."
    return failure(request, HTTPStatus.NOT_FOUND, message)


def wrong_method(request: HttpRequest, allowed: str) -> HttpResponse:
    message = f"This address takes only {allowed} requests."
    response = failure(request, HTTPStatus.METHOD_NOT_ALLOWED, message)
    response["Allow"] = allowed
    return response


def is_out_of_service(error: BaseException | None) -> bool:
    """Whether a database that is down, or a disk that is full, is behind this error."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return True
    is_database = isinstance(error, OperationalError | InterfaceError)
    return is_database or (error is not None and is_out_of_service(error.__context__))


def out_of_service(request: HttpRequest) -> HttpResponse:
    return failure(request, HTTPStatus.SERVICE_UNAVAILABLE, DATABASE_DOWN)


def server_error(request: HttpRequest) -> HttpResponse:
    if is_out_of_service(sys.exception()):
        return out_of_service(request)
    message = "Something broke on the server. Check whether that went through, and try again."
    return failure(request, HTTPStatus.INTERNAL_SERVER_ERROR, message)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    if "HX-Request" in request.headers and not request.user.is_authenticated:
        return failure(request, HTTPStatus.UNAUTHORIZED, SIGNED_OUT)
    if reason.startswith("Origin checking failed"):
        if request.headers["Origin"].startswith("https:") and not request.is_secure():
            return failure(request, HTTPStatus.FORBIDDEN, unseen_https(request))
        return failure(request, HTTPStatus.FORBIDDEN, f"Nothing was saved. {UNKNOWN_ADDRESS}")
    message = "That page was out of date, so nothing was saved. Reload it and try again."
    return failure(request, HTTPStatus.FORBIDDEN, message)


def locked_out(request: HttpRequest, response: object, credentials: object) -> HttpResponse:
    message = "Too many wrong passwords for that username. Try again in ten minutes."
    return failure(request, HTTPStatus.TOO_MANY_REQUESTS, message)


def refusing_while_down(sockets: Callable) -> Callable:
    """Answers a socket's handshake with a 503 while the database is down. Its page tries again."""

    async def application(scope: dict, receive: Callable, send: Callable) -> None:
        try:
            await sockets(scope, receive, send)
        except Exception as error:
            if not is_out_of_service(error):
                raise
            status = HTTPStatus.SERVICE_UNAVAILABLE
            await send({"type": "websocket.http.response.start", "status": status, "headers": []})
            await send({"type": "websocket.http.response.body", "body": b""})

    return application
