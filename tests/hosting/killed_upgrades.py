"""Starts an upgrade again and again, and kills it one step later each time, until one finishes.

It prints how many migrations the database holds after each try. Forking spares each try the
seconds that Django takes to load.
"""

import os
import signal
from itertools import count

import django
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder


def upgrade_until(last_step):
    steps, record = count(1), MigrationRecorder.record_applied

    def dying(*migration):
        # Here a migration has run, and the database does not yet say so.
        if next(steps) == last_step:
            os.kill(os.getpid(), signal.SIGKILL)
        record(*migration)

    MigrationRecorder.record_applied = dying
    call_command("migrate", verbosity=0, skip_checks=True)
    os._exit(0)


if __name__ == "__main__":
    django.setup()
    for step in count(1):
        if not os.fork():
            upgrade_until(step)
        status = os.waitstatus_to_exitcode(os.wait()[1])
        print(len(MigrationRecorder(connection).applied_migrations()), flush=True)
        connection.close()
        if status != -signal.SIGKILL:
            raise SystemExit(status)
