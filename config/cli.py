import os
import sys
from importlib import import_module
from io import TextIOWrapper

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from config.private import create_files_private


def main() -> None:
    create_files_private()
    # On Windows, output that goes to a file or a pipe is in a code page that lacks most signs.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Loaded here because Django would put a traceback round a mistake in the environment.
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings"))
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line()
