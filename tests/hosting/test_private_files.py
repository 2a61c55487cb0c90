"""No other user of the machine can read an installation, though its folder is open to them."""

import os
import sys

import pytest

from config import private
from tests.servers import ROOT, QuickServer, Server, Visitor

# As on a disk that has no modes. Python runs this before anything else.
NO_MODES = """
import errno, os

def refuse(*args, **options):
    raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

os.chmod = os.fchmod = refuse
"""


@pytest.fixture
def data(tmp_path):
    before = os.umask(0o022)
    (tmp_path / "data").mkdir(mode=0o755)
    yield tmp_path / "data"
    os.umask(before)


def readable(folder):
    return {path.name for path in folder.rglob("*") if path.stat().st_mode & 0o077}


def test_new_files_are_private(data, tmp_path):
    server = QuickServer(tmp_path)
    (data / "fivefold.sqlite3").unlink()
    with server:
        Visitor(server.url).sign_up()
        assert (data / "fivefold.sqlite3-wal").exists()
        assert readable(data) == set()
        server.manage("backup", data / "copy.zip").check_returncode()
        server.manage("dumpdata", "-o", data / "everything.json").check_returncode()
    server.manage("restore", data / "copy.zip").check_returncode()
    assert readable(data) == set()


def test_those_that_are_there_are_mended_and_the_hosts_own_are_not(data, tmp_path):
    (data / "backups/replaced-1").mkdir(parents=True)
    ours = ["secret-key", "fivefold.sqlite3", "fivefold.sqlite3-wal", "fivefold.sqlite3-shm"]
    ours += ["backups/daily-1.zip", "backups/before-upgrade-1.zip", "backups/replaced-1/secret-key"]
    for name in (*ours, "notes.txt"):
        (data / name).touch()
    Server(tmp_path).manage("version").check_returncode()
    assert (readable(data), data.stat().st_mode & 0o777) == ({"notes.txt"}, 0o755)


def test_it_restores_and_starts_where_no_mode_can_be_changed(data, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NO_MODES)
    server = Server(tmp_path, PYTHONPATH=str(tmp_path))
    server.manage("restore", ROOT / "tests/files/backup-v1.zip").check_returncode()
    (data / "fivefold.sqlite3").chmod(0o644)
    with server:
        assert "could not be made private" in server.log.read_text()


def test_modes_mean_nothing_on_windows(data, monkeypatch):
    (data / "secret-key").touch()
    monkeypatch.setattr(sys, "platform", "win32")
    assert private.open_to_others(data) == []
