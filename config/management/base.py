import sqlite3
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import Error as DatabaseError

from characters.errors import Refused
from characters.models import User


class OperatorCommand(BaseCommand):
    """A command whose foreseeable failures are one line, and not a traceback."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except OSError as error:
            raise CommandError(f"{error.filename or 'Failed'}: {error.strerror}.") from error
        except (Refused, DatabaseError, sqlite3.Error) as error:
            raise CommandError(" ".join(str(error).split())) from error


def user_named(username: str) -> User:
    try:
        return User.objects.get_by_natural_key(username)
    except User.DoesNotExist as error:
        raise CommandError(f"There is no user called {username}.") from error
