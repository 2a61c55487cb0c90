from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from rolls.hosting.backups import restore_backup
from rolls.hosting.command import OperatorCommand


class Command(OperatorCommand):
    help = "Replace a stopped SQLite installation with a backup, keeping what it replaces."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> str:
        return f"Restored {file}. What it replaced is in {restore_backup(file)}"
