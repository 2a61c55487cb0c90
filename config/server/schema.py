"""Brings the database up to date before a command uses it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from config.backups.files import kept_path, write_backup

# Not 5555, which releases up to 1.2 leave locked in a pooler's connections after they have stopped.
MIGRATION_LOCK = 5556
Say = Callable[[str], None]


@contextmanager
def starting_alone(say: Say) -> Iterator[None]:
    """Processes that start together on one data folder take turns."""
    lock = FileLock(settings.DATA_DIR / "start.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say(f"Waiting for another Fivefold that is starting in {settings.DATA_DIR}.")
        lock.acquire()
    try:
        yield
    except DatabaseError as error:
        where = "DATABASE_URL" if connection.vendor == "postgresql" else settings.DATA_DIR
        cause = " ".join(str(error).split())
        raise CommandError(f"Cannot use the database in {where}: {cause}") from error
    finally:
        connection.close()
        lock.release()


@contextmanager
def migrating_alone(say: Say) -> Iterator[None]:
    """A transaction on PostgreSQL that waits for any other machine's migration.

    The lock is the transaction's. A session's would outlive us in a pooler such as PgBouncer, which
    keeps the session and lends it to others.
    """
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        if not cursor.fetchone()[0]:
            say("Waiting for another Fivefold that is migrating this database.")
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
        yield


def migrate(say: Say) -> None:
    """Apply what is new. On SQLite, a backup is taken first."""
    with migrating_alone(say) if connection.vendor == "postgresql" else nullcontext():
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if loader.applied_migrations.keys() - loader.disk_migrations.keys():
            raise CommandError(
                "This database is from a newer Fivefold. Upgrade, or restore a backup."
            )
        if not executor.migration_plan(loader.graph.leaf_nodes()):
            return
        if loader.applied_migrations:
            say("Upgrading the database.")
            if connection.vendor == "sqlite":
                write_backup(backup := kept_path("before-upgrade", ".zip"))
                say(f"The old one is in {backup}")
        call_command("migrate", verbosity=0, interactive=False)
