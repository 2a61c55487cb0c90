import signal
import sqlite3
import subprocess
from contextlib import closing
from shutil import copytree
from zipfile import ZipFile

import pytest

from tests.hosting.play import BusyTable
from tests.servers import ROOT, QuickServer, Server, Visitor, eventually

DUMP = "dumpdata --natural-foreign -e contenttypes -e auth.permission -e axes -o everything.json"
# It gets a signal when the database has been copied and zipped.
INTERRUPTED = """
import signal, zipfile
from django.core.management import call_command

zipfile.ZipFile.testzip = lambda self: signal.raise_signal({})
call_command("backup", "stick/copy.zip")
"""


def test_a_backup_taken_during_play_restores_with_its_logins(sqlite_server, tmp_path):
    server, table = sqlite_server, BusyTable(sqlite_server.url)
    with table.playing(3):
        eventually(lambda: len(table.acknowledged) > 10)
        saved = list(table.acknowledged)
        assert server.manage("backup", "copy.zip").returncode == 0
    assert "Stop the server first" in server.manage("restore", "copy.zip").stderr

    elsewhere = QuickServer(tmp_path / "elsewhere")
    assert elsewhere.manage("restore", tmp_path / "copy.zip").returncode == 0
    with elsewhere:
        table.url = elsewhere.url
        table.audit(saved)
        assert table.client().http.get("/account/").status_code == 200


def test_a_damaged_backup_is_refused_and_a_good_one_keeps_what_it_replaces(sqlite_server):
    server, folder = sqlite_server, sqlite_server.folder
    server.manage("backup", "good.zip")
    Visitor(server.url).sign_up("later")
    server.stop()
    good = (folder / "good.zip").read_bytes()
    with ZipFile(folder / "good.zip") as whole, ZipFile(folder / "cut-inside.zip", "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[:50_000])
    (folder / "cut.zip").write_bytes(good[:-100])
    (folder / "flipped.zip").write_bytes(good[:2000] + bytes([good[2000] ^ 1]) + good[2001:])
    for name in ("cut.zip", "flipped.zip", "cut-inside.zip"):
        assert "Nothing was changed" in server.manage("restore", name).stderr
    assert "left alone" in server.manage("backup", server.log).stderr
    assert server.manage("token", "later").returncode == 0

    server.manage("restore", "good.zip")
    assert "no user called later" in server.manage("token", "later").stderr
    [kept] = folder.glob("data/backups/replaced-*")
    assert server.manage("token", "later", FIVEFOLD_DATA_DIR=str(kept)).returncode == 0


def test_an_empty_or_damaged_database_never_replaces_a_good_backup(tmp_path):
    server, good = Server(tmp_path), (ROOT / "tests/files/backup-v1.zip").read_bytes()
    (target := tmp_path / "good.zip").write_bytes(good)
    server.manage("token", "gail")
    assert "no installation" in server.manage("backup", target).stderr

    assert server.manage("restore", target).returncode == 0
    with next(tmp_path.rglob("fivefold.sqlite3")).open("r+b") as database:
        database.seek(-40_000, 2)
        database.write(b"\xff" * 20_000)
    assert "damaged" in server.manage("backup", target).stderr
    assert target.read_bytes() == good


def test_a_version_1_backup_restores(tmp_path):
    server = QuickServer(tmp_path)
    assert server.manage("restore", ROOT / "tests/files/backup-v1.zip").returncode == 0
    with server:
        gm = Visitor(server.url)
        gm.token = server.manage("token", "gail").stdout.strip()
        assert len(gm.export({"id": 1})["rolls"]) == 9


@pytest.fixture
def unzipped(tmp_path):
    """A backup as Safari leaves it, once Finder has looked at it."""
    folder = tmp_path / "fivefold-2026-01-31"
    with ZipFile(ROOT / "tests/files/backup-v1.zip") as zipped:
        zipped.extractall(folder)
    (folder / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    return folder


def zip_as_finder_does(target, *folders):
    with ZipFile(target, "w") as zipped:
        for folder in folders:
            zipped.mkdir(folder.name)
            for file in folder.iterdir():
                zipped.writestr(f"__MACOSX/{folder.name}/._{file.name}", b"\0\5\x16\7")
                zipped.write(file, f"{folder.name}/{file.name}")
    return target


@pytest.mark.parametrize("zipped_again", [False, True])
def test_a_backup_that_safari_has_unzipped_restores(tmp_path, unzipped, zipped_again):
    server, before = Server(tmp_path), {file: file.read_bytes() for file in unzipped.iterdir()}
    source = zip_as_finder_does(tmp_path / "again.zip", unzipped) if zipped_again else unzipped
    assert server.manage("restore", source).returncode == 0
    assert (tmp_path / "data/secret-key").read_bytes() == before[unzipped / "secret-key"]
    with closing(sqlite3.connect(tmp_path / "data/fivefold.sqlite3")) as restored:
        assert ("gail",) in restored.execute("SELECT username FROM characters_user").fetchall()
    assert {file: file.read_bytes() for file in unzipped.iterdir()} == before


def test_a_folder_that_is_not_one_whole_backup_is_refused(tmp_path, unzipped):
    server = Server(tmp_path)
    two = zip_as_finder_does(tmp_path / "two.zip", unzipped, copytree(unzipped, tmp_path / "b"))
    assert "holds several backups" in server.manage("restore", two).stderr
    (unzipped / "secret-key").unlink()
    assert "lacks the file secret-key" in server.manage("restore", unzipped).stderr
    assert "is no Fivefold backup" in server.manage("restore", tmp_path / "data").stderr
    assert not list(tmp_path.glob("data/*unfinished*")) + list(tmp_path.glob("data/*.sqlite3"))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_backup_leaves_nothing(tmp_path, how):
    server = QuickServer(tmp_path)
    (stick := tmp_path / "stick").mkdir()
    assert server.manage("shell", "-c", INTERRUPTED.format(int(how))).returncode != 0
    if how == signal.SIGKILL:
        # A killed process can do nothing, so the server does it.
        assert list(stick.iterdir())
        server.start().stop()
    assert list(stick.iterdir()) + list(tmp_path.glob("data/*unfinished*")) == []


def test_serve_backs_up_before_it_migrates(sqlite_server):
    server = sqlite_server
    server.stop()
    assert not list(server.folder.glob("data/backups/*"))
    server.manage("migrate", "sessions", "zero")
    server.start()
    [backup] = server.folder.glob("data/backups/before-upgrade-*.zip")
    with closing(
        sqlite3.connect(ZipFile(backup).extract("fivefold.sqlite3", server.folder))
    ) as old:
        apps = {app for (app,) in old.execute("SELECT app FROM django_migrations")}
    assert ("rolls" in apps, "sessions" in apps) == (True, False)


def test_moving_to_postgresql_and_then_through_pg_dump(sqlite_server, cluster):
    server, table = sqlite_server, BusyTable(sqlite_server.url)
    with table.playing(2):
        eventually(lambda: len(table.acknowledged) > 20)
    server.stop()
    first, second = cluster.new_database(), cluster.new_database()
    assert server.manage(*DUMP.split()).returncode == 0
    assert server.manage("migrate", DATABASE_URL=first).returncode == 0
    assert server.manage("loaddata", "everything.json", DATABASE_URL=first).returncode == 0
    assert "pg_dump" in server.manage("backup", "x.zip", DATABASE_URL=first).stderr

    dump = server.folder / "fivefold.dump"
    subprocess.run([cluster.programs() / "pg_dump", "-Fc", "-f", dump, first], check=True)
    subprocess.run(
        [cluster.programs() / "pg_restore", "--no-owner", "-d", second, dump], check=True
    )
    server.env["DATABASE_URL"] = second
    server.start()
    before = len(table.acknowledged)
    with table.playing(2):
        eventually(lambda: len(table.acknowledged) > before + 5)
    assert {status for _, status in table.statuses} <= {200, 201, 204, 409}
    table.audit()
