"""Open rolls, and how attacks and splits read in Dicex and Rollover."""

import re

import pytest

from characters.actions.editing import copy_npc
from characters.actions.scenes import start_scene
from characters.actions.stage import set_on_stage
from characters.models import Campaign
from characters.sheets.systems import SYSTEMS
from characters.sheets.variants import Variant
from rolls.actions.aiming import aim
from rolls.actions.orders import Terms
from rolls.actions.requests import request_rolls
from rolls.actions.rulings import reveal_roll
from rolls.discord.messages import next_message
from rolls.rules import rules_of
from rolls.rules.base import Attempt
from tests.cast import export_campaign
from tests.factories import CharacterFactory
from tests.markup import parsed


@pytest.fixture
def fight(dicex):
    set_on_stage(dicex.gm.member, dicex.npc, True)
    return dicex


def numbers(table, person=None, campaign=None):
    """What a player is given of each roll, oldest first: faces, target and level."""
    path = f"/campaigns/{campaign or table.campaign.pk}/rolls"
    items = (person or table.other).api("GET", path).json()["items"]
    return [(one["faces"], one["target"], one["level"]) for one in reversed(items)]


def exchange(table, **order):
    return [
        table.roll(4, 4, 5, defender=table.npc.pk, **order),
        table.roll(1, 2, 3, who=table.npc, defender=table.hero.pk, **order),
    ]


CLOSED = [([4, 4, 5], None, None), (None, None, None)]
OPEN = [([4, 4, 5], 12, 2), ([1, 2, 3], 9, 1)]


def test_open_rolls_alters_no_roll_already_made(fight):
    for setting in (False, True, False):
        fight.configure(open_rolls=setting)
        exchange(fight)
    assert numbers(fight) == CLOSED + OPEN + CLOSED
    assert "**Misses by 1**" in next_message(fight.campaign.pk, 0, 999)[0]
    assert fight.other.api("GET", f"/characters/{fight.npc.pk}").status_code == 404


def test_open_rolls_leaves_secrets_the_wings_and_hidden_difficulties_alone(fight):
    fight.configure(open_rolls=True)
    for roll in exchange(fight, visibility="private"):
        reveal_roll(fight.gm.member, roll)
    request_rolls(fight.gm.member, [fight.npc], Terms("Climb", 0, 7, "public", True))
    fight.roll(1, 2, 3, who=fight.npc, request=fight.npc.requests.get().pk)
    set_on_stage(fight.gm.member, fight.npc, False)
    fight.roll(1, 2, 3, who=fight.npc, defender=fight.hero.pk)
    assert numbers(fight) == [*CLOSED, ([1, 2, 3], None, None), (None, None, None)]


def test_a_file_keeps_which_rolls_were_open(fight):
    exchange(fight)
    fight.configure(open_rolls=True)
    exchange(fight)
    fight.configure(open_rolls=False)
    file = export_campaign(fight.campaign)
    copy = fight.gm.api("POST", "/campaigns/import", file).json()
    fight.other.api("POST", f"/invites/{copy['invite_code']}/accept")
    assert numbers(fight, campaign=copy["id"]) == CLOSED + OPEN


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_new_campaign_has_open_rolls_only_where_the_page_offers_it(table, system):
    assert re.search('name="open_rolls"[^>]* checked', table.gm.get("new-campaign").text)
    table.gm.post("new-campaign", name="A", system=system, open_rolls="on")
    assert Campaign.objects.last().open_rolls == (system in ("dicex", "rollover"))
    assert not table.gm.api("POST", "/campaigns", {"name": "B", "system": system}).json()[
        "open_rolls"
    ]


def test_being_hit_is_not_drawn_as_a_success(fight):
    fight.roll(6, 6, 6, who=fight.npc, defender=fight.hero.pk)
    verdict = parsed(fight.player.get("sheet", fight.hero)).one(cls="verdict")
    assert (verdict["class"], verdict.text) == ("verdict harm", "Hits")


@pytest.mark.parametrize("open_rolls", [False, True])
def test_a_share_of_0_is_a_warning_only_where_it_may_be_known(fight, open_rolls):
    fight.configure(open_rolls=open_rolls)
    fight.gm.post("split", fight.npc, **{f"share-{fight.friend.pk}": 12})
    page = fight.player.reads("sheet-feed", fight.hero, defender=fight.npc.pk, visibility="public")
    assert ("share of 0" in page) == open_rolls


def test_an_npc_with_no_defence_looks_like_any_other(fight):
    def preview():
        return fight.player.reads(
            "sheet-feed", fight.hero, defender=fight.npc.pk, visibility="public"
        )

    with_defence = preview()
    fight.npc.rows.filter(name="Defence").delete()
    assert preview() == with_defence
    roll = fight.roll(1, 2, 3, defender=fight.npc.pk)
    assert "= 7 for the GM to judge" in fight.player.reads("roll", roll)
    for page in (("sheet", fight.npc), ("screen", fight.campaign)):
        assert f"/characters/{fight.npc.pk}/defence/" not in fight.gm.get(*page).text


def test_the_split_dialog_lists_opponents_first_and_forgets_one_that_has_left(fight):
    fight.player.post(
        "split", fight.hero, **{f"share-{fight.npc.pk}": 5, f"share-{fight.friend.pk}": 1}
    )
    assert re.search("Guard.*Marlo.* 3 left", fight.player.dialog("split", fight.hero))
    set_on_stage(fight.gm.member, fight.npc, False)
    assert " 8 left" in fight.player.dialog("split", fight.hero)


def test_split_evenly_with_no_numbers_takes_the_other_side(fight):
    fight.gm.tap("duplicate", fight.npc, on_stage="on")
    fight.player.post("split", fight.hero, evenly="")
    assert list(map(str, fight.hero.shares.all())) == ["5 against Guard", "4 against Guard 2"]
    too_much = fight.gm.tap(
        "split", fight.hero, save="", **{f"share-{fight.npc.pk}": 9, f"share-{fight.friend.pk}": 1}
    )
    assert (too_much.status_code, fight.hero.shares.count()) == (422, 2)


def test_the_split_dialog_does_not_guess_what_a_wolf_attacks_with(fight):
    wolf = CharacterFactory(
        member=fight.gm.member, text="Wolf\nBite 7, Speed 14, Defence 5", npc=True
    )
    set_on_stage(fight.gm.member, wolf, True)
    assert re.search("Wolf Bite 7 hits 9.* or Speed 14", fight.gm.dialog("split", fight.hero))
    fight.roll(who=wolf, trait="Bite", defender=fight.hero.pk)
    assert "Speed" not in fight.gm.dialog("split", fight.hero)


@pytest.mark.parametrize("system", ["dicex", "rollover"])
def test_the_suggested_sheet_can_both_hit_and_miss_itself(system):
    suggested = dict(SYSTEMS[system].traits.suggested)
    attempt = Attempt(value=suggested["Attack"], difficulty=suggested["Defence"])
    assert 0.25 < rules_of(Variant.of(system)).chance(attempt) < 0.75


def test_an_open_roll_tells_nothing_of_the_npcs_sheet_or_of_a_later_name(table):
    table.configure(open_rolls=True)
    set_on_stage(table.gm.member, table.npc, True)
    table.roll(3, 3, who=table.npc)
    set_on_stage(table.gm.member, table.npc, False)
    table.campaign.characters.filter(npc=True).update(name="The Duke")
    path = f"/campaigns/{table.campaign.pk}/rolls"
    [seen] = table.player.api("GET", path).json()["items"]
    assert (seen["faces"], seen["target"], seen["trait"], seen["earned"]) == ([3, 3], 5, None, None)
    assert table.player.api("GET", f"{path}?q=brutal").json()["items"] == []
    for route in ("log", "log-csv", "luck", "recap"):
        assert not re.search("Brutal|Duke|Earned 1", table.player.reads(route, table.campaign))


def test_an_attacker_who_leaves_loses_their_share_for_good(fight):
    fight.player.post("split", fight.hero, **{f"share-{fight.npc.pk}": 5})
    for is_there in (False, True):
        set_on_stage(fight.gm.member, fight.npc, is_there)
        assert "Attack 7 hits 9" in fight.player.dialog("split", fight.hero)
    assert '"split"' not in export_campaign(fight.campaign)


def test_a_split_shows_who_is_attacking_as_far_as_its_viewer_knows(fight):
    gm = fight.gm.member
    start_scene(gm)
    [second] = copy_npc(gm, fight.npc, 1, on_stage=True)
    aim(gm, fight.npc, fight.hero.pk)
    fight.roll(who=fight.npc, at=fight.hero.pk, visibility="private")
    fight.roll(who=second, at=fight.hero.pk)
    for person, attacking in ((fight.player, ["Guard 2"]), (fight.gm, ["Guard", "Guard 2"])):
        assert (
            re.findall(r"(Guard(?: 2)?) attacking ", person.dialog("split", fight.hero))
            == attacking
        )
    fight.player.post("split", fight.hero, evenly="")
    assert list(map(str, fight.hero.shares.all())) == ["9 against Guard 2"]
