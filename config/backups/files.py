"""A SQLite installation as one zip file: the database, and the key that its logins depend on."""

import json
import os
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import ExitStack, closing
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from config.backups.workspace import backups_folder, workspace

MANIFEST = {"format": "fivefold.backup", "version": 1}
DATABASE, KEY, MANIFEST_FILE = "fivefold.sqlite3", "secret-key", "manifest.json"
# A folder on disk or in a zip.
_Folder = Path | zipfile.Path


def database_path() -> Path:
    if connection.vendor != "sqlite":
        raise CommandError("This installation is on PostgreSQL: use pg_dump and pg_restore.")
    return Path(connection.settings_dict["NAME"])


def kept_path(name: str, suffix: str = "") -> Path:
    (folder := backups_folder()).mkdir(exist_ok=True)
    return folder / f"{name}-{timezone.now():%Y%m%d-%H%M%S-%f}{suffix}"


def write_backup(target: Path) -> None:
    if target.exists() and target.stat().st_size and not _is_backup(target):
        raise CommandError(f"{target} exists and is not a backup, so it was left alone.")
    if not target.parent.is_dir():
        raise CommandError(f"There is no folder {target.parent} to put the backup in.")
    # Built beside the target and then renamed, so a failure never leaves half a backup.
    with workspace(target.parent) as folder:
        build_backup(folder).replace(target)


def build_backup(folder: Path) -> Path:
    """Make a checked backup in a workspace, and return its path."""
    # Any command that looks for a user in the wrong folder leaves an empty database there.
    if not (database_path().exists() and connection.introspection.table_names()):
        raise CommandError(f"There is no installation in {settings.DATA_DIR} to back up.")
    copy, archive = folder / DATABASE, folder / "backup.zip"
    with closing(sqlite3.connect(database_path())) as live, closing(sqlite3.connect(copy)) as out:
        live.backup(out)
    try:
        _checked_migrations(copy)
    except sqlite3.Error as e:
        raise CommandError(f"The database is damaged ({e}), so nothing was written.") from e
    archive.touch(mode=0o600)
    with ZipFile(archive, "w", ZIP_DEFLATED) as zipped:
        zipped.writestr(MANIFEST_FILE, json.dumps(MANIFEST))
        zipped.writestr(KEY, settings.SECRET_KEY)
        zipped.write(copy, DATABASE)
    _check_written(archive)
    return archive


def _check_written(archive: Path) -> None:
    with archive.open("r+b") as file, ZipFile(file) as zipped:
        os.fsync(file.fileno())
        if zipped.testzip():
            raise CommandError("The backup did not read back as it was written. Check the disk.")


def _is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as zipped:
            return DATABASE in zipped.namelist()
    except (BadZipFile, OSError):
        return False


def restore_backup(source: Path) -> Path:
    """Put a backup in place, and return the folder that keeps what it replaced."""
    live = database_path()
    with workspace(settings.DATA_DIR) as folder:
        _unpack(source, folder)
        _require_stopped(live)
        (kept := kept_path("replaced")).mkdir()
        shutil.copyfile(settings.DATA_DIR / KEY, kept / KEY)
        for path in live.parent.glob(f"{live.name}*"):
            path.replace(kept / path.name)
        (folder / KEY).replace(settings.DATA_DIR / KEY)
        (folder / DATABASE).replace(live)
    return kept


def _unpack(source: Path, folder: Path) -> None:
    try:
        with ExitStack() as opened:
            top = source if source.is_dir() else zipfile.Path(opened.enter_context(ZipFile(source)))
            backup = _backup_in(top, source)
            manifest = json.loads((backup / MANIFEST_FILE).read_bytes())
            if not isinstance(manifest, dict) or manifest.get("format") != MANIFEST["format"]:
                raise CommandError(f"{source} is no Fivefold backup. Nothing was changed.")
            if manifest != MANIFEST:
                raise CommandError(f"{source} is from a newer Fivefold. Nothing was changed.")
            for name in (DATABASE, KEY):
                if not (backup / name).exists():
                    raise CommandError(f"{source} lacks the file {name}. Nothing was changed.")
                with (backup / name).open("rb") as packed, (folder / name).open("wb") as out:
                    shutil.copyfileobj(packed, out)
        applied = _checked_migrations(folder / DATABASE)
    except (
        BadZipFile,
        KeyError,
        ValueError,
        EOFError,
        RuntimeError,
        zlib.error,
        sqlite3.Error,
    ) as e:
        raise CommandError(f"{source} is damaged or no backup ({e}). Nothing was changed.") from e
    if applied - MigrationLoader(None).disk_migrations.keys():
        raise CommandError(f"{source} is from a newer Fivefold. Nothing was changed.")


def _backup_in(top: _Folder, source: Path) -> _Folder:
    """Safari unzips a download, and zipping that folder again puts the files one level down."""
    if (top / MANIFEST_FILE).exists():
        return top
    inside: list[_Folder] = [*top.iterdir()]
    found = [one for one in inside if one.is_dir() and (one / MANIFEST_FILE).exists()]
    if not found:
        raise CommandError(f"{source} is no Fivefold backup. Nothing was changed.")
    if len(found) > 1:
        raise CommandError(f"{source} holds several backups, so name one. Nothing was changed.")
    return found[0]


def _checked_migrations(database: Path) -> set[tuple[str, str]]:
    with closing(sqlite3.connect(database)) as copy:
        if (verdict := copy.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict.splitlines()[-1])
        return set(copy.execute("SELECT app, name FROM django_migrations"))


def _require_stopped(live: Path) -> None:
    # In WAL mode this lock is refused while any other connection is open, even an idle one.
    with closing(sqlite3.connect(live, timeout=0)) as probe:
        try:
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:
            # Any other error means a damaged database, which is a good reason to restore.
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise CommandError("Stop the server first. Nothing was changed.") from error
