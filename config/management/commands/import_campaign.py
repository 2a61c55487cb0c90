from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from config.management.base import OperatorCommand, user_named
from rolls.archive.reading import read_campaign
from rolls.archive.restore import import_campaign


class Command(OperatorCommand):
    help = "Import a campaign file of any size, with an existing user as its GM."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("username")

    def handle(self, *args: Any, file: Path, username: str, **options: Any) -> str:
        gm = import_campaign(user_named(username), read_campaign(file.read_bytes()))
        return f"Imported {gm.campaign}, with {gm.user.username} as its GM."
