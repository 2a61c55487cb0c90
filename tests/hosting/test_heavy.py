"""Heavy work takes turns in its own lane, and stops for a reader who has gone."""

import asyncio
import sqlite3
import threading
from contextlib import closing, suppress
from shutil import copy
from signal import SIGTERM

import pytest

from characters.web import pacing
from config.server import lanes
from config.server.limits import BodyLimit
from tests.servers import Visitor

CSV = "/campaigns/1/log.csv"


class Django:
    """Answers a download with so many chunks, and anything else with one."""

    def __init__(self, chunks):
        self.chunks, self.made, self.ended = chunks, 0, threading.Semaphore(0)

    def __call__(self, environ, start_response):
        start_response("200 OK", [])
        return self.download() if environ["PATH_INFO"] == CSV else [b"ok"]

    def download(self):
        try:
            for chunk in self.chunks():
                self.made += 1
                yield chunk
        finally:
            self.ended.release()

    async def ends(self):
        assert await asyncio.to_thread(self.ended.acquire, timeout=20)


class Client:
    def __init__(self, application, path, reads=True):
        self.heard, self.inbox, self.reading = [], asyncio.Queue(), asyncio.Event()
        self.inbox.put_nowait({"type": "http.request"})
        self.started = asyncio.Event()
        if reads:
            self.reading.set()
        scope = {"type": "http", "method": "GET", "path": path, "headers": []}
        scope |= {"query_string": b"", "http_version": "1.1"}
        self.done = asyncio.create_task(application(scope, self.inbox.get, self.hear))

    async def hear(self, message):
        self.started.set()
        await self.reading.wait()
        self.heard.append(message)

    async def reply(self):
        self.reading.set()
        await asyncio.wait_for(self.done, 20)
        start, *body = self.heard
        is_whole = not body[-1].get("more_body") if body else False
        return start["status"], b"".join(part.get("body", b"") for part in body), is_whole


def test_stalled_readers_hold_no_thread_and_one_too_many_is_told_to_wait():
    async def run():
        django = Django(lambda: [b"x" * 1000] * 200)
        application = BodyLimit(lanes.Lanes(django))
        stalled = [Client(application, CSV, reads=False) for _ in range(lanes.MOST_HEAVY)]
        for _ in stalled:
            await django.ends()
        assert await Client(application, "/healthz").reply() == (200, b"ok", True)
        status, page, _ = await Client(application, CSV).reply()
        assert (status, b"Try again in a minute" in page) == (503, True)
        assert {await one.reply() for one in stalled} == {(200, b"x" * 200_000, True)}
        assert (await Client(application, CSV).reply())[0] == 200

    asyncio.run(run())


@pytest.mark.parametrize("how", ["hangs up", "stalls for good"])
def test_work_stops_for_a_reader_who_has_gone(monkeypatch, how):
    async def run():
        django = Django(lambda: (b"x" for _ in range(10**6)))
        client = Client(BodyLimit(lanes.Lanes(django)), CSV)
        await client.started.wait()
        if how == "hangs up":
            client.inbox.put_nowait({"type": "http.disconnect"})
        else:
            client.reading.clear()
        await django.ends()
        assert (django.made < 10**6, (await client.reply())[2]) == (True, False)

    monkeypatch.setattr(lanes, "STALL_SECONDS", 0.1 if how == "stalls for good" else 60)
    asyncio.run(run())


def test_a_download_that_breaks_off_is_not_sent_as_whole():
    async def run():
        client = Client(
            BodyLimit(lanes.Lanes(Django(lambda: (b"x" * (1 // n) for n in (1, 0))))), CSV
        )
        with suppress(ZeroDivisionError):
            await client.done
        assert all(message.get("more_body") for message in client.heard[1:])
        assert isinstance(client.done.exception(), ZeroDivisionError)

    asyncio.run(run())


def test_long_work_waits_for_a_quick_request(monkeypatch):
    monkeypatch.setattr(pacing, "LONGEST_WAIT_SECONDS", 60)
    step = threading.Thread(target=pacing.give_way)
    with pacing.quick_request():
        step.start()
        step.join(0.05)
        assert step.is_alive()
    step.join(20)
    assert not step.is_alive()


def test_after_sigterm_the_database_file_alone_has_every_roll(sqlite_server, tmp_path):
    gm = Visitor(sqlite_server.url).sign_up()
    wren = gm.paste(gm.new_campaign())
    for _ in range(20):
        gm.roll(wren)
    sqlite_server.stop(SIGTERM)
    alone = copy(tmp_path / "data/fivefold.sqlite3", tmp_path / "alone.sqlite3")
    with closing(sqlite3.connect(alone)) as database:
        assert database.execute("SELECT count(*) FROM rolls_roll").fetchone() == (20,)
