"""Reads each request whole before Django sees it, and refuses one that is too large.

A phone that stalls in mid-request would otherwise hold one of the few worker threads.
"""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest

from characters.web.failures import failure
from config.errors import DATABASE_DOWN
from config.server.heavy import HeavyRoutes

CHUNK_BYTES = 64 * 1024
Application = Callable[..., Awaitable[None]]


@contextmanager
def spooled_file() -> Iterator[IO[bytes]]:
    """A temporary file that stays in memory while it is small, and so works on a full disk."""
    file = SpooledTemporaryFile(settings.REQUEST_BYTES)  # noqa: SIM115
    try:
        yield file
    finally:
        # Closing tries once more to write what did not fit.
        with suppress(OSError):
            file.close()


class BodyLimit:
    def __init__(self, application: Application) -> None:
        self.application = application
        self.heavy_routes = HeavyRoutes()

    async def __call__(self, scope: dict, receive: Callable, send: Callable) -> None:
        mark = self.heavy_routes.mark_for(scope)
        limit = (mark and mark.most_bytes) or settings.REQUEST_BYTES
        sent = dict(scope["headers"])
        # A page sends a file as multipart. Decoding any other form takes many times its size.
        is_plain_form = b"x-www-form-urlencoded" in sent.get(b"content-type", b"").lower()
        if is_plain_form and not scope["path"].startswith("/api/"):
            limit = settings.REQUEST_BYTES
        if int(sent.get(b"content-length", 0)) > limit:
            return await refuse(scope, send, limit)

        with spooled_file() as body:
            more = True
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                try:
                    body.write(message.get("body", b""))
                    body.flush()
                except OSError:
                    status = HTTPStatus.SERVICE_UNAVAILABLE
                    return await say_no(scope, send, status, DATABASE_DOWN, {})
                more = message.get("more_body", False)
                if body.tell() > limit:
                    return await refuse(scope, send, limit)
            size = body.tell()
            body.seek(0)

            async def replay() -> dict[str, Any]:
                chunk = body.read(CHUNK_BYTES)
                return {"type": "http.request", "body": chunk, "more_body": body.tell() < size}

            # Django reads no body without a length, which a chunked request does not give.
            headers = [pair for pair in scope["headers"] if pair[0] != b"content-length"]
            headers.append((b"content-length", b"%d" % size))
            # With the body read, `receive` can only bring word that the client has gone.
            return await self.application(
                scope | {"headers": headers, "hang_up": receive}, replay, send
            )


async def refuse(scope: dict, send: Callable, limit: int) -> None:
    message = f"That is too large: the limit here is {limit // 2**20} MB."
    await say_no(scope, send, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message, {})


async def say_no(
    scope: dict, send: Callable, status: int, message: str, more: dict[str, str]
) -> None:
    reply = failure(ASGIRequest(scope, BytesIO()), status, message)
    headers = [(name.encode(), value.encode()) for name, value in [*reply.items(), *more.items()]]
    await send({"type": "http.response.start", "status": reply.status_code, "headers": headers})
    await send({"type": "http.response.body", "body": reply.content})
