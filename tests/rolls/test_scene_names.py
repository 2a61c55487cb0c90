"""A scene's two names: its encounter's, for the GMs, and the one that a GM gives the players."""

import pytest

from characters.actions import encounters, reuse
from characters.models import Encounter, Scene
from tests.markup import parsed

SECRET = "The abbot betrays them"


@pytest.fixture
def scene(table):
    encounter = encounters.save_encounter(table.gm.member, None, SECRET, "", [])
    table.gm.tap("start-scene", table.campaign, encounter=encounter.pk)
    table.roll(1, 2)
    return Scene.objects.get()


def test_gms_see_their_own_name_except_where_they_read_aloud(table, scene):
    for route in ("screen", "table", "log"):
        assert SECRET in table.gm.reads(route, table.campaign)
    for route in ("recap", "recap-markdown"):
        assert SECRET not in table.gm.reads(route, table.campaign)
    assert f"{SECRET} secret" in table.gm.reads("recap", table.campaign, secrets="on")
    assert f"{SECRET} **(secret)**" in table.gm.reads(
        "recap-markdown", table.campaign, secrets="on"
    )


def test_a_running_scene_is_named_and_unnamed(table, scene):
    table.gm.tap("name-scene", table.campaign, scene, name="Vespers")
    assert "Vespers" in table.player.reads("table", table.campaign)
    bar = parsed(table.gm.get("screen", table.campaign)).one(id="scene")
    assert (bar.one("h1").text, "Players see Vespers" in bar.text) == (SECRET, True)
    table.gm.tap("name-scene", table.campaign, scene, name="")
    assert "Vespers" not in table.player.reads("table", table.campaign)


def test_a_late_name_does_not_reach_the_next_scene(table, scene):
    table.gm.tap("end-scene", table.campaign, scene)
    table.gm.tap("start-scene", table.campaign)
    table.gm.tap("name-scene", table.campaign, scene, name="Vespers")
    assert [one.name for one in Scene.objects.all()] == ["", ""]


def test_the_api_gives_each_their_name(table, scene):
    path = f"/campaigns/{table.campaign.pk}/scene"

    def names():
        replies = (one.api("GET", path).json() for one in (table.gm, table.player))
        return [(reply["name"], reply.get("name_is_secret")) for reply in replies]

    assert names() == [(SECRET, True), ("", None)]
    assert table.player.api("PATCH", path, {"name": "Mine"}).status_code == 403
    assert table.gm.api("PATCH", path, {}).status_code == 422
    assert table.gm.api("PATCH", path, {"name": "Vespers"}).json()["round"] == 1
    assert names() == [("Vespers", None)] * 2


def test_a_ready_name_is_saved_and_goes_wherever_its_encounter_does(table):
    table.gm.post("new-encounter", table.campaign, name=SECRET, scene_name="Vespers")
    gm = reuse.start_from(table.gm.member, "Again", with_party=False)
    [listed] = table.gm.api("GET", f"/campaigns/{gm.campaign_id}/encounters").json()
    assert table.gm.api("PUT", f"/encounters/{listed['id']}", listed).json() == listed
    scene = encounters.start_encounter(gm, Encounter.objects.get(campaign=gm.campaign))
    assert (scene.name, scene.gm_name) == ("Vespers", SECRET)
