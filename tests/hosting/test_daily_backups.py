"""Daily backups and the admin's download, on a real data folder."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.db import connection
from django.utils import timezone

from config.backups import daily, files
from tests.cast import Table, text_of
from tests.servers import QuickServer, Visitor, eventually


class Days:
    def __init__(self, monkeypatch):
        self.table, self.passed = Table(), timedelta()
        now = timezone.now
        monkeypatch.setattr(timezone, "now", lambda: now() + self.passed)

    def later(self, days=1, play=True):
        self.passed += timedelta(days=days)
        if play:
            self.table.roll(2, 3)
        daily.back_up_daily()
        return [path.name for path in daily.daily_backups()]


@pytest.fixture
def days(transactional_db, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    monkeypatch.setattr(daily, "failure", daily.Failure())

    def as_a_file():
        """The tests' database is in memory."""
        with closing(sqlite3.connect(tmp_path / "live")) as file:
            connection.connection.backup(file)
        return tmp_path / "live"

    monkeypatch.setattr(files, "database_path", as_a_file)
    return Days(monkeypatch)


def test_one_is_taken_on_each_day_with_a_change(days):
    assert len(days.later()) == len(days.later(0)) == 1
    # What was played after yesterday's backup is saved today, and then there is nothing new.
    assert len(days.later(7, play=False)) == len(days.later(7, play=False)) == 2
    days.table.player.user.set_password("another")
    days.table.player.user.save()
    assert len(days.later(play=False)) == 3


def test_only_the_oldest_of_its_own_are_dropped(days, settings):
    settings.BACKUP_DAYS = 3
    others = [files.kept_path("before-upgrade", ".zip"), files.kept_path("daily", ".zip")]
    others.append(files.backups_folder() / "daily-20200101.zip")
    for path in others:
        path.touch()
    newest = [days.later()[-1] for _ in range(5)]
    assert {path.name for path in files.backups_folder().iterdir()} == {
        *newest[2:],
        *(path.name for path in others),
    }
    # The clock is put back.
    assert days.later(-30)[1:] == newest[3:]


def test_a_failure_drops_nothing_and_the_admin_is_told(days, settings, admin_client, monkeypatch):
    settings.BACKUP_DAYS = 1
    assert "No daily backup has been taken yet" in text_of(admin_client.get("/admin/"))
    good = days.later()
    with monkeypatch.context() as bad_disk:
        bad_disk.setattr(ZipFile, "testzip", lambda self: "fivefold.sqlite3")
        assert days.later() == good
    page = text_of(admin_client.get("/admin/"))
    assert ("did not read back" in page, "last daily backup was taken on" in page) == (True, True)
    assert days.later(0) == good
    daily.failure.retry_at = 0
    [new] = days.later(0)
    assert (new > good[0], "failed" in text_of(admin_client.get("/admin/"))) == (True, False)


def test_zero_days_turns_them_off_and_keeps_those_there_are(days, settings, admin_client):
    kept = days.later()
    settings.BACKUP_DAYS = 0
    assert (days.later(), "turned off" in text_of(admin_client.get("/admin/"))) == (kept, True)


def test_only_a_superuser_downloads_one(days, admin_client, admin_user):
    with ZipFile(BytesIO(admin_client.get("/admin/backup/").getvalue())) as zipped:
        assert zipped.namelist() == ["manifest.json", "secret-key", "fivefold.sqlite3"]
    admin_user.is_superuser = False
    admin_user.save()
    assert admin_client.get("/admin/backup/").status_code == 403
    assert "Download a backup" not in admin_client.get("/admin/").text


def test_on_postgresql_they_are_the_hosts_job(days, admin_client, monkeypatch):
    monkeypatch.setattr(connection, "vendor", "postgresql")
    daily.back_up_daily()
    page = text_of(admin_client.get("/admin/"))
    assert ("the host's job" in page, "Download" in page) == (True, False)
    assert daily.daily_backups() == []


def test_serve_takes_one_that_restores(tmp_path):
    with QuickServer(tmp_path) as server:
        Visitor(server.url).sign_up("gail")
    with server:
        [backup] = eventually(lambda: list(tmp_path.glob("data/backups/daily-*")))
    elsewhere = QuickServer(tmp_path / "elsewhere")
    assert elsewhere.manage("restore", backup).returncode == 0
    assert elsewhere.manage("token", "gail").returncode == 0
