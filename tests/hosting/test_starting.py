"""Starting beside other processes, and on the newest code."""

import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
from filelock import FileLock

from config.server.schema import MIGRATION_LOCK
from tests.servers import ROOT, QuickServer, eventually

# The session stays open afterwards, as a pooler's does.
LOCKS_LEFT = """
from django.db import connection
from config.server import schema

connection.close = lambda: None
with schema.starting_alone(print):
    schema.migrate(print)
cursor = connection.cursor()
cursor.execute(
    "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"
)
print("Locks left:", *cursor.fetchone())
"""


def waits_and_says_so(server, lock, words):
    with ThreadPoolExecutor() as pool:
        try:
            with lock:
                started = pool.submit(server.start)
                eventually(lambda: server.log.exists() and words in server.log.read_text())
                waited = not server.is_healthy()
            return waited and started.result().is_healthy()
        finally:
            server.stop()


def test_serve_says_that_it_waits_for_its_data_folder(tmp_path):
    server, lock = QuickServer(tmp_path), FileLock(tmp_path / "data/start.lock")
    assert waits_and_says_so(server, lock, "Waiting for another Fivefold that is starting")


def test_serve_says_that_it_waits_for_another_machines_migration(tmp_path, cluster):
    url = cluster.migrated_database()

    @contextmanager
    def migrating():
        with psycopg.connect(url) as other:
            other.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
            yield

    server = QuickServer(tmp_path, DATABASE_URL=url)
    assert waits_and_says_so(server, migrating(), "Waiting for another Fivefold that is migrating")


def test_a_start_leaves_no_lock_in_its_session(tmp_path, cluster):
    server = QuickServer(tmp_path, DATABASE_URL=cluster.migrated_database())
    assert "Locks left: 0" in server.manage("shell", "-c", LOCKS_LEFT).stdout


def test_uv_watches_everything_that_goes_into_the_wheel():
    tools = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]
    wheel = tools["hatch"]["build"]["targets"]["wheel"]
    needed = {f"{folder}/**/*" for folder in (*wheel["packages"], *wheel["force-include"])}
    assert {key.get("file") for key in tools["uv"]["cache-keys"]} >= {"pyproject.toml", *needed}
