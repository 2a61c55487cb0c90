"""The admin's download of the whole installation."""

import shutil
import sqlite3
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError
from django.http import FileResponse
from django.utils import timezone

from characters.errors import Refused
from characters.web.access import Request
from characters.web.pacing import heavy
from config.backups.files import write_backup


@heavy("GET")
def download_backup(request: Request) -> FileResponse:
    if not request.user.is_superuser:
        raise PermissionDenied(
            "A backup holds everyone's logins, so only a superuser may take one."
        )
    try:
        with TemporaryDirectory(dir=settings.DATA_DIR) as folder, ExitStack() as on_failure:
            write_backup(made := Path(folder, "backup.zip"))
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
