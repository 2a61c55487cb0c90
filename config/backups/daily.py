"""One backup a day of a SQLite installation that has changed, for a host who would never take one.

A daily backup's name holds its date and a digest of what was in the database, so the folder alone
says whether another is due.
"""

import hashlib
import logging
import shutil
import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone
from filelock import FileLock, Timeout

from characters.models import ApiToken, Campaign, User
from config.backups.files import backups_folder, write_backup

# A failed try may have copied the whole database first, so the next does not follow at once.
RETRY_SECONDS = 15 * 60
_NAMES = f"daily-{'[0-9]' * 8}-{'[0-9a-f]' * 12}.zip"

logger = logging.getLogger(__name__)


@dataclass
class Failure:
    """Why the last try failed. It stays in memory, since the usual cause is a full disk."""

    cause: str = ""
    retry_at: float = 0


failure = Failure()


def daily_backups() -> list[Path]:
    """Oldest first."""
    return sorted(backups_folder().glob(_NAMES))


def last_taken() -> datetime | None:
    times = [path.stat().st_mtime for path in daily_backups()]
    return datetime.fromtimestamp(max(times), UTC) if times else None


def back_up_daily() -> None:
    if connection.vendor != "sqlite" or not settings.BACKUP_DAYS:
        return
    if time.monotonic() < failure.retry_at:
        return
    try:
        # If another process on this data folder is at it, that will do.
        with suppress(Timeout), FileLock(settings.DATA_DIR / "backup.lock", blocking=False):
            if target := _due():
                _take(target)
    except (OSError, sqlite3.Error, DatabaseError, CommandError) as error:
        failure.cause, failure.retry_at = str(error), time.monotonic() + RETRY_SECONDS
        logger.error("The daily backup failed: %s", error)
    else:
        failure.cause = ""


def _due() -> Path | None:
    today, names = f"daily-{timezone.now():%Y%m%d}", [path.name for path in daily_backups()]
    if any(name.startswith(today) for name in names) or not User.objects.exists():
        return None
    ending = f"-{_digest()}.zip"
    return None if names and names[-1].endswith(ending) else backups_folder() / f"{today}{ending}"


def _digest() -> str:
    """Any write to a campaign raises its revision, so its own row stands for all that is in it."""
    digest = hashlib.sha256()
    for rows in (User.objects.all(), Campaign.objects.all(), ApiToken.objects.all()):
        for row in rows.order_by("pk").values_list().iterator():
            digest.update(repr(row).encode())
    return digest.hexdigest()[:12]


def _take(target: Path) -> None:
    # A folder of its own, so that whatever a killed server left in it can be cleared.
    work = backups_folder() / ".unfinished-daily"
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    write_backup(work / target.name)
    (work / target.name).replace(target)
    work.rmdir()
    # The new one stays even if a clock that was once wrong has dated others after it.
    others = [path for path in reversed(daily_backups()) if path != target]
    for old in others[settings.BACKUP_DAYS - 1 :]:
        old.unlink()
