"""Daily backups and the admin's download, on a real data folder."""

import re
import signal
import sqlite3
from contextlib import closing
from datetime import timedelta
from io import BytesIO
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pytest
from django.db import connection
from django.utils import timezone

from config.backups import daily, files, workspace
from config.server.background import CHORES
from rolls.models import Roll
from tests.cast import Table, text_of
from tests.servers import QuickServer, Visitor, eventually


class Days:
    def __init__(self, monkeypatch):
        self.table, self.passed = Table(), timedelta()
        noon = timezone.now().replace(hour=12, minute=0, second=0)
        monkeypatch.setattr(timezone, "now", lambda: noon + self.passed)

    def later(self, days=1, play=True, minutes=0):
        self.passed += timedelta(days=days, minutes=minutes)
        if play:
            self.table.roll(2, 3)
        daily.back_up_daily()
        return sorted(
            path.name for path in files.backups_folder().glob(f"daily-{'?' * 8}-{'?' * 12}.zip")
        )


def rolls_in(backup):
    with (
        ZipFile(backup) as zipped,
        TemporaryDirectory() as folder,
        closing(sqlite3.connect(zipped.extract("fivefold.sqlite3", folder))) as database,
    ):
        return database.execute("SELECT count(*) FROM rolls_roll").fetchone()[0]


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


def test_it_is_never_half_an_hour_behind_a_game_that_passes_midnight(days):
    step = 5
    # Looking every five minutes is the worse case, since `serve` looks more often.
    assert dict(CHORES)[daily.back_up_daily] <= step * 60
    days.passed = timedelta(hours=10, minutes=55)
    played, names = [], set()
    for _ in range(24):
        names.update(days.later(0, minutes=step))
        played.append(Roll.objects.count())
        assert rolls_in(daily.daily_backups()[-1].path) >= played[-(30 // step) :][0]
    # Each day has one, and it was not made again for every roll.
    assert (len(days.later(0, play=False)), len(names)) == (2, 6)
    # The last rolls are saved though nothing follows them.
    days.later(0, play=False, minutes=25)
    assert [rolls_in(one.path) for one in daily.daily_backups()] == [played[8], played[-1]]


@pytest.mark.parametrize(("minutes", "kept"), [(1, 1), (24 * 60, 2)])
def test_a_stop_saves_the_last_roll_even_just_after_a_failure(days, minutes, kept):
    days.later()
    days.table.roll(2, 3)
    days.passed += timedelta(minutes=minutes)
    daily.failure.retry_at = float("inf")
    daily.back_up_at_stop()
    assert len(list(files.backups_folder().iterdir())) == kept
    assert rolls_in(daily.daily_backups()[-1].path) == Roll.objects.count()


def test_a_stop_with_nothing_new_takes_none(days):
    days.later()
    before = daily.daily_backups()
    days.passed += timedelta(days=1)
    daily.back_up_at_stop()
    assert daily.daily_backups() == before


def test_bringing_one_up_to_date_drops_no_other_day(days, settings):
    settings.BACKUP_DAYS = 2
    [yesterday], [_, morning] = days.later(), days.later()
    [kept, evening] = days.later(0, minutes=60)
    assert (kept, evening != morning) == (yesterday, True)


def test_what_a_killed_backup_left_is_cleared_though_none_is_due(days, settings):
    settings.BACKUP_DAYS = 0
    (left := workspace.backups_folder() / ".unfinished-daily").mkdir(parents=True)
    (left / "fivefold.sqlite3").touch()
    daily.back_up_daily()
    assert not left.exists()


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
    assert days.later(0) == [path.name for path in files.backups_folder().iterdir()] == good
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


def test_the_admin_offers_each_daily_one_to_a_superuser(days, admin_client, admin_user):
    for _ in range(3):
        days.later()
    page = admin_client.get("/admin/")
    assert "restore FILE" in text_of(page)
    links = re.findall(r"/admin/backup/\d+/", page.text)
    # A link still works once its day's backup has been brought up to date.
    days.later(0, minutes=60)
    assert [admin_client.get(link).getvalue() for link in links] == [
        backup.path.read_bytes() for backup in reversed(daily.daily_backups())
    ]
    assert (len(links), admin_client.get("/admin/backup/20200101/").status_code) == (3, 404)
    admin_user.is_superuser = False
    admin_user.save()
    assert admin_client.get(links[0]).status_code == 403
    assert links[0] not in admin_client.get("/admin/").text


def test_on_postgresql_they_are_the_hosts_job(days, admin_client, monkeypatch):
    monkeypatch.setattr(connection, "vendor", "postgresql")
    daily.back_up_daily()
    page = text_of(admin_client.get("/admin/"))
    assert ("the host's job" in page, "Download" in page) == (True, False)
    assert daily.daily_backups() == []


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_clean_stop_leaves_one_with_the_whole_game(sqlite_server, tmp_path, how):
    gm = Visitor(sqlite_server.url).sign_up()
    wren = gm.paste(gm.new_campaign())
    for _ in range(3):
        gm.roll(wren)
    assert sqlite_server.stop(how) == 0
    [backup] = tmp_path.glob("data/backups/*")
    assert rolls_in(backup) == 3


def test_serve_takes_one_that_restores(tmp_path):
    with QuickServer(tmp_path, FIVEFOLD_BACKUP_DAYS="0") as server:
        Visitor(server.url).sign_up("gail")
    with QuickServer(tmp_path):
        [backup] = eventually(lambda: list(tmp_path.glob("data/backups/daily-*")))
    elsewhere = QuickServer(tmp_path / "elsewhere")
    assert elsewhere.manage("restore", backup).returncode == 0
    assert elsewhere.manage("token", "gail").returncode == 0
