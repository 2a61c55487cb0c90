"""The folder in which a backup is made or unpacked, and which goes however that work ends."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from django.conf import settings
from filelock import BaseFileLock, FileLock

from config.signals import when_told_to_stop

_PREFIX = ".unfinished-"


def backups_folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def backup_lock() -> BaseFileLock:
    """One thread of one process works on backups at a time. That thread may take it again."""
    return _lock_at(settings.DATA_DIR / "backup.lock")


@cache
def _lock_at(path: Path) -> BaseFileLock:
    return FileLock(path)


def _note() -> Path:
    """Holds the path of the workspace in use, which may be anywhere that a backup is wanted."""
    return Path(settings.DATA_DIR, "backup.unfinished")


@contextmanager
def workspace(parent: Path) -> Iterator[Path]:
    folder = parent.absolute() / f"{_PREFIX}{secrets.token_hex(8)}"
    with backup_lock(), when_told_to_stop(lambda number: sys.exit(128 + number)):
        clear_unfinished()
        try:
            # A full disk must not prevent a backup to another one.
            with suppress(OSError):
                _note().write_bytes(os.fsencode(folder))
            folder.mkdir(mode=0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            _note().unlink(missing_ok=True)


def clear_unfinished() -> None:
    """Removes what a killed process or a power cut has left. Hold `backup_lock` for it."""
    left = list(backups_folder().glob(f"{_PREFIX}*"))
    with suppress(FileNotFoundError):
        left.append(Path(os.fsdecode(_note().read_bytes())))
    for folder in left:
        # A note that was cut short names some folder above the workspace.
        if folder.name.startswith(_PREFIX):
            shutil.rmtree(folder, ignore_errors=True)
    _note().unlink(missing_ok=True)
