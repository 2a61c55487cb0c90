"""Brings the database up to date before a command uses it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from config.backups.files import kept_path, write_backup

MIGRATION_LOCK = 5555


@contextmanager
def starting_alone() -> Iterator[None]:
    """Processes that start together take turns, on one machine or on several."""
    with FileLock(settings.DATA_DIR / "start.lock"):
        try:
            if connection.vendor == "postgresql":
                connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            yield
        except DatabaseError as error:
            where = "DATABASE_URL" if connection.vendor == "postgresql" else settings.DATA_DIR
            cause = " ".join(str(error).split())
            raise CommandError(f"Cannot use the database in {where}: {cause}") from error
        finally:
            # This also gives the advisory lock back.
            connection.close()


def migrate() -> Path | None:
    """Apply what is new, and return the backup that was taken first, if one was."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise CommandError("This database is from a newer Fivefold. Upgrade, or restore a backup.")
    if not executor.migration_plan(loader.graph.leaf_nodes()):
        return None
    backup = None
    if loader.applied_migrations and connection.vendor == "sqlite":
        write_backup(backup := kept_path("before-upgrade", ".zip"))
    call_command("migrate", verbosity=0, interactive=False)
    return backup
