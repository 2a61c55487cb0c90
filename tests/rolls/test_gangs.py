"""One roll for all the copies of a foe, and spreading their aim over the party."""

from collections import Counter

import pytest

from characters.actions.editing import copy_npc
from characters.actions.stage import set_on_stage
from rolls.actions.aiming import aim
from rolls.models import Roll
from tests.cast import assert_ledgers_balance, text_of
from tests.factories import CharacterFactory
from tests.markup import parsed

RAIDER = "Raider\nTough 3, Quick 2\nSkills: Swords 1\nWounds 0/3"
BANDIT = "Bandit\nAttack 9, Defence 8, Wits 12\nWounds 0/3"


def on_stage(table, text):
    return CharacterFactory(member=table.gm.member, text=text, on_stage=True)


def gang_of(table, size, text=RAIDER):
    first = on_stage(table, text)
    return [first, *copy_npc(table.gm.member, first, size - 1, on_stage=True)]


def fell(table, character):
    pool = character.pools.get(name="Wounds")
    assert table.gm.tap("adjust-pool", pool, entry=pool.maximum).status_code == 200


def ids(npcs):
    return ",".join(str(npc.pk) for npc in npcs)


def roll_all(table, npcs, by=None, **data):
    """The first of them leads, with its first Trait."""
    data = {"trait": npcs[0].rows.first().pk, "visibility": "public", "gang": ids(npcs)} | data
    return (by or table.gm).tap("roll-row", npcs[0], **data)


def rolled(*fields):
    return list(Roll.objects.order_by("position").values_list("character_name", *fields))


def spread(table, npcs, by=None):
    return (by or table.gm).tap("spread-out", table.campaign, gang=ids(npcs))


def aims_of(table, npcs):
    cast = table.campaign.characters.in_bulk()
    return [str(cast.get(cast[npc.pk].last_defender, "")) for npc in npcs]


# ---- One roll for all


def test_all_that_are_standing_roll_each_with_its_own_aim(table):
    raiders = gang_of(table, 5)
    for npc, at in zip(raiders, (table.hero, table.hero, table.friend), strict=False):
        aim(table.gm.member, npc, at.pk)
    fell(table, raiders[1])
    set_on_stage(table.gm.member, raiders[4], False)
    swords = raiders[0].rows.get(name="Swords").pk
    reply = roll_all(table, raiders, skill=swords, label="Charge", modifier=1, aim=table.hero.pk)
    assert reply.status_code == 204
    assert rolled("at_name") == [("Raider", "Wren"), ("Raider 3", "Anselm"), ("Raider 4", "")]
    terms = rolled("trait_name", "skill_name", "label", "modifier")
    assert {one[1:] for one in terms} == {("Tough", "Swords", "Charge", 1)}
    assert_ledgers_balance()


def test_each_attack_meets_the_defence_that_it_aims_at(dicex):
    bandits = gang_of(dicex, 2, BANDIT)
    spread(dicex, bandits)
    roll_all(dicex, bandits)
    assert rolled("defender_name", "target") == [("Bandit", "Ilse", 9), ("Bandit 2", "Marlo", 10)]


def test_someone_who_has_gone_down_is_not_rolled_at(table):
    raiders = gang_of(table, 2)
    spread(table, raiders)
    fell(table, table.hero)
    roll_all(table, raiders)
    assert rolled("at_name") == [("Raider", ""), ("Raider 2", "Anselm")]


def test_the_gangs_own_button_rolls_for_those_standing(table):
    raiders = gang_of(table, 3)
    fell(table, raiders[0])
    line = parsed(table.gm.get("screen", table.campaign)).one(aria_label="Every Raider")
    form = line.one("form", cls="rolls")
    button = form.one("button")
    assert button.text == "Roll Tough 3 for all 2"
    data = form.values | {button["name"]: button["value"], "visibility": "public"}
    table.gm.client.post(form["hx-post"], data, headers={"HX-Request": "true"})
    assert rolled("trait_name") == [("Raider 2", "Tough"), ("Raider 3", "Tough")]


def test_if_one_cannot_roll_then_none_does(table, settings):
    raiders = gang_of(table, 3)
    swords = raiders[0].rows.get(name="Swords").pk
    settings.ROLLS_PER_MINUTE = 2
    assert (roll_all(table, raiders, skill=swords).status_code, rolled()) == (429, [])
    assert not table.campaign.characters.exclude(last_skill=None).exists()
    settings.ROLLS_PER_MINUTE = 3
    assert (roll_all(table, raiders).status_code, len(rolled())) == (204, 3)


def test_a_retry_rolls_nothing_more(table):
    raiders = gang_of(table, 3)
    roll_all(table, raiders, key="k")
    first = rolled("faces")
    spread(table, raiders)
    assert (roll_all(table, raiders, key="k").status_code, rolled("faces")) == (204, first)
    assert (roll_all(table, raiders, key="k", modifier=1).status_code, len(rolled())) == (409, 3)
    roll_all(table, raiders, key="another")
    assert len(rolled()) == 6


def test_those_without_the_trait_are_named_and_a_missing_skill_is_left_out(table):
    npcs = [on_stage(table, text) for text in (RAIDER, "Raider 2\ntough 5", "Raider 3\nQuick 2")]
    reply = roll_all(table, npcs, skill=npcs[0].rows.get(name="Swords").pk)
    assert "did not roll, since they have no such test: Raider 3." in text_of(reply)
    assert rolled("trait_value", "skill_name") == [("Raider", 3, "Swords"), ("Raider 2", 5, "")]


def test_all_roll_unskilled_but_only_the_troubled_roll_trouble(table):
    npcs = [on_stage(table, text) for text in (f"{RAIDER}\nTrouble: Greedy", "Raider 2\nTough 3")]
    roll_all(table, npcs, trait="", test="unskilled")
    assert "Raider 2." in text_of(roll_all(table, npcs, trait="", test="trouble"))
    assert rolled("test") == [
        ("Raider", "unskilled"),
        ("Raider 2", "unskilled"),
        ("Raider", "trouble"),
    ]


@pytest.mark.parametrize("visibility", ["public", "private", "blind"])
def test_every_roll_has_the_chosen_secrecy(table, visibility):
    roll_all(table, gang_of(table, 2), visibility=visibility, label="The plot")
    assert rolled("visibility") == [("Raider", visibility), ("Raider 2", visibility)]
    log = table.player.reads("log", table.campaign)
    told = (2, 0) if visibility == "public" else (0, 2)
    assert (log.count("The plot"), log.count("rolled in secret"), "Tough" in log) == (*told, False)


def test_real_dice_are_refused(table):
    reply = roll_all(table, gang_of(table, 2), faces="2,3")
    assert (reply.status_code, "server's dice" in reply.text, rolled()) == (422, True, [])


def test_only_this_campaigns_npcs_roll(table):
    strangers = [CharacterFactory(text=RAIDER, on_stage=True), table.hero]
    roll_all(table, [on_stage(table, RAIDER), *strangers])
    assert rolled() == [("Raider",)]


# ---- Both moves


@pytest.mark.parametrize("gang", ["", "Raider", "1,,2", "²", "9" * 20])
def test_a_list_that_is_not_of_ids_is_refused(table, gang):
    replies = [
        roll_all(table, gang_of(table, 2), gang=gang),
        table.gm.tap("spread-out", table.campaign, gang=gang),
    ]
    assert ([reply.status_code for reply in replies], rolled()) == ([422, 422], [])


@pytest.mark.parametrize("move", [roll_all, spread])
def test_a_gang_that_is_all_down_is_told_so(table, move):
    raiders = gang_of(table, 2)
    for npc in raiders:
        fell(table, npc)
    reply = move(table, raiders)
    assert (reply.status_code, reply.text) == (409, "None of them is on stage and standing.")


def test_only_a_gm_moves_a_gang(table):
    raiders = gang_of(table, 2)
    replies = [
        roll_all(table, raiders, by=table.player),
        roll_all(table, [table.hero, *raiders], by=table.player),
        spread(table, raiders, by=table.player),
    ]
    assert [reply.status_code for reply in replies] == [404, 403, 403]
    assert (rolled(), aims_of(table, raiders)) == ([], ["", ""])


# ---- Spread out


def test_aims_are_spread_evenly_and_a_second_tap_changes_nothing(table):
    raiders = gang_of(table, 5)
    for npc in raiders:
        aim(table.gm.member, npc, table.friend.pk)
    assert spread(table, raiders).status_code == 204
    first = aims_of(table, raiders)
    assert Counter(first) == {"Wren": 3, "Anselm": 2}
    spread(table, raiders)
    assert aims_of(table, raiders) == first


def test_nobody_aims_at_the_fallen_or_the_unclaimed_and_the_fallen_aim_at_nobody(table):
    odo = CharacterFactory(member=table.gm.member, text="Odo\nKind 3", claimable=True)
    raiders = gang_of(table, 4)
    fell(table, table.hero)
    fell(table, raiders[3])
    spread(table, raiders)
    assert aims_of(table, raiders) == ["Anselm", "Anselm", "Anselm", ""]
    table.roll(who=odo)
    spread(table, raiders)
    assert aims_of(table, raiders) == ["Anselm", "Odo", "Anselm", ""]


def test_the_aims_of_other_foes_count_while_those_stand(table):
    wolves, raiders = gang_of(table, 2, "Wolf\nFierce 3\nWounds 0/1"), gang_of(table, 2)
    for wolf in wolves:
        aim(table.gm.member, wolf, table.hero.pk)
    spread(table, raiders)
    assert aims_of(table, wolves + raiders) == ["Wren", "Wren", "Anselm", "Anselm"]
    fell(table, wolves[0])
    set_on_stage(table.gm.member, wolves[1], False)
    spread(table, raiders)
    assert aims_of(table, raiders) == ["Wren", "Anselm"]


def test_with_nobody_standing_there_is_nothing_to_spread_over(table):
    raiders = gang_of(table, 2)
    table.gm.tap("make-npc", table.friend)
    fell(table, table.hero)
    reply = spread(table, raiders)
    assert (reply.status_code, reply.text) == (409, "Nobody in the party is standing.")
