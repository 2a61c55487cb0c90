"""Reads each request whole before Django sees it, and refuses one that is too large.

A phone that stalls in mid-request would otherwise hold one of the few worker threads.
"""

from collections.abc import Awaitable, Callable
from http import HTTPStatus
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings
from django.core.handlers.asgi import ASGIRequest

from characters.responses.failures import failure
from config.heavy import HeavyRoutes

CHUNK_BYTES = 64 * 1024
Application = Callable[..., Awaitable[None]]


class BodyLimit:
    def __init__(self, application: Application) -> None:
        self.application = application
        self.heavy_routes = HeavyRoutes()

    async def __call__(self, scope: dict, receive: Callable, send: Callable) -> None:
        mark = self.heavy_routes.mark_for(scope)
        limit = (mark and mark.most_bytes) or settings.REQUEST_BYTES
        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
            return await refuse(scope, send, limit)

        with SpooledTemporaryFile(settings.REQUEST_BYTES) as body:
            more = True
            while more:
                message = await receive()
                if message["type"] == "http.disconnect":
                    return None
                body.write(message.get("body", b""))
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
