"""The calls that run a table: listing, settings, the stage, pools, plain dice and undo."""

import pytest

from tests.cast import Table


def test_lists_hold_only_what_the_caller_may_see(table):
    Table()
    [campaign] = table.player.api("GET", "/campaigns").json()
    assert (campaign["id"], campaign["invite_code"]) == (str(table.campaign.pk), None)
    path = f"/campaigns/{table.campaign.pk}/characters"
    seen = {one["name"]: one["pools"] for one in table.player.api("GET", path).json()}
    assert (list(seen), seen["Anselm"]) == (["Wren", "Anselm"], None)
    assert len(table.gm.api("GET", path).json()) == 3


def test_a_patch_changes_only_what_it_names(table):
    path = f"/campaigns/{table.campaign.pk}"
    table.gm.api("PATCH", path, {"open_rolls": True, "doubles_earn": "karma"})
    reply = table.gm.api("PATCH", path, {"name": " Salt "}).json()
    assert (reply["name"], reply["open_rolls"], reply["doubles_earn"]) == ("Salt", True, "karma")


@pytest.mark.parametrize(
    "body", [{"system": "dicex"}, {"name": ""}, {"open_rolls": None}, {"starting_karma": 21}]
)
def test_a_bad_setting_is_refused(table, body):
    assert table.gm.api("PATCH", f"/campaigns/{table.campaign.pk}", body).status_code == 422


def test_the_stage(table):
    for on_stage in (True, False):
        npc = table.gm.api(
            "POST", f"/characters/{table.npc.pk}/stage", {"on_stage": on_stage}
        ).json()
        assert (
            npc["on_stage"] is on_stage is ("Ogre" in table.player.reads("table", table.campaign))
        )
    assert (
        table.gm.api("POST", f"/campaigns/{table.campaign.pk}/characters", npc).status_code == 201
    )
    assert (
        table.gm.api("POST", f"/characters/{table.hero.pk}/stage", {"on_stage": True}).status_code
        == 409
    )


def test_a_pool_changes_once_for_a_key(table):
    path, key = f"/characters/{table.hero.pk}/pools", {"Idempotency-Key": "k"}
    for _ in "12":
        reply = table.player.api("POST", path, {"name": "wounds", "change": 2, "reason": "Ow"}, key)
        assert reply.json()["pools"][2] == {
            "name": "Wounds",
            "balance": 3,
            "maximum": 3,
            "counts": "up",
            "harm": True,
        }
    other = table.player.api("POST", path, {"name": "Wounds", "change": -1}, key)
    assert (other.status_code, table.balance("Wounds")) == (409, 3)
    refused = [("Wounds", 1, 409), ("Karma", 1, 403), ("Luck", 1, 422), ("Wounds", 0, 422)]
    for name, change, status in refused:
        assert (
            table.player.api("POST", path, {"name": name, "change": change}).status_code == status
        )


def test_plain_dice(table):
    path, key = f"/campaigns/{table.campaign.pk}/dice", {"Idempotency-Key": "k"}
    first, again = (table.player.api("POST", path, {"dice": "2D6 + 1"}, key).json() for _ in "12")
    assert (first, first["result"]) == (again, sum(first["faces"]) + 1)
    assert (
        table.player.api("POST", path, {"dice": "d6", "visibility": "blind"}).json()["faces"]
        is None
    )
    assert table.player.api("POST", path, {"dice": "many"}).status_code == 422


def test_undo(table):
    roll = table.roll(2, 3)
    table.player.api("POST", f"/rolls/{roll.pk}/spend")
    undone = table.player.api("POST", f"/rolls/{roll.pk}/undo").json()
    assert (undone["outcome"], undone["offer"]["cost"], table.balance()) == ("failure", 2, 5)
