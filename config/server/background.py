"""The work that `serve` does between requests, so that a host needs no cron job or broker."""

import asyncio
import logging
from collections.abc import Callable
from threading import Event, Thread

from django.db import Error as DatabaseError
from django.db import close_old_connections

from characters.errors import Busy
from characters.web.pacing import stopping
from config.backups.daily import back_up_at_stop, back_up_daily
from config.once import forget_unfinished
from config.server.checkpoints import checkpoint
from config.server.housekeeping import tidy_up
from config.server.live import hub
from rolls.discord.delivery import deliver_due

# Each chore, and the seconds between its runs. Three threads deliver to Discord, so that one slow
# webhook does not hold up every other campaign's.
CHORES: list[tuple[Callable[[], None], float]] = [
    (tidy_up, 300),
    (back_up_daily, 60),
    (checkpoint, 1),
    *[(deliver_due, 1)] * 3,
]

logger = logging.getLogger(__name__)


async def lifespan(scope: dict, receive: Callable, send: Callable) -> None:
    await receive()
    await asyncio.to_thread(_attempt, forget_unfinished)
    for chore, seconds in CHORES:
        # A chore picks up where it left off, so its thread need not delay a shutdown.
        Thread(target=repeat, args=(chore, seconds, stopping), daemon=True).start()
    announcing = asyncio.create_task(hub.run())
    await send({"type": "lifespan.startup.complete"})

    await receive()
    stopping.set()
    announcing.cancel()
    # A copy of the database file alone then holds every roll.
    await asyncio.to_thread(_attempt, checkpoint)
    await asyncio.to_thread(_attempt, back_up_at_stop)
    await send({"type": "lifespan.shutdown.complete"})


def repeat(chore: Callable[[], None], seconds: float, stopping: Event) -> None:
    while not stopping.is_set():
        _attempt(chore)
        stopping.wait(seconds)


def _attempt(chore: Callable[[], None]) -> None:
    try:
        close_old_connections()
        chore()
    except Busy:
        pass
    except DatabaseError as error:
        logger.warning("%s waits for the database: %s", chore.__name__, error)
    except Exception:
        logger.exception("%s failed, and will run again", chore.__name__)
