"""Whom a roll is aimed at, and which stat attacks."""

import re
from importlib import import_module

import pytest
from django.apps import apps

from characters.actions.stage import clear_away, set_on_stage
from characters.actions.tags import set_tag
from characters.models import Character, LedgerEntry
from characters.sheets.sheet import TagRow
from rolls.actions import aiming, harm
from rolls.discord.messages import next_message
from rolls.models import Roll
from tests.cast import Table, export_campaign
from tests.factories import CharacterFactory
from tests.markup import parsed
from tests.rolls.test_harm import apply, balances, foe


def aim_shown(person, character):
    """Outside a scene, a sheet shows an aim only while it has one."""
    found = re.search(r"Aim of \w+: (\w+)", person.reads("sheet", character))
    return found[1] if found else "nobody"


@pytest.mark.parametrize("system", ["five-by-five", "five-by-five-ranked", "dicex", "rollover"])
def test_aiming_changes_no_number_in_any_system(db, system, monkeypatch):
    monkeypatch.setattr("tests.cast.FIVE_BY_FIVE", ["Wren\nAttack 4\nWounds 0/3"] * 3)
    table = Table(system)
    npc, path = foe(table), f"/characters/{table.hero.pk}/rolls"
    body = {"trait": "Attack", "faces": [2, 3, 4][: 2 if table.campaign.game.points else 3]}
    plain, aimed = (
        table.player.api("POST", path, body | at).json() for at in ({}, {"at": str(npc.pk)})
    )
    assert {name for name in plain if plain[name] != aimed[name]} == {"id", "time", "at_name"}
    assert "→ Raider" in table.other.reads("log", table.campaign)
    assert "→ Raider" in next_message(table.campaign.pk, 0, 999)[0]


def test_a_player_cannot_tell_an_npc_off_stage_from_nobody(table):
    path = f"/campaigns/{table.campaign.pk}/dice"
    hidden, absent = (
        table.player.api("POST", path, {"dice": "d6", "at": str(pk)}) for pk in (table.npc.pk, 999)
    )
    assert (hidden.status_code, hidden.text) == (409, absent.text)
    assert "Ogre" not in table.player.reads("aim", table.hero)
    assert table.player.tap("aim", table.hero, at=table.npc.pk).status_code == 409
    assert (
        table.gm.api("POST", path, {"dice": "d6", "at": str(table.npc.pk)}).json()["at_name"]
        == "An NPC"
    )
    own = {"trait": "Nimble", "at": str(table.hero.pk)}
    assert table.player.api("POST", f"/characters/{table.hero.pk}/rolls", own).status_code == 409


def test_only_the_stat_that_attacks_is_rolled_against_defence(dicex):
    npc = foe(dicex)
    dicex.configure(open_rolls=True)
    dicex.player.tap("aim", dicex.hero, at=npc.pk)

    def rolled(trait, **order):
        roll = dicex.roll(trait=trait, aim=npc.pk, **order)
        return roll.at_name, roll.defender_name, roll.target

    buttons = parsed(dicex.player.get("sheet", dicex.hero)).one(id="buttons")
    assert buttons.text == "Roll Attack 10 3D6+1 100% Roll Defence 9 3D6 Roll Wits 2 1D3"
    assert rolled("Attack") == ("Raider", "Raider", 2)
    assert rolled("Wits") == ("Raider", "", None)
    assert rolled("Attack", difficulty=7) == ("Raider", "", 7)
    dicex.player.tap("aim", dicex.hero, at=npc.pk, attack_stat=dicex.hero.rows.get(name="Wits").pk)
    assert (rolled("Wits")[2], rolled("Attack")[2]) == (2, None)


@pytest.mark.parametrize("show_harm", [False, True])
def test_an_aim_stays_until_they_are_down_for_those_who_may_know(table, show_harm):
    table.configure(show_harm=show_harm)
    npc, ally = foe(table, "Wounds 0/3, Mana 1/1"), foe(table, name="Ally")
    for one in (table.hero, ally):
        aiming.aim(table.gm.member, one, npc.pk)

    def shown():
        return aim_shown(table.player, table.hero), aim_shown(table.gm, ally)

    roll = table.roll(aim=npc.pk)
    apply(table.gm, roll, 2)
    apply(table.gm, roll, 1, pool="mana")
    table.roll()
    assert (shown(), balances(npc)) == (("Raider", "Raider"), [2, 0])
    apply(table.gm, roll, 1)
    assert shown() == ("nobody" if show_harm else "Raider", "nobody")
    assert "Aim of Ally: nobody" in table.gm.reads("screen", table.campaign)
    aiming.aim(table.gm.member, ally, npc.pk)
    assert shown()[1] == "Raider"
    harm.undo_changes(table.gm.member, [LedgerEntry.objects.first().pk])
    assert shown() == ("Raider", "Raider")
    set_on_stage(table.gm.member, npc, False)
    late = table.player.tap(
        "make-roll", table.hero, test="unskilled", visibility="public", aim=npc.pk
    )
    assert (late.text, shown()) == ("That character is not on stage.", ("nobody", "nobody"))


def test_a_sheet_with_no_stat_called_attack_is_asked_which_attacks(dicex):
    npc, kit = (
        foe(dicex),
        CharacterFactory(member=dicex.player.member, text="Kit\nPerception 5, Sword 8"),
    )
    assert "Choose a stat" in dicex.player.reads("aim", kit)
    assert dicex.roll(who=kit, aim=npc.pk).target is None
    dicex.roll(who=kit, trait="Sword", defender=npc.pk)
    dicex.roll(trait="Wits", defender=npc.pk)
    Character.objects.update(attack_stat=None)
    import_module("rolls.migrations.0008_defenders_are_targets").keep_the_stat_that_attacked(
        apps, None
    )
    for who, stats in ((kit, ("Sword", "Perception")), (dicex.hero, ("Attack", "Wits"))):
        assert [dicex.roll(who=who, trait=stat, aim=npc.pk).target for stat in stats] == [2, None]


def test_a_file_keeps_the_aim_of_an_attack_through_a_swap_of_names(dicex):
    first, second = foe(dicex), foe(dicex, name="Other")
    dicex.roll(defender=first.pk)
    for npc, name in ((first, "Boss"), (second, "Raider")):
        Character.objects.filter(pk=npc.pk).update(name=name)
    copy = dicex.gm.api("POST", "/campaigns/import", export_campaign(dicex.campaign)).json()
    assert Roll.objects.get(campaign=copy["id"]).at.name == "Boss"


def test_the_split_dialog_has_the_odds_of_the_roll(dicex):
    tag = TagRow(name="Rage", modifier=4, use="always")
    set_tag(dicex.gm.member, [dicex.friend], tag)
    shown = re.search(r"Attack 7 hits 9: ([\d.]+)%", dicex.player.dialog("split", dicex.hero))[1]
    assert float(shown) == round(
        100 * dicex.roll(who=dicex.friend, defender=dicex.hero.pk).chance, 1
    )


def test_a_cleared_foe_leaves_the_stage_and_its_share(dicex):
    npc = foe(dicex)
    dicex.player.post("split", dicex.hero, **{f"share-{npc.pk}": 9})
    clear_away(dicex.gm.member, [npc])
    assert not Character.objects.get(pk=npc.pk).on_stage
    assert dicex.roll(who=dicex.friend, defender=dicex.hero.pk).target == 9
