"""Two lanes for HTTP, so that no download, import or delete can stall a table.

Each lane has its own threads, and neither ever waits for a slow reader. A heavy reply is written to
a temporary file as fast as it is made, and sent from there as fast as it is read.
"""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from http import HTTPStatus
from os import SEEK_END
from typing import IO, Any

from a2wsgi import WSGIMiddleware

from characters.web import pacing
from config.server.heavy import HeavyRoutes
from config.server.limits import CHUNK_BYTES, say_no, spooled_file

QUICK_THREADS = 4
HEAVY_THREADS = 2
# Counting those that wait for a thread, and those that are still being read.
MOST_HEAVY = 16
STALL_SECONDS = 120
BUSY = "The server is busy with other downloads and imports. Try again in a minute."


class Lanes:
    """Django's WSGI handler on a few threads keeps its connections, which its ASGI one cannot."""

    def __init__(self, django: Any) -> None:
        self.django, self.heavy_jobs = django, 0
        self.heavy_routes = HeavyRoutes()
        # With no limit on its queue, a thread hands its whole reply over and is free.
        self.quick: Any = WSGIMiddleware(self._quickly, QUICK_THREADS, send_queue_size=0)
        self.heavy: Any = WSGIMiddleware(self._until_gone, HEAVY_THREADS)

    async def __call__(self, scope: dict, receive: Callable, send: Callable) -> None:
        if not self.heavy_routes.mark_for(scope):
            await self.quick(scope, receive, send)
        elif self.heavy_jobs >= MOST_HEAVY:
            await say_no(scope, send, HTTPStatus.SERVICE_UNAVAILABLE, BUSY, {"Retry-After": "60"})
        else:
            self.heavy_jobs += 1
            try:
                with spooled_file() as file:
                    await self._run(scope, receive, _Spool(file), send)
            finally:
                self.heavy_jobs -= 1

    async def _run(self, scope: dict, receive: Callable, spool: "_Spool", send: Callable) -> None:
        gone = threading.Event()
        job = asyncio.create_task(self.heavy(scope | {"gone": gone}, receive, spool.take))
        job.add_done_callback(spool.finish)
        ends = [asyncio.create_task(end) for end in (spool.send_on(send), scope["hang_up"]())]
        try:
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        finally:
            gone.set()
            for end in ends:
                end.cancel()
            await job

    def _quickly(self, environ: Any, start_response: Any) -> Any:
        with pacing.quick_request():
            return self.django(environ, start_response)

    def _until_gone(self, environ: Any, start_response: Any) -> Iterator[bytes]:
        """A download stops when its reader goes. An import or delete that has begun is finished."""
        gone = environ["asgi.scope"]["gone"]
        if gone.is_set():
            return
        with closing(self.django(environ, start_response)) as chunks:
            for chunk in chunks:
                yield chunk
                if gone.is_set():
                    return
                pacing.give_way()


async def _send_in_time(send: Callable, message: dict) -> None:
    # Python 3.11's `wait_for` can swallow a cancellation, and so end a cut-off reply as whole.
    async with asyncio.timeout(STALL_SECONDS):
        await send(message)


class _Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self.file, self.grown = file, asyncio.Event()
        self.start: dict | None = None
        self.is_whole = self.is_finished = False

    async def take(self, message: dict) -> None:
        if message["type"] == "http.response.start":
            self.start = message
        else:
            self.file.seek(0, SEEK_END)
            self.file.write(message["body"])
            self.is_whole = not message.get("more_body")
        self.grown.set()

    def finish(self, job: object) -> None:
        self.is_finished = True
        self.grown.set()

    async def send_on(self, send: Callable) -> None:
        """A reply that broke off is left unended, so that the reader does not take it for whole."""
        sent = 0
        with suppress(TimeoutError):
            await self.grown.wait()
            if self.start:
                await send(self.start)
            while self.start:
                self.grown.clear()
                self.file.seek(sent)
                if chunk := self.file.read(CHUNK_BYTES):
                    sent += len(chunk)
                    message = {"type": "http.response.body", "body": chunk, "more_body": True}
                    await _send_in_time(send, message)
                elif self.is_whole:
                    await _send_in_time(send, {"type": "http.response.body"})
                    return
                elif self.is_finished:
                    return
                else:
                    await self.grown.wait()
