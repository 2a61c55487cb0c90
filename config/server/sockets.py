"""How `serve` writes to a websocket."""

import asyncio
import socket
import struct
from contextlib import suppress

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

# How long a socket may have more to send than the operating system will take.
_BEHIND_SECONDS = 2


class ImpatientSocket(WebSocketsSansIOProtocol):
    """A socket whose sends never wait, and which is cut off if it stays behind.

    With a peer that reads nothing, uvicorn's own would hold up the hub at a send. Closing would not
    free it, since that too waits until all is sent. A page that is cut off fetches what it missed.
    """

    deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # Even one unsent byte would keep a closed socket open, so it starts the clock.
        self.transport.set_write_buffer_limits(0)

    def pause_writing(self) -> None:
        self.deadline = self.loop.call_later(_BEHIND_SECONDS, self.cut_off)

    def resume_writing(self) -> None:
        if self.deadline:
            self.deadline.cancel()

    def cut_off(self) -> None:
        # With no lingering, the operating system drops its share of the backlog too.
        with suppress(OSError):
            self.transport.get_extra_info("socket").setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
            )
        self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self.resume_writing()
        super().connection_lost(exc)
