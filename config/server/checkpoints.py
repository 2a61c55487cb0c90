"""Moves SQLite's write-ahead log into the database file.

Up to version 3.51.2 a checkpoint that overlaps another connection's commit can corrupt the file:
SQLite calls this the WAL-reset bug. So no connection checkpoints by itself, and this does it while
holding the lock that every commit needs, in any process.
"""

import sqlite3
from contextlib import closing

from django.db import connection, transaction

from characters.writes import taking_turns


def checkpoint() -> None:
    if connection.vendor != "sqlite":
        return
    # SQLite refuses a checkpoint on the connection that holds the lock.
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("PRAGMA fullfsync=ON")
        with taking_turns(), transaction.atomic():
            other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
