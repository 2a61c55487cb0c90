"""No socket waits on another, and none outlives its login."""

import asyncio
import errno
import json
import socket
from unittest.mock import AsyncMock, Mock

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.test import Client
from websockets.exceptions import ConnectionClosed, InvalidStatus

from config.server import live
from rolls.pages.news import News
from tests.servers import PASSWORD, QuickServer, Visitor, eventually

MOST_ROLLS = 3000


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with QuickServer(tmp_path_factory.mktemp("sockets")) as running:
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


def close_code(websocket):
    """Fails if a card comes first."""
    with pytest.raises(ConnectionClosed) as closed:
        assert not next_card(websocket)
    return closed.value.rcvd.code


def second_device(server, username):
    device = Visitor(server.url)
    device.post("/sign-in/", username=username, password=PASSWORD)
    return device


def test_signing_out_closes_that_device_s_sockets_and_no_others(served):
    game = Game(served)
    phone, laptop = game.seat(Visitor(served.url).sign_up("ada")), second_device(served, "ada")
    with phone.watch(game.campaign) as out, laptop.watch(game.campaign) as still_in:
        hear(out), hear(still_in)
        phone.post("/sign-out/")
        game.roll()
        assert close_code(out) == 4401
        assert next_card(still_in)


def test_after_a_password_change_only_the_device_that_made_it_can_reconnect(served):
    game, new = Game(served), "a short walk south"
    phone, laptop = game.seat(Visitor(served.url).sign_up("bea")), second_device(served, "bea")
    with phone.watch(game.campaign) as here, laptop.watch(game.campaign) as elsewhere:
        hear(here), hear(elsewhere)
        phone.post(
            "/account/password/", old_password=PASSWORD, new_password1=new, new_password2=new
        )
        game.roll()
        assert (close_code(here), close_code(elsewhere)) == (4401, 4401)
    with pytest.raises(InvalidStatus, match="403"), laptop.watch(game.campaign):
        pass
    with phone.watch(game.campaign) as again:
        hear(again)
        game.roll()
        assert next_card(again)


@pytest.mark.parametrize(
    ("ending", "code"),
    [
        ("Session.objects.filter(pk=key).update(expire_date=timezone.now())", 4401),
        ("user.update(is_active=False)", 4401),
        ("user.update(password='another')", 4401),
        ("user.delete()", 4403),
    ],
)
def test_a_login_that_another_process_ends_gets_no_card(served, ending, code):
    game = Game(served)
    guest = Visitor(served.url).join(game.campaign)
    [key] = [value for name, value in guest.http.cookies.items() if "session" in name]
    script = (
        f"from django.utils import timezone\nkey = {key!r}\n"
        "user = User.objects.filter(pk=Session.objects.get(pk=key).get_decoded()['_auth_user_id'])"
    )
    with guest.watch(game.campaign) as websocket:
        hear(websocket)
        served.manage("shell", "-c", f"{script}\n{ending}").check_returncode()
        game.roll()
        assert close_code(websocket) == code


def test_a_deleted_campaigns_sockets_are_shut_until_it_is_back(served):
    game = Game(served)
    path = f"/campaigns/{game.campaign['id']}"
    with game.gm.watch(game.campaign) as websocket:
        hear(websocket)
        game.gm.call("DELETE", path).raise_for_status()
        assert close_code(websocket) == 4403
    with pytest.raises(InvalidStatus):
        game.gm.watch(game.campaign)
    game.gm.api("POST", f"{path}/restore")
    with game.gm.watch(game.campaign) as websocket:
        assert "revision" in hear(websocket)


def test_a_heartbeat_checks_every_login_in_two_queries_and_a_quiet_round_none(
    table, monkeypatch, django_assert_num_queries
):
    def watch(person):
        client = Client()
        client.force_login(person.user, "django.contrib.auth.backends.ModelBackend")
        login = live._Login(client.session.session_key, person.user.pk, person.user.password)
        viewer = AsyncMock(campaign_id=table.campaign.pk, user_id=person.user.pk, login=login)
        hub.join(viewer)
        return client, viewer

    monkeypatch.setattr(live, "database_sync_to_async", sync_to_async)
    hub = live.Hub()
    announce = async_to_sync(hub.announce)
    (leaver, out), *others = map(watch, [table.gm, table.player, table.other] * 3)
    announce(to_everyone=False)
    leaver.logout()
    # One query is for the revisions.
    with django_assert_num_queries(1):
        announce(to_everyone=False)
    with django_assert_num_queries(3):
        announce(to_everyone=True)
    out.close.assert_awaited_once_with(4401)
    assert out.send.await_count == 1
    assert {(viewer.send.await_count, viewer.close.called) for _, viewer in others} == {(2, False)}
