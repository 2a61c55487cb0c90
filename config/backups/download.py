"""The admin's downloads of the whole installation: as it is now, or as a daily backup has it."""

import shutil
import sqlite3
from contextlib import ExitStack
from tempfile import TemporaryFile

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError
from django.http import FileResponse, Http404
from django.utils import timezone

from characters.errors import Refused
from characters.web.access import Request
from characters.web.pacing import heavy
from config.backups.daily import daily_backups
from config.backups.files import build_backup
from config.backups.workspace import backup_lock, workspace


def _require_superuser(request: Request) -> None:
    if not request.user.is_superuser:
        raise PermissionDenied(
            "A backup holds everyone's logins, so only a superuser may take one."
        )


@heavy("GET")
def download_daily(request: Request, day: int) -> FileResponse:
    """By its day, written as 20260131, since its file's name changes as play goes on."""
    _require_superuser(request)
    # The lock keeps the file from being replaced before it is open.
    with backup_lock():
        for backup in daily_backups():
            if f"{backup.day:%Y%m%d}" == str(day):
                name = f"fivefold-{backup.day}.zip"
                return FileResponse(backup.path.open("rb"), as_attachment=True, filename=name)
    raise Http404


@heavy("GET")
def download_backup(request: Request) -> FileResponse:
    _require_superuser(request)
    try:
        with workspace(settings.DATA_DIR) as folder, ExitStack() as on_failure:
            made = build_backup(folder)
            # A nameless copy goes when the reply closes it, however the download ends.
            copy = on_failure.enter_context(TemporaryFile(dir=settings.DATA_DIR))
            with made.open("rb") as source:
                shutil.copyfileobj(source, copy)
            copy.seek(0)
            on_failure.pop_all()
    except (OSError, sqlite3.Error, CommandError) as error:
        raise Refused(f"No backup was made: {error}") from error
    name = f"fivefold-{timezone.localtime():%Y-%m-%d}.zip"
    return FileResponse(copy, as_attachment=True, filename=name)
