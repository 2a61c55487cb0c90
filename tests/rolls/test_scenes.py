"""Rounds, who has acted, and tags that run out."""

import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.actions import scenes
from characters.actions.editing import copy_npc
from characters.actions.stage import clear_away, set_on_stage
from characters.errors import Refused
from rolls.actions import aiming, requests
from rolls.actions.orders import Terms
from rolls.actions.rulings import void_roll
from tests.cast import url
from tests.factories import DiceRollFactory
from tests.markup import parsed


@pytest.fixture
def scene(table):
    set_on_stage(table.gm.member, table.npc, True)
    scenes.start_scene(table.gm.member, "Ambush")
    return table


def call(table, method, body="", by=None):
    return (by or table.gm).api(method, f"/campaigns/{table.campaign.pk}/scene", body)


def acted(table, by=None):
    ids = call(table, "GET", by=by).json()["acted"]
    return [one.name for one in table.campaign.characters.filter(pk__in=ids)]


def go(table, number):
    return call(table, "PATCH", {"round": number})


def tick(table, value, by=None):
    return (by or table.player).api("POST", f"/characters/{table.hero.pk}/acted", {"acted": value})


def give(table, name, until, who=None, **tag):
    path = f"/characters/{(who or table.hero).pk}/tags"
    return table.gm.api("POST", path, {"name": name, "until": until} | tag)


def tags(table):
    return sorted(table.hero.tags.values_list("name", flat=True))


def test_a_scene_through_the_api(table):
    for method in ("GET", "PATCH", "DELETE"):
        assert call(table, method, {"round": 1}).status_code == 404
    assert (tick(table, True).status_code, give(table, "Blessed", 1).status_code) == (409, 409)
    set_on_stage(table.gm.member, table.npc, True)
    started = call(table, "POST", {"name": " Ambush "})
    assert (started.status_code, started.json()) == (
        201,
        {"name": "Ambush", "round": 1, "acted": [], "on_stage": [str(table.npc.pk)]},
    )
    assert call(table, "POST").status_code == 409
    for method, body in (("POST", ""), ("PATCH", {"round": 2}), ("DELETE", "")):
        assert call(table, method, body, by=table.player).status_code == 403
    steps = [go(table, number).status_code for number in (0, 3, 2, 2, 4, 3, 1, 2)]
    assert steps == [409, 409, 200, 200, 409, 200, 409, 200]
    assert (
        table.player.api("POST", f"/characters/{table.hero.pk}/rolls", {"trait": "Nimble"}).json()[
            "round"
        ]
        == 2
    )
    assert (call(table, "DELETE").status_code, table.roll().round) == (204, None)


def test_a_scene_outlasts_its_session(scene, wait):
    first = scene.roll()
    wait(hours=7)
    later = scene.roll()
    assert (later.session == first.session, later.scene, later.opens_round) == (
        False,
        first.scene,
        False,
    )


def test_a_late_tap_does_nothing_to_the_next_scene_or_round(scene):
    first = scene.campaign.scene
    scenes.end_scene(scene.gm.member)
    second = scenes.start_scene(scene.gm.member)
    for route in ("go-to-round", "end-scene"):
        assert scene.gm.tap(route, scene.campaign, first, round=2).status_code == 409
    go(scene, 2)
    late = f"{url('tick', scene.hero)}?scene={second.pk}&round=1"
    assert scene.player.client.post(late, {"acted": "yes"}).status_code == 409
    assert acted(scene) == []


def test_a_test_acts_and_plain_dice_or_a_void_do_not(scene):
    DiceRollFactory(member=scene.player.member, character=scene.hero, dice="d6")
    assert acted(scene) == []
    first, second = scene.roll(), scene.roll(visibility="blind")
    void_roll(scene.gm.member, first)
    assert acted(scene) == acted(scene, scene.other) == ["Wren"]
    void_roll(scene.gm.member, second)
    assert acted(scene) == []


def test_a_tick_holds_until_the_next_test_or_round_and_comes_back_with_its_round(scene):
    scene.roll()
    assert tick(scene, False).json()["acted"] == []
    scene.roll()
    assert acted(scene) == ["Wren"]
    go(scene, 2)
    assert acted(scene) == []
    tick(scene, True)
    scene.roll(who=scene.npc)
    go(scene, 3)
    assert (acted(scene), go(scene, 2).status_code, acted(scene)) == ([], 200, ["Wren", "Ogre"])
    assert tick(scene, False, by=scene.other).status_code == 403


def test_a_roll_made_off_stage_ticks_nobody_for_players(scene):
    set_on_stage(scene.gm.member, scene.npc, False)
    scene.roll(who=scene.npc)
    assert (acted(scene), acted(scene, scene.player)) == (["Ogre"], [])
    set_on_stage(scene.gm.member, scene.npc, True)
    assert acted(scene, scene.player) == []


def test_the_bar_leaves_out_those_who_are_down_and_a_player_gets_one_line(scene):
    assert "Round 1 yet to act" in scene.player.reads("sheet", scene.hero)
    scene.roll()
    assert "Round 1 · 1 of 3 has acted" in scene.gm.reads("screen", scene.campaign)
    assert "Ambush · Round 1 · Wren has acted" in scene.player.reads("table", scene.campaign)
    scene.gm.tap("adjust-pool", scene.hero.pools.get(name="Wounds"), entry="3")
    assert "0 of 2 have acted" in scene.gm.reads("screen", scene.campaign)


def test_a_table_with_no_scene_sees_none_of_it(table):
    table.roll()
    for person, route, of in (
        (table.player, "sheet", table.hero),
        (table.player, "log", table.campaign),
        (table.gm, "screen", table.campaign),
    ):
        assert not re.search("Round|acted|to act|Apply", person.get(route, of).text)


def test_the_log_marks_where_each_round_begins(scene):
    for number, labels in ((1, "AB"), (2, "C")):
        go(scene, number)
        for label in labels:
            scene.roll(label=f"~{label}")
    live = re.findall(r"~\w|Round \d(?! ·)", scene.other.reads("table", scene.campaign))
    assert live == ["~C", "Round 2", "~B", "~A", "Round 1"]
    found = scene.other.reads("log", scene.campaign, q="~b")
    assert re.findall(r"Ambush · Round \d", found) == ["Ambush · Round 1"]


def test_timed_tags_end_say_so_and_come_back(scene):
    for name, until in (("A", 1), ("B", "2"), ("C", "Scene"), ("D", None)):
        assert give(scene, name, until).status_code == 201
    given = scene.player.api("GET", f"/characters/{scene.hero.pk}").json()["tags"]
    assert [tag.get("until") for tag in given] == [1, 2, "scene", None]
    assert re.search("A to round 1.*C to the scene's end", scene.player.reads("sheet", scene.hero))
    cursor = {
        "Fivefold-Cursor": scene.player.get("table-feed", scene.campaign)["Fivefold-Revision"]
    }
    reply = scene.gm.tap("go-to-round", scene.campaign, scene.campaign.scene, round=2)
    assert "A ended for Wren." in reply.text
    news = scene.player.get("table-feed", scene.campaign, headers=cursor).text
    assert "Removed tag A. (Round 1 ended.)" in news
    assert give(scene, "E", 1).status_code == 409
    seen = [go(scene, number) and "".join(tags(scene)) for number in (3, 2, 1, 2)]
    assert seen == ["CD", "BCD", "ABCD", "BCD"]
    call(scene, "DELETE")
    assert tags(scene) == ["D"]


@pytest.mark.parametrize("until", [0, -1, 1000, True, 1.5, "next", "", [1]])
def test_a_tag_names_a_round_or_the_scene(scene, until):
    assert give(scene, "A", until).status_code == 422


def test_a_void_gives_back_no_tag_whose_time_is_over(scene):
    give(scene, "Helped", 1, modifier=1, use="once")
    give(scene, "Luck", "scene", modifier=1, use="once")
    roll = scene.roll()
    go(scene, 2)
    void_roll(scene.gm.member, roll)
    assert (tags(scene), go(scene, 1).status_code, tags(scene)) == (
        ["Luck"],
        200,
        ["Helped", "Luck"],
    )
    roll = scene.roll()
    call(scene, "DELETE")
    call(scene, "POST")
    void_roll(scene.gm.member, roll)
    assert tags(scene) == []


def test_a_file_a_text_and_a_copy_leave_a_timed_tag_out(scene):
    sent = give(scene, "Dazzled", 2, who=scene.npc).json()
    file = json.loads(scene.gm.get("download", scene.npc).text)
    assert "tags" not in file
    assert "Dazzled" not in scene.gm.reads("as-text", scene.npc)
    assert not copy_npc(scene.gm.member, scene.npc, 1)[0].tags.exists()
    again = scene.gm.api("POST", f"/campaigns/{scene.campaign.pk}/characters", sent)
    assert (again.status_code, "tags" in again.json()) == (201, False)


def test_a_tags_form_sets_keeps_and_lifts_its_time(scene):
    form = {"name": "Prone", "use": "always"}
    scene.player.tap("edit-tag", scene.hero, **form, until="30")
    path = f"{url('edit-tag', scene.hero)}?tag={scene.hero.tags.get().pk}"
    assert 'value="30" selected' in scene.player.client.get(path).text
    scene.player.client.post(path, form)
    assert scene.hero.tags.get().until is None


def test_a_timed_tag_does_not_take_the_place_of_a_lasting_one(scene):
    give(scene, "Shield", None)
    form = {"characters": [scene.npc.pk, scene.hero.pk], "name": "shield", "use": "always"}
    reply = scene.gm.tap("tag-several", scene.campaign, **form, until=1)
    assert ("would lose it" in reply.text, scene.npc.tags.exists()) == (True, False)


def test_a_tag_for_several_ticked_rows(scene):
    form = {"characters": [scene.hero.pk, scene.npc.pk], "name": "Prone", "use": "always"}
    scene.gm.tap("tag-several", scene.campaign, **form, until="scene")
    assert [one.tags.get().until for one in (scene.hero, scene.npc)] == ["scene"] * 2
    removals = [scene.gm.tap("tag-several", scene.campaign, **form, remove="") for _ in "12"]
    assert [reply.status_code for reply in removals] == [200, 409]
    assert not scene.npc.tags.exists()


def test_the_display_says_who_is_to_act_who_attacked_whom_and_who_is_down(scene):
    scene.configure(display_code="code")
    scene.roll(who=scene.npc, at=scene.hero.pk)
    scene.roll(who=scene.friend, at=scene.npc.pk, visibility="private")
    scene.gm.tap("adjust-pool", scene.hero.pools.get(name="Wounds"), entry="3")
    page = scene.visitor.reads("display", "code")
    assert "Round 1 Ambush" in page
    assert "The party Wren ○ Anselm ✓ On stage Ogre ✓ → Wren This" in page
    scene.configure(show_harm=True)
    assert "Wren ○ down Anselm ✓ unhurt" in scene.visitor.reads("display", "code")


def test_the_displays_tally_outlasts_later_rolls_and_those_who_leave(scene):
    scene.configure(display_code="code")
    gm = scene.gm.member
    requests.request_rolls(gm, [scene.hero, scene.npc], Terms("Duck", 0, None, "public"))
    for who in (scene.hero, scene.npc):
        scene.roll(6, 1, who=who, request=who.requests.get().pk)
    clear_away(gm, [scene.npc])
    scene.campaign.characters.filter(npc=True).update(name="The Duke")
    scene.roll()
    assert "Duck 2 of 2 succeeded Wren Success Ogre Success" in scene.visitor.reads(
        "display", "code"
    )
    requests.withdraw_request(gm, scene.hero.requests.get().batch)
    assert "2 of 2" not in scene.visitor.reads("display", "code")


@pytest.mark.parametrize("is_before_the_scene", [False, True])
def test_an_answered_request_leaves_the_display_when_a_scene_ends(scene, is_before_the_scene):
    scene.configure(display_code="code")
    if is_before_the_scene:
        scenes.end_scene(scene.gm.member)
    requests.request_rolls(scene.gm.member, [scene.hero], Terms("Duck", 0, None, "public"))
    scene.roll(request=scene.hero.requests.get().pk)
    if is_before_the_scene:
        scenes.start_scene(scene.gm.member)
    assert "The GM asks" in scene.visitor.reads("display", "code")
    scenes.end_scene(scene.gm.member)
    assert "The GM asks" not in scene.visitor.reads("display", "code")


def test_the_head_of_a_sheet_has_the_pool_for_harm_in_a_scene_and_after_it(scene):
    def balances():
        page = parsed(scene.player.get("sheet", scene.hero))
        karma, harm = page.one(id="balances").all(cls="balance")
        return [karma.text, harm.text + " " + harm.one(cls="pips")["aria-label"]]

    assert balances() == ["5 Karma", "Wounds 1 of 3"]
    scenes.end_scene(scene.gm.member)
    assert balances() == ["5 Karma", "Wounds 1 of 3"]


def test_the_screen_grows_only_as_the_cast_does(dicex):
    gm = dicex.gm.member
    scenes.start_scene(gm)
    dicex.configure(show_harm=True, display_code="code")

    def grown_by(count):
        for npc in copy_npc(gm, dicex.npc, count, on_stage=True):
            aiming.aim(gm, npc, dicex.hero.pk)
            dicex.roll(who=npc, aim=dicex.hero.pk)
        cursor = {"Fivefold-Cursor": str(dicex.campaign.revision)}
        with CaptureQueriesContext(connection) as queries:
            size = len(dicex.gm.get("screen-feed", dicex.campaign, headers=cursor).content)
            dicex.visitor.get("display", "code")
        return len(queries), size

    grown_by(1)
    queries, sizes = zip(*(grown_by(count) for count in (2, 10, 10, 10)), strict=True)
    assert len(set(queries)) == 1
    assert sizes[3] - sizes[2] < 1.05 * (sizes[1] - sizes[0])


def test_a_gm_answers_for_a_player_who_is_away(table):
    requests.request_rolls(table.gm.member, [table.hero], Terms("Duck", -1, None, "public"))
    asked = table.hero.requests.get()
    screen = parsed(table.gm.get("screen", table.campaign, chosen=table.hero.pk))
    tick = screen.one(id=f"answer-{asked.pk}")
    assert (tick.text, tick.one(name="request")["value"]) == ("Answer Duck for them", str(asked.pk))
    table.gm.tap("roll-row", table.hero, test="unskilled", visibility="public", request=asked.pk)
    asked.refresh_from_db()
    assert (asked.roll.label, asked.roll.by_gm) == ("Duck", True)


def test_the_admin_lists_and_ends_scenes(scene, admin_client):
    give(scene, "Blessed", 2)
    assert (
        "to round 2" in admin_client.get(url("admin:characters_character_change", scene.hero)).text
    )
    path = url("admin:characters_scene_changelist")
    assert "Ambush" in admin_client.get(path).text
    admin_client.post(path, {"action": "end_scenes", "_selected_action": scene.campaign.scene_id})
    assert tags(scene) == []
    with pytest.raises(Refused, match="ended"):
        scenes.go_to_round(scene.gm.member, 2)


@pytest.mark.parametrize("game", ["five-by-five", "dicex"])
def test_each_demo_is_in_a_scene_with_harm_applied(table, game):
    page = table.outsider.client.get(table.outsider.post("demo", game=game).url).text
    assert ("Round 2" in page, "applied " in page) == (True, True)


@pytest.mark.parametrize(
    ("until", "words"),
    [(3, "to round 3"), ("scene", "to the scene's end"), (None, "until it is removed")],
)
def test_the_history_says_how_long_a_tag_now_lasts(scene, until, words):
    give(scene, "Blessed", 2)
    give(scene, "Blessed", until)
    assert f"Blessed now lasts {words}." in scene.player.reads("history", scene.hero)
