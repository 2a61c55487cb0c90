"""A write is decided on what it finds once it has the lock, not on what its view had loaded."""

import pytest
from django.core.exceptions import PermissionDenied
from django.http import Http404

from characters.actions import (
    counters,
    deleting,
    editing,
    encounters,
    looks,
    membership,
    points,
    scenes,
    stage,
    tags,
)
from characters.actions.advancement import buy_advance
from characters.errors import Refused
from characters.models import Character, Membership
from characters.writes import catch_up
from rolls.actions import (
    aiming,
    combat,
    entries,
    gangs,
    harm,
    karma,
    requests,
    rolling,
    rulings,
    sessions,
)
from rolls.actions.orders import Order, Terms
from rolls.discord import webhooks
from rolls.rules.base import Test
from rolls.rules.dice import parse_dice
from tests.factories import CharacterFactory
from tests.moves import TIDE, gang, roll_for_the_gang

D20 = parse_dice("d20")
BY_PLAYER = {
    "roll": lambda me, hero, _: rolling.roll_test(me, hero, Order(Test.UNSKILLED)),
    "dice": lambda me, hero, _: rolling.roll_dice(me, hero, D20, "", "public"),
    "pool": lambda me, _, wounds: points.adjust_pool(me, wounds, 1),
    "advance": lambda me, hero, _: buy_advance(me, hero, "skill", "Cooking", 1),
    "aim": lambda me, hero, _: aiming.aim(me, hero, None),
    "tick": lambda me, hero, _: scenes.set_acted(me, hero, True),
    "portrait": lambda me, hero, _: looks.set_portrait(me, hero, None),
    "colour": lambda me, hero, _: looks.set_colour(me, hero, 3),
    "give": lambda me, hero, _: tags.give_tag(me, hero, 1, 2),
    "unretire": lambda me, hero, _: editing.unretire(me, hero),
}
BY_GM = {
    "claim": lambda gm, table: membership.claim_character(gm, table.friend),
    "hand over": lambda gm, table: membership.hand_over(gm, table.friend, None),
    "stage": lambda gm, table: stage.set_on_stage(gm, table.npc, True),
    "duplicate": lambda gm, table: editing.copy_npc(gm, table.npc, 1),
    "ask": lambda gm, table: requests.request_rolls(gm, [table.npc], Terms("Duck", 0, 3, "public")),
    "split": lambda gm, table: combat.split_defence(gm, table.hero, {table.npc: 1}),
}


def row(character):
    return Character.objects.filter(pk=character.pk)


@pytest.mark.parametrize("move", BY_PLAYER)
@pytest.mark.parametrize(
    ("meanwhile", "error"),
    [
        (lambda hero: hero.update(owner=None), PermissionDenied),
        (lambda hero: hero.delete(), Http404),
    ],
    ids=["handed on", "deleted"],
)
def test_a_player_cannot_move_a_character_they_have_just_lost(table, move, meanwhile, error):
    wounds = table.hero.pools.get(name="Wounds")
    meanwhile(row(table.hero))
    with pytest.raises(error):
        BY_PLAYER[move](table.player.member, table.hero, wounds)


@pytest.mark.parametrize("move", BY_GM)
def test_a_character_just_deleted_is_not_found(dicex, move):
    (row(dicex.friend) | row(dicex.npc)).delete()
    with pytest.raises(Http404):
        BY_GM[move](dicex.gm.member, dicex)


@pytest.mark.parametrize("meanwhile", [{"retired": True}, {"on_stage": False}])
def test_one_that_has_just_left_a_gang_neither_aims_nor_rolls(table, meanwhile):
    gone, left = editing.copy_npc(table.gm.member, table.npc, 2, on_stage=True)
    row(gone).update(**meanwhile)
    gangs.spread_out(table.gm.member, [gone.pk, left.pk])
    gangs.roll_together(table.gm.member, gone, [gone.pk, left.pk], Order(trait="Brutal"))
    assert [roll.character for roll in table.campaign.rolls.all()] == [left]
    assert list(Character.objects.exclude(last_defender=None)) == [left]


def test_a_character_just_retired_does_not_roll(table):
    row(table.hero).update(retired=True)
    with pytest.raises(Refused, match="retired"):
        table.roll()


@pytest.mark.parametrize("move", [karma.spend_karma, karma.undo_spend])
def test_karma_stays_with_a_character_just_handed_on(table, move):
    roll = table.roll(2, 5)
    row(table.hero).update(owner=table.other.user)
    with pytest.raises(PermissionDenied):
        move(table.player.member, roll)


def test_a_character_is_not_handed_to_someone_who_has_just_left(table):
    membership.remove_member(table.other.member, table.other.member)
    with pytest.raises(Refused, match="Olu has left"):
        membership.hand_over(table.gm.member, table.hero, table.other.member)
    assert row(table.hero).get().owner == table.player.user


def seat(person):
    return Membership.objects.filter(pk=person.member.pk)


@pytest.mark.parametrize("move", [*BY_PLAYER.values(), lambda me, hero, _: claim(me, hero)])
def test_a_player_who_has_just_been_removed_changes_nothing(table, move):
    wounds = table.hero.pools.get(name="Wounds")
    row(table.hero).update(claimable=True)
    seat(table.player).delete()
    with pytest.raises(Http404):
        move(table.player.member, table.hero, wounds)


def claim(member, character):
    row(character).update(owner=None)
    membership.claim_character(member, character)


ONLY_A_GM = {
    **{name: lambda gm, t, _, name=name: BY_GM[name](gm, t) for name in BY_GM if name != "claim"},
    "reveal": lambda gm, t, roll: rulings.reveal_roll(gm, roll),
    "rule": lambda gm, t, roll: rulings.rule_fumble(gm, roll, True),
    "void": lambda gm, t, roll: rulings.void_roll(gm, roll),
    "roll for another": lambda gm, t, _: t.roll(by=t.gm),
    "roll with no sheet": lambda gm, t, _: rolling.roll_target(gm, 0, 4, "", "public"),
    "roll for a gang": lambda gm, t, _: roll_for_the_gang(t),
    "spread out": lambda gm, t, _: gangs.spread_out(gm, gang(t)),
    "add an NPC": lambda gm, t, _: CharacterFactory(member=gm, npc=True),
    "award": lambda gm, t, _: points.change_pools(gm, [t.hero], "Karma", 1, "Because"),
    "start a scene": lambda gm, t, _: scenes.start_scene(gm),
    "next round": lambda gm, t, _: scenes.go_to_round(gm, 2),
    "prepare": lambda gm, t, _: encounters.save_encounter(gm, None, "Ambush", "", []),
    "save the stage": lambda gm, t, _: encounters.save_stage(gm, "Ambush"),
    "write notes": lambda gm, t, _: sessions.write_in_session(gm, None, {"notes": ("", "A")}),
    "end the scene": lambda gm, t, _: scenes.end_scene(gm),
    "apply": lambda gm, t, roll: harm.apply_harm(gm, roll, 1),
    "dismiss": lambda gm, t, roll: harm.dismiss_hit(gm, roll),
    "add a counter": lambda gm, t, _: counters.add_counter(gm, TIDE),
    "prepare a handout": lambda gm, t, _: entries.prepare_handout(gm, "A clue"),
    "withdraw": lambda gm, t, _: requests.withdraw_request(gm, 1),
    "promote": lambda gm, t, _: membership.set_gm(gm, gm, True),
    "remove": lambda gm, t, _: membership.remove_member(gm, t.other.member),
    "configure": lambda gm, t, _: membership.configure_campaign(gm, {"name": "Mine"}),
    "reset the invite": lambda gm, t, _: membership.reset_invite(gm),
    "delete": lambda gm, t, _: deleting.delete_campaign(gm),
    "restore": lambda gm, t, _: deleting.restore_campaign(gm),
    "delete for good": lambda gm, t, _: deleting.delete_for_good(gm),
    "start a session": lambda gm, t, _: sessions.start_session(gm, "Mine"),
    "connect Discord": lambda gm, t, _: webhooks.connect(gm, "123456/hook"),
    "disconnect Discord": lambda gm, t, _: webhooks.disconnect(gm),
}


@pytest.mark.parametrize("move", ONLY_A_GM)
@pytest.mark.parametrize(
    ("meanwhile", "error"),
    [(lambda gm: gm.update(is_gm=False), PermissionDenied), (lambda gm: gm.delete(), Http404)],
    ids=["demoted", "removed"],
)
def test_someone_who_has_just_stopped_being_a_gm_is_refused(table, move, meanwhile, error):
    roll = table.roll(3, 3, visibility="blind", at=table.friend.pk)
    meanwhile(seat(table.gm))
    with pytest.raises(error):
        ONLY_A_GM[move](table.gm.member, table, roll)


def test_catching_up_drops_prefetched_rows(table):
    hero = row(table.hero).prefetch_related("rows").get()
    table.hero.rows.all().delete()
    catch_up(hero)
    assert list(hero.rows.all()) == []
