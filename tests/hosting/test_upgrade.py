"""A data folder that an earlier release wrote opens whole, on both databases.

Each release's zip holds the same evening twice: as a SQLite file, and as a dump from PostgreSQL 15.
Each comes with its secret key, and with the cookies and API token of the people in it.
From 1.2, `logins.json` also lists some requests that were sent under a key.
Its webhook has been refused for good, so that no test ever posts to Discord.
"""

import json
import signal
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from operator import itemgetter
from zipfile import ZipFile

import psycopg
import pytest
from django.apps import apps

from characters.sheets.variants import HOUSE_RULES
from tests.cast import undo_in
from tests.servers import PASSWORD, ROOT, QuickServer, Visitor

RELEASES = {"1.0": "data-v1.zip", "1.1": "data-v1.1.zip", "1.2": "data-v1.2.zip"}
# Django adds rows to these for each new migration or model.
GROWING = {"django_migrations", "django_content_type", "auth_permission"}
# Worked out from other columns, and worked out again when search changes.
SEARCH_KEYS = {"name_key", "label_key", "trait_key"}
FAR_OFF = "'9000-01-01 00:00:00'"
TABLE_NAMES = {
    "sqlite": "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
    "postgresql": "SELECT tablename FROM pg_tables WHERE schemaname = 'public'",
}

# It dies when the last migration has run, and the database does not yet say so.
KILLED_UPGRADE = """
import os, signal
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

executor = MigrationExecutor(connection)
last, _ = executor.migration_plan(executor.loader.graph.leaf_nodes())[-1]
record = MigrationExecutor.record_migration
MigrationExecutor.record_migration = lambda self, migration: (
    os.kill(os.getpid(), signal.SIGKILL) if migration == last else record(self, migration)
)
call_command("migrate")
"""


class OldInstallation:
    def __init__(self, folder, release, vendor, url=""):
        ZipFile(ROOT / "tests/files" / RELEASES[release]).extractall(folder)
        self.data, self.vendor, self.url = (folder / vendor).rename(folder / "data"), vendor, url
        self.server = QuickServer(folder, DATABASE_URL=url)
        self.logins = json.loads((self.data / "logins.json").read_text())

    def connect(self):
        if self.url:
            return closing(psycopg.connect(self.url, autocommit=True))
        return closing(sqlite3.connect(self.data / "fivefold.sqlite3", isolation_level=None))

    def tables(self):
        with self.connect() as database:
            names = [name for (name,) in database.execute(TABLE_NAMES[self.vendor])]
            return {
                name: rows(database.execute(f"SELECT * FROM {name} ORDER BY 1")) for name in names
            }

    def serving(self):
        # Logins and keys last a year at most, and these tests must last longer.
        with self.connect() as database:
            database.execute(f"UPDATE django_session SET expire_date = {FAR_OFF}")
            if "sent" in self.logins:
                database.execute(f"UPDATE characters_submission SET expires_at = {FAR_OFF}")
                database.execute(f"UPDATE characters_receipt SET created_at = {FAR_OFF}")
        return self.server

    def visitor(self, name):
        visitor = Visitor(self.server.url)
        # Release 1.0 had one name for the cookie. Since then, each installation has its own.
        cookie = self.logins.get("cookie_name", "fivefold_session")
        visitor.http.cookies[cookie] = self.logins["cookies"][name]
        return visitor


def rows(cursor):
    columns = [column[0] for column in cursor.description]
    return [dict(zip(columns, row, strict=True)) for row in cursor]


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(params=TABLE_NAMES)
def old(request, release, tmp_path):
    if request.param == "sqlite":
        return OldInstallation(tmp_path, release, "sqlite")
    cluster = request.getfixturevalue("cluster")
    old = OldInstallation(tmp_path, release, "postgresql", cluster.new_database())
    restore = [cluster.programs() / "pg_restore", "-d", old.url, old.data / "fivefold.dump"]
    subprocess.run(restore, check=True)
    return old


def test_migrating_keeps_every_value_of_every_row(old):
    before = old.tables()
    ours = {model._meta.db_table for model in apps.get_models() if "axes" not in model.__module__}
    assert [name for name in ours & before.keys() if not before[name]] == []

    assert old.server.manage("migrate").returncode == 0
    after = old.tables()
    # Receipts become submissions, and a change's notice moves to another column.
    receipts, sent = before.pop("characters_receipt"), before.pop("characters_submission", [])
    moved = {one["key"] for one in after["characters_submission"]}
    assert moved == {one["key"] for one in receipts + sent}
    for share in before["rolls_defenceshare"]:
        share["revision"] = share.pop("defence_revision")
    for campaign in (one for one in before["characters_campaign"] if "faces_revision" in one):
        campaign["log_revision"] = campaign.pop("faces_revision")
    # The house rules have a test of their own.
    for row in before["characters_campaign"] + before["rolls_roll"]:
        for column in (*HOUSE_RULES, "house_rules"):
            row.pop(column, None)
    for name, stored in before.items():
        kept = after[name][: len(stored)] if name in GROWING else after[name]
        for was, now in zip(stored, kept, strict=True):
            # A retired NPC is taken off the stage.
            for column in (
                was.keys() - SEARCH_KEYS - ({"on_stage"} if was.get("retired") else set())
            ):
                assert now[column] == was[column], (name, column)
    assert not any(one["retired"] and one["on_stage"] for one in after["characters_character"])


def test_migrating_gathers_the_house_rules_of_campaigns_and_rolls(old):
    written = {
        1: ({"doubles_earn_karma": False}, {"doubles_earn": "advancement"}),
        2: (
            {"trouble_bonus": True, "doubles_earn_advancement": False},
            {"trouble_bonus": True, "doubles_earn": "karma"},
        ),
        3: ({"zero_buys_critical": True}, {"zero_buys_critical": True}),
        4: ({}, {}),
    }
    with old.connect() as database:
        database.execute(
            "UPDATE characters_campaign SET doubles_earn = 'karma', trouble_bonus = true, "
            "zero_buys_critical = false, starting_karma = 4 WHERE id = 1"
        )
        for pk, (was, _) in written.items():
            database.execute(
                f"UPDATE rolls_roll SET house_rules = '{json.dumps(was)}' WHERE id = {pk}"
            )
    assert old.server.manage("migrate").returncode == 0
    after = old.tables()
    campaign, *rolls = (
        row["rule_changes"] if old.url else json.loads(row["rule_changes"])
        for row in after["characters_campaign"][:1] + after["rolls_roll"][:4]
    )
    assert campaign == {"doubles_earn": "karma", "trouble_bonus": True, "starting_karma": 4}
    assert rolls == [now for _, now in written.values()]


@pytest.mark.parametrize("release", ["1.0", "1.1"])
def test_migrating_works_out_aims_and_the_way_that_pools_count(old):
    before = old.tables()
    assert old.server.manage("migrate").returncode == 0
    after = old.tables()
    aims = {(roll["at_name"], roll["defender_name"]) for roll in after["rolls_roll"]}
    assert (len(aims) > 1, all(at == defender for at, defender in aims)) == (True, True)
    starts = {
        line["pool_id"]: line["amount"]
        for line in before["characters_ledgerentry"]
        if line["kind"] == "opening"
    }
    for pool in after["characters_pool"]:
        started_high = starts.get(pool["id"], 0) > (pool["maximum"] or 0) // 2
        assert (pool["counts"] == "down") == (started_high and not pool["built_in"])


def test_migrating_makes_the_first_pool_of_a_sheets_own_its_harm_pool(old):
    own = {}
    for pool in sorted(old.tables()["characters_pool"], key=itemgetter("position", "id")):
        if not (pool["built_in"] or pool.get("removed")):
            own.setdefault(pool["character_id"], []).append(pool["id"])
    assert own
    assert old.server.manage("migrate").returncode == 0
    marked = {pool["id"] for pool in old.tables()["characters_pool"] if pool["harm"]}
    assert marked == {pools[0] for pools in own.values()}


KINDS = {
    "1.0": {"no player": 2, "unexplained": 2, "has_stock_name": 1},
    "1.1": {"notes": 2, "new player": 2, "no player": 2, "has_stock_name": 2},
    "1.2": {"notes": 4, "new player": 2, "no player": 2, "has_stock_name": 3}
    | {"unexplained": 5, "at_off_stage": 2},
}
FLAGS = {
    "characters_ledgerentry": "unexplained",
    "characters_user": "has_stock_name",
    "rolls_roll": "at_off_stage",
}


def test_migrating_gives_kinds_to_rows_that_had_only_words(old, release):
    assert old.server.manage("migrate").returncode == 0
    after = old.tables()
    found = Counter(change["kind"] for change in after["characters_sheetchange"])
    found.update(flag for name, flag in FLAGS.items() for row in after[name] if row[flag])
    del found["other"]
    assert found == KINDS[release]


@pytest.mark.parametrize("release", ["1.0"])
def test_an_upgrade_that_is_killed_at_its_last_step_has_not_begun(old):
    """Anything that an earlier step had committed would still be there."""
    before = old.tables()
    killed = old.server.manage("shell", "-c", KILLED_UPGRADE)
    assert (killed.returncode, old.tables()) == (-signal.SIGKILL, before)
    assert old.server.manage("migrate").returncode == 0


def test_the_table_plays_on_with_nobody_signed_out(old):
    with old.serving():
        ann, gail = old.visitor("ann").with_token(), Visitor(old.server.url)
        gail.token = old.logins["token"]
        assert ann.api("GET", "/me")["username"].startswith("guest-")
        sheet = ann.http.get("/characters/1/").text
        assert ("Sneak past" in sheet, "Palm the key" in sheet) == (True, True)
        assert "Still blind" not in sheet
        assert "Palm the key" not in old.visitor("zhanna").http.get("/campaigns/1/").text

        roll = ann.roll({"id": 1}, faces=[2, 3])
        assert ann.api("POST", f"/rolls/{roll['id']}/spend")["spent"] == 2
        assert ann.api("GET", "/characters/1")["pools"][0] == {"name": "Karma", "balance": 6}

        gail.post("/sign-in/", username="gail", password=PASSWORD)
        for campaign in (one["id"] for one in gail.api("GET", "/campaigns")):
            for page in ("", "screen/", "log/", "recap/", "luck/"):
                gail.http.get(f"/campaigns/{campaign}/{page}").raise_for_status()
            gail.api("POST", "/campaigns/import", gail.export({"id": campaign}))
        old.visitor("ada").http.get("/admin/characters/character/1/change/").raise_for_status()


@pytest.mark.parametrize("release", ["1.1", "1.2"])
def test_links_tags_and_debts_outlive_an_upgrade(old):
    with old.serving():
        stranger, gail = Visitor(old.server.url), old.visitor("gail").with_token()
        assert "Straße" in stranger.http.get(old.logins["shared"]).text
        display = stranger.http.get(old.logins["display"]).text
        assert ("The gate" in display, "Palm the key" in display) == (True, False)
        assert "They crossed." in gail.http.get("/campaigns/1/recap/?session=1").text
        tags = gail.api("GET", "/characters/1")["tags"]
        assert [tag["name"] for tag in tags] == ["Fine picks", "Rope"]

        # Karma from a voided roll had been spent on the next, so the refund of that settles it.
        bought, voided = gail.api("GET", "/campaigns/1/rolls?character=2")["items"]
        assert "already spent" in gail.http.get(f"/rolls/{voided['id']}/").text
        gail.api("POST", f"/rolls/{bought['id']}/undo")
        assert gail.api("GET", "/characters/2")["pools"][0] == {"name": "Karma", "balance": 0}


@pytest.mark.parametrize("release", ["1.2"])
def test_what_was_sent_before_an_upgrade_has_no_second_effect_after_it(old):
    sent = old.logins["sent"]
    with old.serving():
        ann, gail = old.visitor("ann"), old.visitor("gail").with_token()
        before = gail.api("GET", "/characters/1"), gail.api("GET", "/campaigns")

        for call, amount in zip(sent["calls"], ("change", "amount"), strict=True):
            key = {"Idempotency-Key": call["key"]}
            assert gail.call("POST", call["path"], call["body"], **key).status_code == 200
            other = call["body"] | {amount: 1}
            assert gail.call("POST", call["path"], other, **key).status_code == 409

        change = sent["change"]
        headers = {"Fivefold-User": change["user"], "Idempotency-Key": change["key"]}
        reply = ann.post(change["path"], headers | {"HX-Request": "true"}, **change["data"])
        assert change["notice"] in reply.raise_for_status().text
        assert undo_in(reply) == change["undo"]

        assert (gail.api("GET", "/characters/1"), gail.api("GET", "/campaigns")) == before
        ann.post(change["undo"], {"HX-Request": "true"}).raise_for_status()
        assert gail.api("GET", "/characters/1")["pools"][-1]["balance"] == 2

        form = sent["form"]
        assert gail.post(form["path"], **form["data"]).headers["Location"] == form["led_to"]


@pytest.mark.parametrize("release", ["1.2"])
def test_a_fight_goes_on_after_an_upgrade(old):
    with old.serving():
        gail = old.visitor("gail").with_token()
        for campaign in (2, 3):
            scene = gail.api("GET", f"/campaigns/{campaign}/scene")
            assert (scene["name"], scene["round"], len(scene["on_stage"])) == ("The gate", 2, 3)
            hero = gail.api("GET", f"/campaigns/{campaign}/characters")[0]
            assert gail.http.get(hero["portrait_url"]).headers["Content-Type"] == "image/webp"

            # A step back restores the tag that ended with round 1.
            gail.api("PATCH", f"/campaigns/{campaign}/scene", {"round": 1})
            tags = gail.api("GET", f"/characters/{hero['id']}")["tags"]
            assert {t["name"] for t in tags} - {t["name"] for t in hero["tags"]} == {"Blessed"}

            gail.call("DELETE", f"/campaigns/{campaign}/scene").raise_for_status()
            copies = [gail.api("GET", f"/characters/{pk}") for pk in scene["on_stage"]]
            assert [copy["retired"] for copy in copies] == [True] * 3
