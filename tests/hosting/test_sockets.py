"""No socket waits on another, and none outlives its login."""

import asyncio
import errno
import json
import socket
from unittest.mock import AsyncMock, Mock

import pytest

from rolls.hosting import live
from rolls.pages.news import News
from tests.servers import Server, Visitor, eventually

MOST_ROLLS = 3000


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("sockets")) as running:
        yield running


class Game:
    def __init__(self, server):
        self.gm = Visitor(server.url).sign_up()
        self.campaign = self.gm.new_campaign()
        self.wren = self.gm.paste(self.campaign)
        # The first roll starts a game session, and so is not pushed.
        self.roll()

    def roll(self):
        self.gm.roll(self.wren)

    def seat(self, visitor):
        visitor.api("POST", f"/invites/{self.campaign['invite_code']}/accept")
        return visitor


def hear(websocket):
    return json.loads(websocket.recv(20))


def next_card(websocket):
    """Passes over greetings and heartbeats."""
    return eventually(lambda: hear(websocket).get("cards"))


def never_reading(server, visitor, campaign):
    raw = socket.socket()
    # Small segments and a small window keep the buffers at both ends small, as on a real network.
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    raw.settimeout(20)
    raw.connect(("127.0.0.1", server.port))
    raw.sendall(
        f"GET /campaigns/{campaign['id']}/live/ HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
        f"Origin: {server.url}\r\nCookie: {visitor.cookie}\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n".encode()
    )
    assert raw.recv(12) == b"HTTP/1.1 101"
    return raw


def test_a_socket_that_reads_nothing_holds_up_no_other_and_is_dropped(served):
    game = Game(served)
    guest = Visitor(served.url).join(game.campaign)
    with never_reading(served, guest, game.campaign) as raw, guest.watch(game.campaign) as reading:
        hear(reading)
        for _ in range(MOST_ROLLS):
            game.roll()
            assert next_card(reading)
            if error := raw.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR):
                break
        assert error == errno.ECONNRESET
        game.roll()
        assert next_card(reading)
    assert "Traceback" not in served.log.read_text()


def test_the_hub_logs_a_fault_and_goes_on(monkeypatch, caplog):
    def read_news(known):
        """Fails whenever there is a card to render."""
        return {7: News(1 / 0 if known[7] else next(revisions), {"code": "news"})}

    async def listen():
        hub, heard = live.Hub(), asyncio.Queue()
        send = AsyncMock(side_effect=heard.put_nowait)
        hub.join(Mock(campaign_id=7, user_id="code", login=None, send=send))
        running = asyncio.create_task(hub.run())
        try:
            return [await asyncio.wait_for(heard.get(), 20) for _ in "12"]
        finally:
            running.cancel()

    revisions = iter(range(1, 99))
    monkeypatch.setattr(live, "read_news", read_news)
    monkeypatch.setattr(live, "database_sync_to_async", lambda read: AsyncMock(side_effect=read))
    monkeypatch.setattr(live, "PAUSE_SECONDS", 0)
    assert asyncio.run(listen()) == ["news", "news"]
    assert "ZeroDivisionError" in caplog.text
