"""Keeps Fivefold's files from the machine's other users, whatever the data folder's own mode.

That folder is left as it is, since a host may keep other things in it. Windows has no such modes:
there a file takes its folder's rights.
"""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

_OTHERS = stat.S_IRWXG | stat.S_IRWXO
# What Fivefold keeps in a data folder, but for the static files, which are public.
_OURS = (
    "fivefold.sqlite3*",
    "secret-key",
    "secret-key.lock",
    "start.lock",
    "backup.lock",
    "backups",
    "backups/daily-*.zip",
    "backups/before-upgrade-*.zip",
    "backups/replaced-*",
    "backups/replaced-*/*",
)


def create_files_private() -> None:
    """Covers every file that this process goes on to make, SQLite's and `dumpdata`'s included."""
    os.umask(_OTHERS)


def mend_modes(data_dir: Path) -> None:
    for path in open_to_others(data_dir):
        # Some disks have no modes, and only a file's owner may change one.
        with suppress(OSError):
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~_OTHERS)


def open_to_others(data_dir: Path) -> list[Path]:
    if sys.platform == "win32":
        return []
    found = []
    for path in (path for pattern in _OURS for path in data_dir.glob(pattern)):
        # Another process may have removed it since.
        with suppress(OSError):
            # A link to a folder leads to one of the host's own, such as a second disk.
            if path.stat().st_mode & _OTHERS and not (path.is_symlink() and path.is_dir()):
                found.append(path)
    return found
