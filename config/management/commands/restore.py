from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from config.backups.files import restore_backup
from config.management.base import OperatorCommand


class Command(OperatorCommand):
    help = "Replace a stopped SQLite installation with a backup, keeping what it replaces."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, help="a backup's zip, or the folder unzipped from it"
        )

    def handle(self, *args: Any, file: Path, **options: Any) -> str:
        return f"Restored {file}. What it replaced is in {restore_backup(file)}"
