"""Preparing: the cast, encounters, notes, and using them again."""

import json
import re
from importlib import import_module

import pytest
from django.apps import apps

from characters.actions import encounters, membership, scenes
from characters.actions.editing import copy_npc, edit_character
from characters.actions.stage import clear_away, set_on_stage
from characters.history import read_character_file, read_sheet
from characters.models import Campaign, Character, Encounter
from characters.sheets.merging import snapshot
from rolls.actions import removal
from tests.cast import export_campaign, text_of, url
from tests.factories import CharacterFactory
from tests.markup import parsed
from tests.rolls.test_files import without_the_mark

RAIDER = """Raider
A hungry deserter
Tough 3
  Fights dirty.
Trouble: Greedy
Wounds 0/3
Notes: Fears dogs"""


@pytest.fixture
def ready(table):
    """An Ambush of the Ogre itself and two Raiders."""
    table.raider = CharacterFactory(member=table.gm.member, text=RAIDER, npc=True)
    cast = [(table.npc.pk, None), (table.raider.pk, 2)]
    table.ambush = encounters.save_encounter(table.gm.member, None, "Ambush", "They flee.", cast)
    return table


def on_stage(table):
    return {one.name: one for one in table.campaign.characters.filter(on_stage=True)}


def start(table, **data):
    return table.gm.tap("start-scene", table.campaign, encounter=table.ambush.pk, **data)


def scene_of(table):
    return Campaign.objects.get(pk=table.campaign.pk).scene


def end(table, keep=()):
    """As its dialog does, with these copies unticked."""
    path = url("end-scene", table.campaign, scene_of(table))
    offered = re.findall(r'name="clear" value="(\d+)" checked', table.gm.client.get(path).text)
    clear = [pk for pk in offered if int(pk) not in [one.pk for one in keep]]
    table.gm.client.post(path, {"offered": offered, "clear": clear, "leave_stage": "on"})


def hurt(table, npc, entry):
    table.gm.tap("adjust-pool", npc.pools.last(), entry=entry)


def test_a_fight_runs_again_with_fresh_foes_and_its_villains_wounds(ready):
    villain = CharacterFactory(member=ready.gm.member, text="Duke\nSly 4\nHP 9/9", npc=True)
    ready.ambush.cast.create(character=villain)
    party = read_character_file(ready.hero)
    start(ready)
    first = on_stage(ready)
    assert (scene_of(ready).gm_name, list(first)) == (
        "Ambush",
        ["Ogre", "Duke", "Raider 1", "Raider 2"],
    )
    assert "Notes on Ambush They flee." in ready.gm.reads("screen", ready.campaign)
    roll = ready.roll(who=first["Raider 1"])
    for npc in (first["Raider 1"], villain, ready.raider):
        hurt(ready, npc, "2")
    end(ready)
    assert (on_stage(ready), read_character_file(ready.hero)) == ({}, party)
    assert "They flee" not in ready.gm.reads("screen", ready.campaign)

    ready.raider.rows.filter(name="Tough").update(value=5)
    start(ready, name="At the ford")
    again = on_stage(ready)
    assert (scene_of(ready).name, list(again)) == ("At the ford", list(first))
    assert [again[name].pools.last().balance for name in ("Raider 1", "Duke")] == [0, 2]
    assert again["Raider 2"].rows.get(name="Tough").value == 5
    assert "Raider 1" in ready.player.reads("roll", roll)


@pytest.mark.parametrize(("pool", "whole"), [("HP 9/9", 9), ("HP 7", 7), ("Wounds 1/3", 0)])
def test_a_copy_starts_unhurt(ready, pool, whole):
    wolf = CharacterFactory(
        member=ready.gm.member, text=f"Wolf\nFierce 3\n{pool}\nMana 3/4", npc=True
    )
    ready.ambush.cast.create(character=wolf, copies=1)
    for own in wolf.pools.filter(built_in=False):
        ready.gm.tap("adjust-pool", own, entry="2")
    start(ready)
    assert [own.balance for own in on_stage(ready)["Wolf 1"].pools.all()][2:] == [whole, 3]


def test_reinforcements_join_only_the_scene_that_the_page_showed(ready):
    start(ready)
    assert [start(ready, **shown).status_code for shown in ({}, {"scene": 99})] == [409, 409]
    start(ready, scene=scene_of(ready).pk)
    assert list(on_stage(ready))[-2:] == ["Raider 3", "Raider 4"]


def test_a_copy_that_is_kept_joins_the_cast_and_one_that_fled_is_cleared(ready):
    start(ready)
    copies = on_stage(ready)
    set_on_stage(ready.gm.member, copies["Raider 2"], False)
    end(ready, keep=[copies["Raider 1"]])
    assert list(map(str, ready.campaign.characters.cast())) == ["Ogre", "Raider", "Raider 1"]
    scenes.start_scene(ready.gm.member)
    set_on_stage(ready.gm.member, copies["Raider 1"], True)
    end(ready)
    assert not Character.objects.get(pk=copies["Raider 1"].pk).retired


def test_retiring_or_deleting_an_npc_breaks_no_encounter(ready, admin_client):
    for npc in (ready.npc, ready.raider):
        removal.remove_character(ready.gm.member, npc)
        admin_client.post(url("admin:characters_character_delete", npc), {"post": "yes"})
        assert ready.gm.post("delete-character", npc).status_code == 409
    start(ready)
    assert list(on_stage(ready)) == ["Ogre", "Raider 1", "Raider 2"]
    assert not any(one.retired for one in on_stage(ready).values())


def test_the_stage_is_saved_as_originals_and_numbers(ready):
    gm = ready.gm.member
    assert ready.gm.tap("save-stage", ready.campaign, name="Again").status_code == 409
    for npc in (ready.npc, ready.raider):
        set_on_stage(gm, npc, True)
    *_, odd = copy_npc(gm, ready.raider, 3, on_stage=True)
    odd.rows.filter(name="Tough").update(value=5)
    reply = ready.gm.tap("save-stage", ready.campaign, name="Again")
    assert text_of(reply).strip() == "Saved Again: Ogre, Raider ×3, Raider 4 ×1."


def test_a_saved_stage_knows_its_originals_whatever_they_are_called(ready):
    gm = ready.gm.member
    CharacterFactory(member=gm, text="Guard 1\nTough 3\nHP 4/4", npc=True)
    big = CharacterFactory(member=gm, text="Guard 2\nTough 3\nHP 20/20", npc=True)
    copy_npc(gm, big, 21, on_stage=True)
    Character.objects.filter(pk=big.pk).update(name="Captain")
    saved = encounters.save_stage(gm, "Again")
    assert list(map(str, saved.cast.all())) == ["Captain ×20", "Captain ×1"]
    form = {"name": "Again", "revision": saved.revision, f"copies-{big.pk}": 21}
    assert (ready.gm.post("edit-encounter", saved, **form).status_code, saved.cast.count()) == (
        302,
        2,
    )


def test_a_copy_with_a_name_of_its_own_is_someone(ready):
    start(ready)
    vex, tam = (on_stage(ready)[name] for name in ("Raider 1", "Raider 2"))
    sheet = read_sheet(vex)
    edit_character(
        ready.gm.member, vex, sheet.model_copy(update={"name": "Vex"}), snapshot(sheet), 0
    )
    ready.gm.tap("edit-notes", tam, notes="Called Tam", opened=tam.notes)
    assert "Raider 2 has its own notes" in ready.gm.reads(
        "end-scene", ready.campaign, scene_of(ready)
    )
    end(ready)
    assert "Vex Itself" in ready.gm.reads("new-encounter", ready.campaign)


def test_a_namesake_with_other_pools_is_no_stand_in(ready):
    gm = membership.create_campaign(ready.gm.user, "Next", "five-by-five")
    CharacterFactory(member=gm, text=RAIDER.replace("0/3", "0/30"), npc=True)
    ready.gm.post("bring-over", gm.campaign, ready.campaign, encounters=ready.ambush.pk)
    assert gm.campaign.encounters.get().cast.last().character.pools.last().maximum == 3


def test_encounters_through_the_api(ready):
    path, raider = f"/campaigns/{ready.campaign.pk}", str(ready.raider.pk)
    body = {"name": "Rout", "cast": [{"character": raider}, {"character": raider, "copies": 1}]}
    made = ready.gm.api("POST", f"{path}/encounters", body)
    own = f"/encounters/{made.json()['id']}"
    assert (made.status_code, made.json()) == (201, body | {"id": made.json()["id"], "notes": ""})
    changed = ready.gm.api("PUT", own, made.json() | {"notes": "Run"}).json()
    assert ready.gm.api("GET", f"{path}/encounters").json()[1] == changed
    assert ready.player.api("PUT", own, body).status_code == 404
    started = [ready.gm.api("POST", f"{path}/scene", {"encounter": changed["id"]}) for _ in "12"]
    assert (started[0].json()["name"], len(on_stage(ready)), started[1].status_code) == (
        "Rout",
        2,
        409,
    )
    assert ready.gm.api("DELETE", own).status_code == 204
    ready.gm.api("DELETE", f"{path}/scene")
    assert list(on_stage(ready)) == ["Raider"]


def test_an_encounters_limits(ready, dicex, monkeypatch):
    path, raider = f"/campaigns/{ready.campaign.pk}/encounters", ready.raider.pk

    def status(*cast):
        parts = [{"character": str(pk), "copies": copies} for pk, copies in cast]
        return ready.gm.api("POST", path, {"name": "A", "cast": parts}).status_code

    for cast in (
        [(raider, 21)],
        [(raider, 0)],
        [(raider, 20)] * 3 + [(raider, None)],
        [(raider, None)] * 2,
        [(ready.hero.pk, None)],
        [(dicex.npc.pk, 1)],
    ):
        assert status(*cast) == 422
    monkeypatch.setattr(encounters, "MOST_ENCOUNTERS", 2)
    assert [status(*[(raider, 20)] * 3) for _ in "12"] == [201, 409]
    foreign = {"encounter": str(ready.ambush.pk)}
    assert dicex.gm.api("POST", f"/campaigns/{dicex.campaign.pk}/scene", foreign).status_code == 404


def test_the_editor_keeps_what_was_typed_and_replaces_no_edit_unseen(ready):
    page = ready.gm.get("edit-encounter", ready.ambush).text
    assert re.search(f'name="copies-{ready.raider.pk}" value="2"', page)
    form = {
        "name": "Mine",
        "revision": ready.ambush.revision,
        f"copies-{ready.npc.pk}": "3",
        "itself": ready.raider.pk,
    }
    encounters.save_encounter(ready.gm.member, ready.ambush, "Theirs", "", [])
    refused = ready.gm.post("edit-encounter", ready.ambush, **form)
    assert ("It is now called “Theirs”" in text_of(refused), 'value="Mine"' in refused.text) == (
        True,
        True,
    )
    ready.gm.post("edit-encounter", ready.ambush, **form | {"revision": ready.ambush.revision})
    assert "Mine Ogre ×3, Raider " in ready.gm.reads("prepare", ready.campaign)


def test_the_cast_is_from_a_to_z_with_no_spent_copy_and_is_searched(ready):
    gm = ready.gm.member
    for name in ("Zed", "Émile", "guard 10", "Guard 2"):
        CharacterFactory(member=gm, text=f"{name}\nTough 1", npc=True)
    spent = copy_npc(gm, ready.raider, 62)
    ready.roll(who=spent[0])
    clear_away(gm, spent)
    assert "Search Émile Guard 2 guard 10 Ogre Raider A hungry deserter Zed" in ready.gm.reads(
        "prepare", ready.campaign
    )
    for words in ("DOGS", "hungry raider"):
        assert list(map(str, ready.campaign.characters.cast(words))) == ["Raider"]
    screen = ready.gm.get("screen", ready.campaign).text
    assert re.findall(r'aria-label="Select (.*?)"', screen)[2:5] == ["Émile", "Guard 2", "guard 10"]
    assert ready.gm.reads("table", ready.campaign).count("Raider ") == 1 + 60 + 1

    def listed(**query):
        return ready.gm.get("log", ready.campaign, **query).text.count(">Raider 2</option>")

    assert (listed(), listed(character=spent[0].pk)) == (0, 1)
    assert (
        len(ready.gm.api("GET", f"/campaigns/{ready.campaign.pk}/rolls?q=raider").json()["items"])
        == 1
    )


def test_only_those_in_play_count_toward_the_limit(ready, monkeypatch):
    monkeypatch.setattr("characters.actions.editing.MOST_CHARACTERS", 6)
    monkeypatch.setattr("rolls.api.campaigns.MOST_CHARACTERS", 6)
    monkeypatch.setattr("characters.actions.editing.MOST_EVER", 9)
    for _ in "12":
        assert start(ready).status_code == 204
        spent = on_stage(ready)["Raider 1"]
        assert "6 characters in play" in start(ready, scene=scene_of(ready).pk).text
        end(ready)
    assert (
        ready.gm.api("POST", "/campaigns/import", export_campaign(ready.campaign)).status_code
        == 201
    )
    assert ("retired ones included" in start(ready).text, scene_of(ready)) == (True, None)
    monkeypatch.setattr("characters.actions.editing.MOST_CHARACTERS", 4)
    assert ready.gm.post("unretire", spent).status_code == 409


def test_a_row_tells_the_gm_how_to_play_it_and_a_copy_shows_no_idle_points(ready):
    start(ready)
    copy = on_stage(ready)["Raider 1"]
    panel = parsed(ready.gm.get("screen", ready.campaign, chosen=copy.pk)).one(id="panel").text
    for words in ("A hungry deserter", "Trouble: Greedy", "Tough Fights dirty. Notes Fears dogs"):
        assert words in panel
    menu = ready.gm.reads("row-menu", copy)
    assert not re.search("Karma|Advance", panel + menu + ready.gm.reads("sheet", copy))
    ready.roll(3, 3, who=copy)
    assert re.findall("Change (Karma|Advancement)", ready.gm.reads("row-menu", copy)) == ["Karma"]
    trouble = ready.hero.rows.get(kind="trouble")
    assert f"The party's Troubles Wren {trouble}" in ready.gm.reads("screen", ready.campaign)


def test_a_prepared_character_is_folded_away_until_it_is_claimed_or_rolled(table):
    table.configure(display_code="code", show_harm=True)
    first, second = (
        CharacterFactory(member=table.gm.member, text=f"{name}\nKind 3", claimable=True)
        for name in ("Odo", "Una")
    )

    def shown():
        folded = {"Fivefold-Folded": "unclaimed changes-fold"}
        screen = table.gm.get("screen-feed", table.campaign, headers=folded).text
        # Anyone can be aimed at, or sent an entry.
        screen = re.sub('<option.*?</option>|name="to".*?</label>', "", screen, flags=re.S)
        return set(re.findall("Odo|Una", screen + table.visitor.reads("display", "code")))

    assert shown() == set()
    membership.claim_character(table.other.member, first)
    assert shown() == {"Odo"}
    table.roll(who=second)
    assert shown() == {"Odo", "Una"}


def test_an_award_needs_no_reason_and_a_seated_player_no_buttons(table):
    table.gm.tap("award", table.campaign, characters=table.hero.pk, pool="Karma", amount=1)
    assert "Awarded" in table.player.reads("ledger", table.hero)
    assert not re.search("Build a|Paste one", table.player.reads("table", table.campaign))


def test_a_sessions_notes_are_written_in_play_and_replace_none_unseen(table, wait):
    def write(**texts):
        return table.gm.tap("session-notes", table.campaign, **texts).status_code

    assert write(notes="Bram owes 5") == 204
    session = table.roll().session
    wait(hours=7)
    assert "Bram owes" not in table.gm.reads("session-notes", table.campaign)
    assert (
        write(session=session.pk, summary="They crossed"),
        write(session=session.pk, notes="Mine"),
    ) == (204, 409)
    session.refresh_from_db()
    assert (session.notes, session.summary) == ("Bram owes 5", "They crossed")


def test_an_encounter_is_brought_over_with_its_npcs_once(ready, dicex):
    new = membership.create_campaign(ready.gm.user, "Next", "five-by-five").campaign
    for _ in "12":
        ready.gm.post(
            "bring-over",
            new,
            ready.campaign,
            encounters=ready.ambush.pk,
            characters=ready.raider.pk,
        )
    assert [list(map(str, one.cast.all())) for one in new.encounters.all()] == [
        ["Ogre", "Raider ×2"]
    ]
    brought = new.characters.get(name="Raider")
    assert (
        read_character_file(brought).model_dump() == read_character_file(ready.raider).model_dump()
    )
    other_system = membership.create_campaign(ready.gm.user, "Other", "dicex").campaign
    only_played_in = membership.create_campaign(dicex.gm.user, "Theirs", "five-by-five").campaign
    membership.join_campaign(ready.gm.user, only_played_in)
    for source in (other_system, only_played_in):
        assert ready.gm.get("bring-over", new, source).status_code == 404


@pytest.mark.parametrize("with_party", [False, True])
def test_starting_from_a_campaign_takes_what_was_prepared_and_no_past(ready, with_party):
    ready.configure(show_harm=True, starting_karma=2, karma_buys="both", display_code="code")
    start(ready)
    ready.roll()
    form = {"source": ready.gm.member.pk, "name": "Table 2", "with_party": with_party}
    assert (
        ready.player.post("start-from", **form | {"source": ready.player.member.pk}).status_code
        == 200
    )
    assert "Start from…" in ready.gm.reads("new-campaign")
    ready.gm.post("start-from", **form)
    new = Campaign.objects.get(name="Table 2")
    assert (new.show_harm, new.display_code, new.scene) == (True, None, None)
    assert new.rule_changes == {"starting_karma": 2, "karma_buys": "both"}
    assert (
        new.rolls.count(),
        new.members.count(),
        new.invite_code == ready.campaign.invite_code,
    ) == (0, 1, False)
    cast = [(one.name, one.claimable, one.on_stage) for one in new.characters.all()]
    party = [("Wren", True, False), ("Anselm", True, False)] * with_party
    assert cast == [*party, ("Ogre", False, False), ("Raider", False, False)]
    assert {part.character.campaign for part in new.encounters.get().cast.all()} == {new}


def test_encounters_and_copies_go_into_the_campaign_file(ready):
    start(ready)
    end(ready, keep=[on_stage(ready)["Raider 1"]])
    start(ready)
    file = export_campaign(ready.campaign)
    copy = Campaign.objects.get(pk=ready.gm.api("POST", "/campaigns/import", file).json()["id"])
    assert without_the_mark(export_campaign(copy)) == without_the_mark(file)
    assert "They flee." in ready.gm.reads("screen", copy)
    ready.gm.api("DELETE", f"/campaigns/{copy.pk}/scene")
    assert list(map(str, copy.characters.cast())) == ["Ogre", "Raider", "Raider 1"]
    broken = json.loads(file)
    broken["encounters"][0]["cast"][0]["character"] = 0
    assert "encounters[0]" in ready.gm.api("POST", "/campaigns/import", broken).text
    removal.purge_campaign(copy)
    assert Encounter.objects.count() == 1


def test_older_copies_are_known_by_their_history(table):
    copy_npc(table.gm.member, table.npc, 1)
    file = json.loads(export_campaign(table.campaign))
    for character in file["characters"]:
        character.pop("is_copy", None)
        character.pop("copy_of", None)
    table.gm.api("POST", "/campaigns/import", file | {"version": 1})
    assert Character.objects.filter(is_copy=True).count() == 2
    Character.objects.update(is_copy=False)
    import_module("characters.migrations.0012_known_copies").mark_the_copies(apps, None)
    assert list(map(str, Character.objects.filter(is_copy=True))) == ["Ogre 2"] * 2


def test_the_admin_edits_an_encounter_within_its_limits(ready, admin_client):
    def save(character):
        rows = {"cast-TOTAL_FORMS": 1, "cast-INITIAL_FORMS": 0, "cast-0-character": character.pk}
        form = rows | {"campaign": ready.campaign.pk, "name": "New", "cast-0-copies": 4}
        return admin_client.post(url("admin:characters_encounter_add"), form)

    assert "are NPCs of its own campaign" in save(ready.hero).text
    save(ready.raider)
    assert "New Raider ×4" in ready.gm.reads("prepare", ready.campaign)


@pytest.mark.parametrize("game", ["five-by-five", "dicex"])
def test_each_demo_has_an_encounter(table, game):
    table.outsider.post("demo", game=game)
    assert "Start The" in table.outsider.reads("start-scene", Campaign.objects.last())
