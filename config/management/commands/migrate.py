from typing import Any

from django.core.management.commands import migrate
from django.db import connections, transaction


class Command(migrate.Command):
    """Django's `migrate` in one transaction, so that an upgrade happens whole or not at all.

    Django commits some migrations before it records them, and a kill in between leaves a database
    that can be neither used nor migrated.
    """

    def handle(self, *args: Any, **options: Any) -> None:
        connection = connections[options["database"]]
        # SQLite's foreign keys can be switched off only outside a transaction. Django still checks
        # them after each migration.
        with connection.constraint_checks_disabled(), transaction.atomic(connection.alias):
            if connection.vendor == "postgresql":
                # A table cannot be altered while checks of an earlier migration's rows are waiting.
                connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
            super().handle(*args, **options)
