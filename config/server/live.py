"""The sockets of open pages, and the loop that sends them their campaign's news."""

import asyncio
import logging
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import Error as DatabaseError
from django.dispatch import receiver
from django.http.request import split_domain_port, validate_host
from django.utils import timezone

from characters.models import Campaign, Membership, User
from characters.text import one_line
from characters.writes import campaign_changed
from rolls.pages.news import News, ping, read_news

POLL_SECONDS = 0.1
# A page that hears nothing for much longer than this knows that its connection has died.
HEARTBEAT_SECONDS = 10
PAUSE_SECONDS = 1
NOT_A_MEMBER = 4403
_SIGNED_OUT = 4401

logger = logging.getLogger(__name__)


class _Login(NamedTuple):
    """A login as it was when its socket opened."""

    session_key: str
    user_id: int
    # As stored. Django's session hash is made from this, and so holds until it changes.
    password: str


class TableConsumer(AsyncJsonWebsocketConsumer):
    campaign_id = 0
    # A display has none.
    login: _Login | None = None

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        self.campaign_id = route.get("campaign_id", 0)
        # The key of this socket's messages. A display is no user, and has its code for one.
        self.user_id = route.get("code") or self.scope["user"].pk
        admitted = self.is_display if "code" in route else self.is_member
        if not (from_our_page(self.scope) and self.user_id and await admitted()):
            await self.close()
            return
        if "code" not in route:
            user = self.scope["user"]
            self.login = _Login(self.scope["session"].session_key, user.pk, user.password)
        await self.accept()
        hub.join(self)

    @database_sync_to_async
    def is_member(self) -> bool:
        seats = Membership.objects.undeleted()
        return seats.filter(campaign=self.campaign_id, user=self.user_id).exists()

    @database_sync_to_async
    def is_display(self) -> bool:
        campaign = Campaign.objects.undeleted().filter(display_code=one_line(self.user_id)).first()
        self.campaign_id = campaign.pk if campaign else 0
        return campaign is not None

    async def receive(self, *args: Any, **kwargs: Any) -> None:
        """Ignore what arrives, since pages only listen."""

    async def disconnect(self, code: int) -> None:
        hub.leave(self)


def from_our_page(scope: Any) -> bool:
    """Whether one of our own pages opened this socket.

    A browser sends our cookies with a socket that any site opens, even one on another port.
    """
    headers = {name: value.decode("latin-1").lower() for name, value in scope["headers"]}
    host, origin = headers.get(b"host", ""), headers.get(b"origin", "")
    ours = {f"http://{host}", f"https://{host}", settings.PUBLIC_URL} - {""}
    return validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS) and origin in ours


class Hub:
    """All the sockets of one process.

    A write in this process wakes it at once, and a poll finds the writes of other processes.
    It sends to one socket after another, which is safe since under `serve` a send never waits.
    """

    def __init__(self) -> None:
        self.viewers: dict[int, set[TableConsumer]] = defaultdict(set)
        self.revisions: dict[int, int] = {}
        self.joined: set[TableConsumer] = set()
        self.loop: asyncio.AbstractEventLoop | None = None
        self.woken = asyncio.Event()

    def join(self, viewer: TableConsumer) -> None:
        self.viewers[viewer.campaign_id].add(viewer)
        self.joined.add(viewer)
        self.woken.set()

    def leave(self, viewer: TableConsumer) -> None:
        self.joined.discard(viewer)
        self.viewers[viewer.campaign_id].discard(viewer)
        if not self.viewers[viewer.campaign_id]:
            del self.viewers[viewer.campaign_id]
            self.revisions.pop(viewer.campaign_id, None)

    def wake(self, campaign_id: int) -> None:
        if self.loop and campaign_id in self.viewers:
            self.loop.call_soon_threadsafe(self.woken.set)

    async def run(self) -> None:
        self.loop = asyncio.get_running_loop()
        next_beat = 0.0
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self.woken.wait()
            self.woken.clear()
            if beat := self.loop.time() >= next_beat:
                next_beat = self.loop.time() + HEARTBEAT_SECONDS
            try:
                await self.announce(to_everyone=beat)
            except DatabaseError as error:
                logger.warning("Live updates wait for the database: %s", error)
                await asyncio.sleep(PAUSE_SECONDS)
            except Exception:
                logger.exception("Live updates failed, and will go on")
                # With no revisions known, the next round renders no card and has every page fetch.
                self.revisions.clear()
                await asyncio.sleep(PAUSE_SECONDS)

    async def announce(self, *, to_everyone: bool) -> None:
        if not self.viewers:
            return
        # Whoever joins while the database is being read waits for the next round.
        watching = {campaign_id: set(viewers) for campaign_id, viewers in self.viewers.items()}
        known = {campaign_id: self.revisions.get(campaign_id) for campaign_id in watching}
        due = set().union(*watching.values()) if to_everyone else set(self.joined)
        moved, ended = await database_sync_to_async(_read_round)(known, watching, due)
        for campaign_id, viewers in watching.items():
            if news := moved.get(campaign_id):
                self.revisions[campaign_id] = news.revision
            for viewer in viewers if news else viewers & due:
                message = (
                    news.messages.get(viewer.user_id) if news else ping(known[campaign_id] or 0)
                )
                await self._tell(viewer, message, is_signed_out=viewer.login in ended)

    async def _tell(self, viewer: TableConsumer, message: str | None, is_signed_out: bool) -> None:
        """Send a message, or hang up on someone who is signed out, or no member and so has none."""
        self.joined.discard(viewer)
        # A viewer that has just hung up must not keep the news from the rest.
        with suppress(RuntimeError, OSError):
            if message and not is_signed_out:
                await viewer.send(message)
            else:
                self.leave(viewer)
                await viewer.close(_SIGNED_OUT if message else NOT_A_MEMBER)


def _read_round(
    known: dict[int, int | None], watching: dict[int, set[TableConsumer]], due: set[TableConsumer]
) -> tuple[dict[int, News], set[_Login]]:
    """The news, and the ended logins among those who would hear it or are due a ping.

    The logins are read last, so that none hears of a roll made after it ended.
    """
    moved = read_news(known)
    hearing = due.union(*(watching[campaign_id] for campaign_id in moved))
    return moved, _ended({viewer.login for viewer in hearing if viewer.login})


def _ended(logins: set[_Login]) -> set[_Login]:
    """Those that Django would no longer accept, in two queries for any number."""
    if not logins:
        return set()
    sessions = Session.objects.filter(
        pk__in={login.session_key for login in logins}, expire_date__gt=timezone.now()
    )
    users = User.objects.filter(pk__in={login.user_id for login in logins}, is_active=True)
    keys = set(sessions.values_list("pk", flat=True))
    passwords = dict(users.values_list("pk", "password"))
    return {
        login
        for login in logins
        if login.session_key not in keys or passwords.get(login.user_id) != login.password
    }


hub = Hub()


@receiver(campaign_changed)
def wake_viewers(campaign_id: int, **kwargs: Any) -> None:
    hub.wake(campaign_id)
