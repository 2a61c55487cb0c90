"""Tags on sheets and on rolls, and in every way in and out."""

import json

import pytest

from characters.actions.stage import set_on_stage
from characters.actions.tags import set_tag
from characters.history import read_sheet
from characters.paste.reader import read_paste
from characters.sheets.sheet import MOST_TAGS, TagRow
from characters.sheets.systems import SYSTEMS
from rolls.actions.orders import Terms
from rolls.actions.requests import request_rolls
from rolls.actions.rulings import void_roll
from rolls.rules.base import Test
from tests.cast import Table, export_campaign, text_of, url
from tests.factories import CharacterFactory

THREE = [
    {"name": "Broken arm", "modifier": -1, "use": "always"},
    {"name": "Fine lockpicks", "modifier": 1},
    {"name": "Helped by Bram", "modifier": 1, "use": "once"},
]


def give(table, *tags, to=None):
    for tag in tags:
        set_tag(table.gm.member, [to or table.hero], TagRow(**tag))


def names(character):
    return list(map(str, character.tags.all()))


def test_the_example_in_the_rules(db):
    table = Table()
    table.configure(system="five-by-five-ranked")
    table.campaign.refresh_from_db()
    table.hero.rows.filter(name="Nimble").update(value=6)
    give(table, *THREE)
    rolls = [table.roll(), table.roll(), table.roll(tags=["broken ARM", "Fine lockpicks"])]
    assert [roll.target for roll in rolls] == [6, 5, 6]
    assert "Nimble 6, with Broken arm and Helped by Bram" in table.other.reads("roll", rolls[0])


def test_tags_leave_trouble_plain_dice_and_defence_alone(table, dicex):
    give(table, *THREE)
    table.player.tap("sheet-dice", table.hero, dice="d6", visibility="public")
    assert (table.roll(test=Test.TROUBLE).tags, len(names(table.hero))) == ([], 3)
    give(dicex, THREE[0], to=dicex.friend)
    assert dicex.roll(defender=dicex.friend.pk).target == 10


def test_tags_add_to_a_requests_shift_and_stop_at_the_limit(table):
    give(table, {"name": "Blessed", "modifier": 7, "use": "always"})
    request_rolls(table.gm.member, [table.hero], Terms("Leap", 5, None, "public"))
    assert table.roll(request=table.hero.requests.get().pk).modifier == 10


def test_a_void_gives_back_what_was_used_up_and_a_retry_uses_nothing_more(table):
    give(table, THREE[2] | {"description": "Holds the lamp"})
    before = read_sheet(table.hero).model_dump()
    path, key = f"/characters/{table.hero.pk}/rolls", {"Idempotency-Key": "k"}
    for _ in "12":
        reply = table.player.api("POST", path, {"trait": "Nimble", "tags": ["Helped by Bram"]}, key)
        assert (reply.json()["tags"], names(table.hero)) == (["Helped by Bram"], [])
    assert table.player.api("POST", path, {"trait": "Nimble", "tags": []}, key).status_code == 409
    void_roll(table.gm.member, table.hero.rolls.get())
    assert read_sheet(table.hero).model_dump() == before
    assert "Removed tag Helped by Bram. (Used up.)" in table.player.reads("history", table.hero)


def test_a_page_toggles_the_chips_it_showed_and_other_tags_apply_as_usual(table):
    give(table, *THREE)
    arm, picks, _ = table.hero.tags.values_list("pk", flat=True)
    data = {"trait": table.hero.rows.first().pk, "visibility": "public"}
    table.player.tap("make-roll", table.hero, tag_shown=[arm, picks, 999], tag=[picks, 999], **data)
    assert [tag["name"] for tag in table.hero.rolls.get().tags] == [
        "Fine lockpicks",
        "Helped by Bram",
    ]


def test_the_api_adds_replaces_and_removes(table):
    path = f"/characters/{table.hero.pk}/tags"
    added = table.player.api("POST", path, {"name": "Rope 50/60", "modifier": None})
    assert added.status_code == 201
    changed = table.player.api("POST", path, {"name": "ROPE 50/60", "modifier": 2, "use": "Once"})
    assert (changed.status_code, changed.json()["tags"]) == (
        200,
        [{"name": "ROPE 50/60", "modifier": 2, "use": "once", "description": ""}],
    )
    assert table.other.api("GET", f"/characters/{table.hero.pk}").json()["tags"]
    assert table.player.api("POST", path, {"name": "A", "modifier": 11}).status_code == 422
    unknown = {"trait": "Nimble", "tags": ["Luck"]}
    assert (
        table.player.api("POST", f"/characters/{table.hero.pk}/rolls", unknown).status_code == 422
    )
    removed = table.player.api("DELETE", f"{path}/rope%2050%2F60").json()
    assert "tags" not in removed
    assert table.player.api("DELETE", f"{path}/rope").status_code == 404


def test_a_full_sheet_takes_no_more_and_none_of_several_gets_the_tag(table):
    give(table, *({"name": f"Thing {n}"} for n in range(MOST_TAGS)), to=table.friend)
    reply = table.gm.tap(
        "edit-tag", table.hero, name="Wet", use="always", characters=[table.friend.pk]
    )
    assert ("Anselm's is full" in reply.text, names(table.hero)) == (True, [])


def test_only_a_gm_gives_a_tag_to_several(table):
    data = {"name": "Wet", "use": "always", "modifier": "−1", "characters": [table.friend.pk]}
    assert table.player.tap("edit-tag", table.hero, **data).status_code == 422
    for _ in "12":
        table.gm.tap("edit-tag", table.hero, **data)
    assert names(table.hero) == names(table.friend) == ["Wet"]


def test_with_locked_sheets_a_player_changes_only_plain_gear(table):
    give(table, THREE[0])
    table.configure(sheets_locked=True)
    path = f"/characters/{table.hero.pk}/tags"
    edit = f"{url('edit-tag', table.hero)}?tag={table.hero.tags.get().pk}"
    refused = [
        table.player.api("POST", path, THREE[1]),
        table.player.api("POST", path, {"name": "Broken arm"}),
        table.player.api("DELETE", f"{path}/Broken arm"),
        table.player.client.post(edit, {"name": "Scratch", "use": "chosen"}),
    ]
    assert [reply.status_code for reply in refused] == [403] * 4
    assert table.player.api("POST", path, {"name": "Rope"}).status_code == 201
    newcomer = table.outsider.api("POST", f"/invites/{table.campaign.invite_code}/accept").json()
    text = {"text": "Odo\nKind 3\nGear: Magic sword (5 easier)"}
    assert (
        table.outsider.api(
            "POST", f"/campaigns/{newcomer['id']}/characters/paste", text
        ).status_code
        == 403
    )


def test_names_are_suggested_but_an_npcs_only_to_gms(table):
    give(table, {"name": "Poisoned"}, to=table.friend)
    give(table, {"name": "Cursed"}, to=table.npc)
    for person, offered in ((table.gm, [True, True]), (table.player, [True, False])):
        page = person.get("edit-tag", table.hero).text
        assert [name in page for name in ("Poisoned", "Cursed")] == offered


def test_tags_survive_a_copy_and_both_files(table):
    give(table, *THREE, to=table.npc)
    set_on_stage(table.gm.member, table.npc, True)
    table.roll(who=table.npc)
    table.gm.tap("duplicate", table.npc)
    file = table.gm.get("download", table.npc).json()
    upload = table.gm.api("POST", f"/campaigns/{table.campaign.pk}/characters", file).json()
    assert upload["tags"] == file["tags"]
    exported = export_campaign(table.campaign)
    copy = table.gm.api("POST", "/campaigns/import", exported).json()
    again = json.loads(table.gm.api("GET", f"/campaigns/{copy['id']}/export").getvalue())
    assert [len(one.get("tags", [])) for one in again["characters"]] == [0, 0, 2, 2, 2]
    assert again["rolls"][0]["tags"] == json.loads(exported)["rolls"][0]["tags"] != []


def test_the_log_finds_a_tag_and_the_csv_and_the_printed_sheet_hold_it(table):
    table.roll()
    give(table, {"name": "=Wet", "modifier": -1, "use": "always"})
    table.roll()
    found = table.other.api("GET", f"/campaigns/{table.campaign.pk}/rolls?q=WET").json()["items"]
    assert [one["tags"] for one in found] == [["=Wet"]]
    assert ",'=Wet" in text_of(table.other.get("log-csv", table.campaign))
    assert "=Wet (1 harder, always)" in table.player.reads("print", table.hero)


def test_the_admin_checks_tags_and_records_them(table, admin_client):
    path = f"/admin/characters/character/{table.hero.pk}/change/"
    page = admin_client.get(path).context
    forms = [page["adminform"].form]
    for inline in page["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset]
    data = {f.html_name: f.value() for form in forms for f in form}
    data = {name: value for name, value in data.items() if value is not None and value is not False}
    data |= {"tags-TOTAL_FORMS": 1, "tags-0-name": "Wet", "tags-0-use": "once"}
    assert "runs from -10 to 10" in admin_client.post(path, data | {"tags-0-modifier": 11}).text
    assert admin_client.post(path, data | {"tags-0-modifier": -2}).status_code == 302
    assert "Added tag Wet (2 harder, once)." in table.player.reads("history", table.hero)


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        (
            "Gear: rope, chalk (white, soft); 1,000 nails",
            ["rope", "chalk (white, soft)", "1,000 nails"],
        ),
        ("**Equipment**\n\n- Rope, 50 feet\n* Torches (3)", ["Rope, 50 feet", "Torches (3)"]),
        ("POSSESSIONS:\nRope\nA lamp, and oil.", ["Rope", "A lamp", "oil"]),
        ("Gear:\n- Sword (1 easier)\n- Cloak (+15)", ["Sword: 1 easier, chosen", "Cloak (+15)"]),
        (
            "Conditions: Broken arm, 1 harder; Helped (+1, once), Tired",
            ["Broken arm: 1 harder, always", "Helped: 1 easier, once", "Tired"],
        ),
    ],
)
def test_lists_of_gear_and_conditions_paste_as_tags(text, tags):
    system = SYSTEMS["five-by-five"]
    paste = read_paste(system, f"Wren\nNimble 4\n{text}\nWounds: 1/5\n\nAnselm\nNimble 2")
    wren, anselm = paste.checked_sheets()
    assert [": ".join(filter(None, [tag.name, tag.effect(system)])) for tag in wren.tags] == tags
    assert (paste.warnings, [pool.name for pool in wren.pools], anselm.tags) == ([], ["Wounds"], [])


def test_what_cannot_be_a_tag_stays_in_the_notes(table):
    sentence = "She carries nothing at all that she could not bear to lose"
    wren = CharacterFactory(
        member=table.gm.member, text=f"Odo\nKind 3\nGear:\nTorch, torch\n{sentence}", npc=True
    )
    assert (names(wren), wren.notes) == (["Torch"], f"torch\n{sentence}")


def test_notes_edited_in_place_never_replace_anothers_unseen(table):
    opened = table.hero.notes
    assert (
        table.gm.tap("edit-notes", table.hero, notes="Paid\r\nup", opened=opened).status_code == 204
    )
    clash = table.player.tap("edit-notes", table.hero, notes="Mine", opened=opened)
    assert (clash.status_code, "changed while you were typing" in clash.text) == (409, True)
    table.player.tap("edit-notes", table.hero, notes="Mine", opened="Paid\r\nup")
    table.hero.refresh_from_db()
    assert table.hero.notes == "Mine"


def test_a_tags_form_saves_only_what_its_user_changed(table):
    def save(query="", **changes):
        path, form = f"{url('edit-tag', table.hero)}{query}", opened | changes
        return table.player.client.post(
            path, form | {"opened": json.dumps(opened) if query else ""}
        )

    opened = {"name": "Rope", "modifier": 1, "use": "always", "description": "Hemp"}
    save()
    rope = f"?tag={table.hero.tags.get().pk}"
    save(rope, description="Silk")
    assert save(rope, modifier=2).status_code == 204
    assert save(rope, description="Wire").status_code == 409
    assert table.hero.tags.values_list("modifier", "description").get() == (2, "Silk")
    save(name="ROPE", description="")
    assert table.hero.tags.values_list("name", "description").get() == ("ROPE", "Silk")
    table.hero.tags.all().delete()
    assert (save(rope).status_code, table.hero.tags.count()) == (409, 0)


def test_through_the_api_a_timed_tag_never_replaces_a_lasting_one(table):
    path = f"/characters/{table.hero.pk}/tags"
    table.gm.api("POST", f"/campaigns/{table.campaign.pk}/scene", {})
    table.player.api("POST", path, {"name": "Shield"})
    refused = table.player.api("POST", path, {"name": "shield", "until": "scene"})
    assert (refused.status_code, "has Shield for good" in refused.text) == (409, True)
    assert list(table.hero.tags.values_list("name", "until")) == [("Shield", None)]
