from typing import Any

from django.core.management import CommandParser

from characters.actions.accounts import create_token
from config.management.base import OperatorCommand, user_named


class Command(OperatorCommand):
    help = "Print a new API token for an existing user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> str:
        return create_token(user_named(username), "Made on the command line")
