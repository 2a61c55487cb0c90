"""A backup for each day on which a SQLite installation changes, kept up to date through that day.

Its name holds its date and a digest of what was in the database, so the folder alone says whether
another is due.
"""

import hashlib
import logging
import os
import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone
from filelock import Timeout

from characters.models import ApiToken, Campaign, Membership, User
from config.backups.files import write_backup
from config.backups.workspace import backup_lock, backups_folder, clear_unfinished

# The promise is half an hour. The rest is for the wait between looks, and for making the backup.
REFRESH_AFTER = timedelta(minutes=20)
# A failed try may have copied the whole database first, so the next does not follow at once.
RETRY_SECONDS = 5 * 60
_NAMES = f"daily-{'[0-9]' * 8}-{'[0-9a-f]' * 12}.zip"

logger = logging.getLogger(__name__)


@dataclass(frozen=True, order=True)
class Daily:
    day: date
    taken: datetime
    path: Path
    size: int


@dataclass
class Failure:
    """Why the last try failed. It stays in memory, since the usual cause is a full disk."""

    cause: str = ""
    retry_at: float = 0


failure = Failure()


def daily_backups() -> list[Daily]:
    """Each day's newest, oldest day first. A day has two while one is replacing the other."""
    return list({backup.day: backup for backup in _on_disk()}.values())


def _on_disk() -> list[Daily]:
    found = []
    for path in backups_folder().glob(_NAMES):
        # It may have been replaced since it was listed, or have digits that are no date.
        with suppress(FileNotFoundError, ValueError):
            day, file = date.fromisoformat(path.name.split("-")[1]), path.stat()
            found.append(Daily(day, datetime.fromtimestamp(file.st_mtime, UTC), path, file.st_size))
    return sorted(found)


def back_up_daily() -> None:
    if time.monotonic() >= failure.retry_at:
        _back_up(at_stop=False)


def back_up_at_stop() -> None:
    _back_up(at_stop=True)


def _back_up(*, at_stop: bool) -> None:
    if connection.vendor != "sqlite":
        return
    try:
        # If another backup is being made, the next look will do. A stop has no next look.
        with backup_lock().acquire(blocking=at_stop):
            clear_unfinished()
            now = timezone.now()
            if settings.BACKUP_DAYS and (target := _due(now, at_stop)):
                _take(target, now)
    except Timeout:
        pass
    except (OSError, sqlite3.Error, DatabaseError, CommandError) as error:
        failure.cause, failure.retry_at = str(error), time.monotonic() + RETRY_SECONDS
        logger.error("The daily backup failed: %s", error)
    else:
        failure.cause = ""


def _due(now: datetime, at_stop: bool) -> Path | None:
    backups = daily_backups()
    todays = next((backup for backup in backups if backup.day == now.date()), None)
    # Its age is negative if the clock has been put back.
    if todays and not at_stop and abs(now - todays.taken) < REFRESH_AFTER:
        return None
    if not User.objects.exists():
        return None
    ending = f"-{_digest()}.zip"
    if backups and (todays or backups[-1]).path.name.endswith(ending):
        return None
    return backups_folder() / f"daily-{now:%Y%m%d}{ending}"


def _digest() -> str:
    """Any move in a campaign raises its revision, so its own row stands for all that is played."""
    digest = hashlib.sha256()
    for model in (User, Campaign, Membership, ApiToken):
        for row in model._base_manager.order_by("pk").values_list().iterator():
            digest.update(repr(row).encode())
    return digest.hexdigest()[:12]


def _take(target: Path, now: datetime) -> None:
    backups_folder().mkdir(exist_ok=True)
    write_backup(target)
    # It holds what was there when it was begun. Some disks let no time be set.
    with suppress(OSError):
        os.utime(target, (now.timestamp(), now.timestamp()))
    # The new one stays even if a clock that was once wrong has dated others after it.
    others = [backup.path for backup in reversed(daily_backups()) if backup.day != now.date()]
    kept = {target, *others[: settings.BACKUP_DAYS - 1]}
    for backup in _on_disk():
        if backup.path not in kept:
            # Windows refuses while it is being downloaded. It then goes with the next backup.
            with suppress(PermissionError):
                backup.path.unlink()
