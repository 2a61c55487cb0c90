"""Turns the host's environment variables into settings, or into one line that says what to fix."""

import errno
import os
import shlex
import sys
import warnings
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import ParseResult

from django.core.exceptions import ImproperlyConfigured
from django.core.management.utils import get_random_secret_key
from environ import Env
from filelock import FileLock

SQLITE_FILE = "fivefold.sqlite3"
_PRAGMAS = (
    "journal_mode=WAL",
    # A roll is on disk before it is acknowledged. On macOS that takes the second of these too.
    "synchronous=FULL",
    "fullfsync=ON",
    # `config.server.checkpoints` does this, and says why.
    "wal_autocheckpoint=0",
    "journal_size_limit=16000000",
    # 8 MB holds a long campaign.
    "cache_size=-8000",
)


def _typed() -> Env:
    """The variables without padding, and without the empty ones that a compose file passes on."""
    env = Env()
    # django-environ would take "$URL" for another variable, and give the default if that is unset.
    env.escape_proxy = True
    escaped = {name: value.strip().replace("$", r"\$") for name, value in os.environ.items()}
    env.ENVIRON = {name: value for name, value in escaped.items() if value}
    return env


def secret_key(data_dir: Path, in_a_container: bool = False) -> str:
    path = data_dir / "secret-key"
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # SQLite would open such a file, and then refuse each roll.
        for part in (data_dir, *data_dir.glob(f"{SQLITE_FILE}*")):
            if not os.access(part, os.W_OK) and part.exists():
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        # Two processes that start together must agree on one key.
        with FileLock(data_dir / "secret-key.lock"):
            path.touch(mode=0o600)
            if not path.read_text():
                path.write_text(get_random_secret_key())
            # A key is taken exactly as it is, since any change to it would sign everyone out.
            return os.environ.get("FIVEFOLD_SECRET_KEY") or path.read_text()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {data_dir}: {error.strerror}. "
            f"{_way_to_own(data_dir, in_a_container) if error.errno == errno.EACCES else ''}"
            "Set FIVEFOLD_DATA_DIR to use another folder."
        ) from error


def _way_to_own(data_dir: Path, in_a_container: bool) -> str:
    if sys.platform == "win32":
        return ""
    user, folder = os.getuid(), shlex.quote(str(data_dir))
    chown = f"chown -R {user}:{os.getgid()} {folder}"
    if in_a_container:
        command = f"docker compose run --rm --user root fivefold {chown}"
    elif os.path.lexists(data_dir):
        command = f"sudo {chown}"
    else:
        command = f"sudo mkdir -p {folder} && sudo {chown}"
    return f"Fivefold runs as user {user}, and this gives it the folder: `{command}`. "


def database(data_dir: Path) -> dict[str, Any]:
    kept_open = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    if "DATABASE_URL" in _typed():
        return _postgresql() | kept_open
    return kept_open | {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data_dir / SQLITE_FILE,
        "OPTIONS": {
            "init_command": ";".join(f"PRAGMA {pragma}" for pragma in _PRAGMAS),
            # A deferred transaction that starts to write fails at once if another is writing.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }


def _postgresql() -> dict[str, Any]:
    # The message leaves the address out, since it may hold a password.
    mistake = ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host/name")
    try:
        with warnings.catch_warnings(action="ignore"):
            config: dict[str, Any] = _typed().db_url("DATABASE_URL")
    except (ValueError, ImproperlyConfigured) as error:
        raise mistake from error
    if config.get("ENGINE") != "django.db.backends.postgresql" or not config["NAME"]:
        raise mistake
    if not find_spec("psycopg"):
        raise ImproperlyConfigured("DATABASE_URL needs psycopg: install the [postgres] extra.")
    config.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    # Such a cursor belongs to a session, which a pooler may swap between two reads from it.
    config["DISABLE_SERVER_SIDE_CURSORS"] = True
    return config


def whole_number(name: str, default: int) -> int:
    env = _typed()
    with suppress(ValueError):
        number: int = env.int(name, default)
        if number >= 0:
            return number
    raise ImproperlyConfigured(f"{name} must be a whole number, not {env.str(name)!r}.")


def public_url() -> ParseResult:
    """The scheme and host that players open. Every part is empty if none is set."""
    with suppress(ValueError):
        url: ParseResult = _typed().url("FIVEFOLD_PUBLIC_URL", "")
        is_a_site = url.scheme in ("http", "https") and url.hostname and not url.path.strip("/")
        if is_a_site or not url.geturl():
            return ParseResult(url.scheme, url.netloc.lower(), "", "", "", "")
    raise ImproperlyConfigured(
        "FIVEFOLD_PUBLIC_URL must look like https://dice.example.org, with no path after it."
    )
