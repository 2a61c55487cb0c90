"""Counters are the campaign's own pools. Gear can be given to another character."""

import pytest

from characters.actions import counters, encounters, tags
from characters.models import Campaign, Pool
from characters.sheets.sheet import TagRow
from rolls.actions import sharing
from tests.cast import assert_ledgers_balance, text_of, undo_in
from tests.markup import parsed


def add(table, by=None, **body):
    body = {"name": "The tide", "visibility": "public"} | body
    reply = (by or table.gm).api("POST", f"/campaigns/{table.campaign.pk}/counters", body)
    return (
        Pool.objects.get(pk=reply.json()["id"]) if reply.status_code == 201 else reply.status_code
    )


def change(person, counter, amount, key="", **body):
    path = f"/counters/{counter.pk}/change"
    reply = person.api("POST", path, {"change": amount} | body, {"Idempotency-Key": key})
    return reply.json()["value"] if reply.status_code == 200 else reply.status_code


def listed(person):
    found = person.api("GET", f"/campaigns/{person.member.campaign_id}/counters").json()
    return {one["name"]: one["value"] for one in found}


def test_a_counter_stops_at_its_limits_and_a_repeat_changes_nothing(table):
    tide = add(table, value=2, maximum=6)
    changes = [(3, "k"), (3, "k"), (1, "k"), (9, ""), (-9, ""), (0, "")]
    assert [change(table.gm, tide, *one) for one in changes] == [5, 5, 409, 6, 0, 422]
    assert_ledgers_balance()


@pytest.mark.parametrize(
    ("settings", "result"),
    [
        ({}, 403),
        ({"players_may_change": True}, 1),
        ({"players_may_change": True, "visibility": "private"}, 404),
    ],
)
def test_players_change_one_only_if_a_gm_allows_that(table, settings, result):
    counter = add(table, **settings)
    assert change(table.player, counter, 1) == result
    tap = table.player.tap("adjust-pool", counter, amount=1).status_code
    assert tap == (200 if result == 1 else result)
    assert table.player.tap("counter", counter, name="Mine").status_code == max(result, 403)
    assert add(table, table.player, name="Mine") == 403


def test_an_undo_replays_as_for_any_pool(table):
    purse = add(table, name="Silver", maximum=5, players_may_change=True)
    first = table.player.tap("adjust-pool", purse, amount=4)
    assert "+4 Silver. Now 4/5." in first.text
    table.other.tap("adjust-pool", purse, amount=3, clamp="on")
    table.player.client.post(undo_in(first))
    assert listed(table.other) == {"Silver": 3}
    counters.edit_counter(table.gm.member, purse, {"players_may_change": False})
    theirs = table.gm.tap("adjust-pool", purse, amount=1)
    assert table.player.client.post(undo_in(theirs)).status_code == 403


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"name": "THE TIDE"}, 409),
        ({"name": "A", "value": 7, "maximum": 6}, 422),
        ({"name": "B"}, 409),
    ],
)
def test_what_cannot_be_added(table, monkeypatch, body, status):
    add(table)
    monkeypatch.setattr(counters, "MOST_COUNTERS", 1 if body == {"name": "B"} else 9)
    assert add(table, **body) == status


def test_counters_show_on_three_pages_and_a_small_one_is_a_clock(table):
    add(table, value=2, maximum=12)
    add(table, name="Silver", value=42, maximum=13 + 42)
    add(table, name="Doom", visibility="private")
    code = sharing.open_display(table.gm.member)
    pages = [
        table.gm.get("screen", table.campaign),
        table.player.get("table", table.campaign),
        table.visitor.get("display", code),
    ]
    for page, count in zip(map(parsed, pages), (3, 2, 2), strict=True):
        clock = page.one(cls="clock")
        assert (len(clock.all("path")), len(clock.all(cls="on"))) == (12, 2)
        assert len(page.all(cls="counter")) == count


def test_a_public_change_is_announced_and_a_secret_past_stays_secret(table):
    tide = add(table, maximum=6, visibility="private")
    cursor = {"Fivefold-Cursor": str(Campaign.objects.get().revision)}
    change(table.gm, tide, 2, reason="The traitor")
    counters.edit_counter(table.gm.member, tide, {"secret": False})
    change(table.gm, tide, 1, reason="Night falls")
    news = text_of(table.player.get("news-feed", table.campaign, headers=cursor))
    assert news.strip() == "The tide: +1, now 3 of 6 · Gail: Night falls"
    assert "traitor" not in table.player.dialog("counter", tide)
    assert "traitor" in table.gm.dialog("counter", tide)


def test_a_removed_counter_comes_back_with_its_value(table):
    tide = add(table, value=3)
    notice = table.gm.tap("remove-counter", tide)
    assert (listed(table.gm), change(table.gm, tide, 1)) == ({}, 404)
    table.gm.client.post(undo_in(notice))
    assert listed(table.player) == {"The tide": 3}


def test_an_edit_changes_only_what_its_user_changed(table):
    tide = add(table, maximum=6)
    form = parsed(table.gm.get("counter", tide)).one("form").values | {"audience": "see"}
    counters.edit_counter(table.gm.member, tide, {"secret": True})
    table.gm.tap("counter", tide, **form | {"name": "The flood"})
    assert (listed(table.gm), listed(table.player)) == ({"The flood": 0}, {})


def test_an_encounter_brings_a_fresh_counter_each_time(table):
    body = {"name": "Chase", "counter": {"name": "Lead", "maximum": 8, "visibility": "public"}}
    made = table.gm.api("POST", f"/campaigns/{table.campaign.pk}/encounters", body).json()
    assert made["counter"] == body["counter"]
    for _ in range(2):
        scene = encounters.start_encounter(table.gm.member, table.campaign.encounters.get())
        assert listed(table.player) == {"Lead": 0}
        change(table.gm, table.campaign.counters.in_use().get(), 5)
        encounters.finish_scene(table.gm.member, scene.pk)
        assert listed(table.gm) == {}


def test_an_admin_changes_a_counter_through_its_ledger(table, admin_client):
    tide = add(table)
    admin_client.post(f"/admin/characters/counter/{tide.pk}/change/", {"change": 2})
    assert listed(table.player) == {"The tide": 2}
    assert "In the admin" in admin_client.get("/admin/characters/ledgerentry/").text
    assert "Karma" not in admin_client.get("/admin/characters/counter/").text


def test_gear_is_given_whole_and_once(table):
    picks = TagRow(name="Picks", modifier=1, description="Fine ones.")
    tags.set_tag(table.gm.member, [table.hero], picks)
    data = {"tag": table.hero.tags.get().pk, "to": table.friend.pk}
    assert (
        table.player.tap("give-tag", table.hero, **data | {"to": table.npc.pk}).status_code == 409
    )
    table.configure(sheets_locked=True)
    assert table.player.tap("give-tag", table.hero, **data).status_code == 403
    table.configure(sheets_locked=False)
    assert [table.player.tap("give-tag", table.hero, **data).status_code for _ in "12"] == [
        200,
        409,
    ]
    assert table.friend.tags.get().as_row().model_dump() == picks.model_dump()
    assert table.friend.changes.first().summary.endswith("(From Wren.)")
    assert not table.hero.tags.exists()


def test_giving_replaces_nothing_and_names_no_npc_off_stage(table):
    tags.set_tag(table.gm.member, [table.hero, table.npc], TagRow(name="Rope"))
    rope = table.npc.tags.get().pk
    assert table.gm.tap("give-tag", table.npc, tag=rope, to=table.hero.pk).status_code == 409
    table.gm.tap("give-tag", table.npc, tag=rope, to=table.friend.pk)
    assert table.friend.changes.first().summary == "Added tag Rope. (From an NPC.)"
