"""The sockets of open pages, and the loop that sends them their campaign's news."""

import asyncio
import logging
from collections import defaultdict
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.db import Error as DatabaseError
from django.dispatch import receiver
from django.http.request import split_domain_port, validate_host

from characters.models import Campaign, Membership
from characters.text import one_line
from characters.writes import campaign_changed
from rolls.pages.news import ping, read_news

POLL_SECONDS = 0.1
# A page that hears nothing for much longer than this knows that its connection has died.
HEARTBEAT_SECONDS = 10
PAUSE_SECONDS = 1
NOT_A_MEMBER = 4403

logger = logging.getLogger(__name__)


class TableConsumer(AsyncJsonWebsocketConsumer):
    campaign_id = 0

    async def connect(self) -> None:
        route = self.scope["url_route"]["kwargs"]
        self.campaign_id = route.get("campaign_id", 0)
        # The key of this socket's messages. A display is no user, and has its code for one.
        self.user_id = route.get("code") or self.scope["user"].pk
        admitted = self.is_display if "code" in route else self.is_member
        if not (from_our_page(self.scope) and self.user_id and await admitted()):
            await self.close()
            return
        await self.accept()
        hub.join(self)

    @database_sync_to_async
    def is_member(self) -> bool:
        return Membership.objects.filter(campaign=self.campaign_id, user=self.user_id).exists()

    @database_sync_to_async
    def is_display(self) -> bool:
        campaign = Campaign.objects.filter(display_code=one_line(self.user_id)).first()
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
        moved = await database_sync_to_async(read_news)(known)
        for campaign_id, viewers in watching.items():
            if news := moved.get(campaign_id):
                self.revisions[campaign_id] = news.revision
                for viewer in viewers:
                    await self._tell(viewer, news.messages.get(viewer.user_id))
            else:
                for viewer in viewers if to_everyone else viewers & self.joined:
                    await self._tell(viewer, ping(known[campaign_id] or 0))

    async def _tell(self, viewer: TableConsumer, message: str | None) -> None:
        """Send a message or, to someone who is no longer a member and has none, hang up."""
        self.joined.discard(viewer)
        # A viewer that has just hung up must not keep the news from the rest.
        with suppress(RuntimeError, OSError):
            if message:
                await viewer.send(message)
            else:
                self.leave(viewer)
                await viewer.close(NOT_A_MEMBER)


hub = Hub()


@receiver(campaign_changed)
def wake_viewers(campaign_id: int, **kwargs: Any) -> None:
    hub.wake(campaign_id)
