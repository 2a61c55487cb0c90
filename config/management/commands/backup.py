from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from config.backups.files import write_backup
from config.management.base import OperatorCommand


class Command(OperatorCommand):
    help = "Copy a SQLite installation into one file. People can keep playing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> str:
        write_backup(file)
        return f"Backed up to {file}. It holds logins and secret rolls, so keep it private."
