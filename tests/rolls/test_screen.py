"""The GM's screen: rows, pools, the stage and requests."""

import re

import pytest

from characters.actions.editing import copy_npc
from characters.actions.stage import clear_away, set_on_stage
from characters.models import Character
from rolls.actions.karma import spend_karma
from rolls.actions.orders import Terms
from rolls.actions.requests import request_rolls
from rolls.actions.rulings import rule_fumble, void_roll
from rolls.models import RollRequest
from rolls.pages.display import Display
from rolls.pages.feed import Feed
from rolls.pages.screen import OFF_STAGE_ROWS, Screen
from tests.cast import assert_ledgers_balance, export_campaign, text_of
from tests.factories import CharacterFactory
from tests.markup import parsed
from tests.rolls.test_harm import foe


def screen(table, **typed):
    table.campaign.refresh_from_db()
    return Screen(Feed(table.gm.member), **typed)


def roll_row(table, character, **data):
    trait = character.rows.filter(kind="trait").first().pk
    reply = table.gm.tap("roll-row", character, **{"trait": trait, "visibility": "public"} | data)
    assert reply.status_code in (200, 204)
    return table.gm.get("screen-feed", table.campaign, chosen=character.pk)


def ticked_skills(reply):
    boxes = parsed(reply).one(id="panel").all("input", name="skill")
    assert boxes
    return [int(box["value"]) for box in boxes if "checked" in box.attributes]


def test_a_row_remembers_its_skill_but_not_a_players_blind_one(table):
    lockpicking, bluff = table.hero.rows.filter(kind="skill")
    assert ticked_skills(roll_row(table, table.hero, skill=lockpicking.pk)) == [lockpicking.pk]
    reply = roll_row(table, table.hero, skill=bluff.pk, visibility="blind")
    assert ticked_skills(reply) == [lockpicking.pk]
    assert ticked_skills(roll_row(table, table.hero)) == []


def test_a_players_own_skill_never_slips_into_the_gms_row(table):
    table.roll(skill="Lockpicking")
    assert ticked_skills(table.gm.get("screen-feed", table.campaign, chosen=table.hero.pk)) == []


def test_a_row_answers_for_whoever_has_no_player_and_the_answer_outlasts_them(table):
    gm, odo = (
        table.gm.member,
        CharacterFactory(member=table.gm.member, text="Odo\nKind 3", claimable=True),
    )
    set_on_stage(gm, table.npc, True)
    request_rolls(gm, [table.hero, odo, table.npc], Terms("Swim", 0, None, "public"))
    rows = screen(table).party_rows + screen(table).stage_rows
    assert [row.character for row in rows if row.request] == [odo, table.npc]
    table.roll(1, 2, who=table.npc, request=table.npc.requests.get().pk)
    clear_away(gm, [table.npc])
    assert screen(table).request_groups[0].tally == "1 of 3"


def test_a_row_keeps_its_defender_until_that_leaves_the_stage(dicex):
    set_on_stage(dicex.gm.member, dicex.npc, True)
    roll_row(dicex, dicex.hero, defender=dicex.npc.pk)
    reply = roll_row(dicex, dicex.hero, defender=dicex.npc.pk, difficulty=3)
    assert "Aim of Ilse: Guard" in text_of(reply)
    assert [(r.target, r.defender_name) for r in dicex.hero.rolls.order_by("pk")] == [
        (12, "Guard"),
        (3, ""),
    ]
    for on_stage in (False, True):
        set_on_stage(dicex.gm.member, dicex.npc, on_stage)
    panel = dicex.gm.reads("screen-feed", dicex.campaign, chosen=dicex.hero.pk)
    assert "Aim of Ilse: nobody" in panel


def test_a_retry_from_a_row_rolls_once(table):
    for _ in "12":
        roll_row(table, table.npc, key="k")
    assert table.npc.rolls.count() == 1


@pytest.mark.parametrize(
    ("entry", "balance"),
    [
        ("+2", 3),
        ("-1", 0),
        ("2", 2),
        ("0", 0),
        (" − 1 ", 0),
        ("＋２", 3),
        ("=3", 3),
        ("1", 1),
        ("+0", 1),
    ],
)
def test_typing_over_a_pool_makes_at_most_one_line(table, entry, balance):
    pool = table.hero.pools.get(name="Wounds")
    for _ in "12":
        reply = table.player.change("adjust-pool", pool, entry=entry, reason="A fall")
        assert reply.status_code == (204 if balance == 1 else 200)
    lines = pool.entries.filter(kind="adjusted").values_list("reason", "balance")
    assert list(lines) == [("A fall", balance)] * (balance != 1)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("two", "Type +2"),
        ("=", "Type +2"),
        ("1+1", "Type +2"),
        ("1.5", "Type +2"),
        ("", "cannot be left empty"),
    ],
)
def test_a_bad_entry_says_why(table, entry, message):
    reply = table.player.tap("adjust-pool", table.hero.pools.get(name="Wounds"), entry=entry)
    assert (message in reply.text, table.balance("Wounds")) == (True, 1)


@pytest.mark.parametrize(("entry", "balance"), [("+11", 3), ("4", 3), ("-2", 0)])
def test_an_entry_stops_at_the_limit_and_says_so(table, entry, balance):
    reply = table.player.tap("adjust-pool", table.hero.pools.get(name="Wounds"), entry=entry)
    assert f"all the pool allowed. Now {balance}/3." in reply.text
    assert table.balance("Wounds") == balance


@pytest.mark.parametrize(
    ("pool", "entries", "is_down"),
    [
        ("Wounds 0/3", [], False),
        ("Wounds 0/3", ["3"], True),
        ("Wounds 1/3", ["0"], False),
        ("Health 3/3", ["-1"], False),
        ("Health 3/3", ["0"], True),
        ("Pools: Arrows 12", ["0"], True),
        ("Wounds 0/3, Mana 4/4", [], False),
        ("Mana 4/4, Wounds 3/3 counts up", [], True),
        ("Mana 4/4 takes harm, Wounds 3/3 counts up", [], False),
        ("Wounds 0", ["999999"], False),
    ],
)
def test_only_the_harm_pool_at_its_bad_end_marks_a_row(table, pool, entries, is_down):
    npc = CharacterFactory(member=table.gm.member, text=f"Wolf\nFierce 3\n{pool}", npc=True)
    set_on_stage(table.gm.member, npc, True)
    for entry in entries:
        table.gm.tap("adjust-pool", npc.pools.get(built_in=False), entry=entry)
    assert [row.is_down for row in screen(table).stage_rows] == [is_down]


def test_copies_are_numbered_staged_and_cleared_away_together(table):
    for _ in "12":
        table.gm.change("duplicate", table.npc, copies=3, on_stage="on")
    copies = list(table.campaign.characters.filter(on_stage=True))
    assert list(map(str, copies)) == ["Ogre 2", "Ogre 3", "Ogre 4"]
    table.gm.tap("stage-several", table.campaign, characters=[copies[0].pk], move="off")
    table.gm.tap("stage-several", table.campaign, characters=[copies[1].pk], move="away")
    assert [row.character for row in screen(table).stage_rows] == [copies[2]]
    assert table.campaign.characters.get(retired=True) == copies[1]
    assert table.gm.tap("duplicate", table.npc, copies=21).status_code == 422
    refused = table.gm.tap("stage-several", table.campaign, characters=[table.hero.pk], move="away")
    assert refused.status_code == 422
    assert_ledgers_balance()


def test_no_npc_takes_a_colour_of_the_party(table):
    table.gm.tap("duplicate", table.npc, copies=20)
    CharacterFactory(member=table.gm.member, text="Odo\nKind 3", claimable=True)
    party = list(table.campaign.characters.party().values_list("colour", flat=True))
    npcs = table.campaign.characters.filter(npc=True).values_list("colour", flat=True)
    assert len(set(party)) == 3
    assert set(npcs) == set(range(12)) - set(party[:2])


def test_a_roll_made_off_stage_has_no_colour(table):
    table.roll(2, 3, who=table.npc)
    pages = [person.get("log", table.campaign).text for person in (table.gm, table.player)]
    assert [re.findall(r'data-colour="(\d*)"', page) for page in pages] == [["2"], []]


def test_only_a_few_npcs_off_stage_get_a_row(table):
    copy_npc(table.gm.member, table.npc, OFF_STAGE_ROWS + 5)
    assert (len(screen(table).off_stage_rows), screen(table).not_listed) == (OFF_STAGE_ROWS, 6)
    found = screen(table, search="OGRE 20", ticked=frozenset([str(table.npc.pk), "²"]))
    assert [str(row.character) for row in found.off_stage_rows] == ["Ogre", "Ogre 20"]


def test_a_character_that_became_an_npc_is_hidden_and_still_exports(table):
    roll = table.roll(3, 3)
    table.gm.tap("make-npc", table.hero)
    assert table.player.get("sheet", table.hero).status_code == 404
    assert "Nimble 4" in table.player.reads("roll", roll)
    later = table.roll(2, 3, by=table.gm, trait="Mighty")
    for page in (("roll", later), *((r, table.campaign) for r in ("recap", "luck", "log"))):
        assert "Mighty" not in table.player.get(*page).text
    file = export_campaign(table.campaign)
    assert table.gm.api("POST", "/campaigns/import", file).status_code == 201


def test_changes_are_counted_until_the_gm_has_looked(table):
    assert "2 new on sheets" in table.gm.reads("screen", table.campaign)
    table.gm.tap("see-changes", table.campaign, seen=screen(table).latest_change)
    CharacterFactory(member=table.gm.member, text="Mine\nKind 3")
    CharacterFactory(member=table.other.member, text="Odo\nKind 3")
    assert "1 new on sheets" in table.gm.reads("screen", table.campaign)


def ask(table, *characters, **terms):
    data = {"characters": [c.pk for c in characters], "label": "Sneak", "visibility": "public"}
    assert table.gm.tap("ask", table.campaign, **data | terms).status_code == 204
    return RollRequest.objects.last().batch


def test_a_tally_follows_spends_rulings_and_voids(table):
    def shown():
        return re.search(
            "You asked: Sneak (.*?) Ask again", table.gm.reads("screen", table.campaign)
        )[1]

    ask(table, table.hero, table.friend)
    wren = table.roll(2, 3, request=table.hero.requests.get().pk)
    anselm = table.roll(4, 4, who=table.friend, request=table.friend.requests.get().pk)
    assert shown() == "Wren Failure by 2 steps Anselm Failure, may be a fumble 0 of 2 succeeded"
    spend_karma(table.player.member, wren)
    rule_fumble(table.gm.member, anselm, True)
    assert shown() == "Wren Success with Karma Anselm Fumble 1 of 2 succeeded"
    void_roll(table.gm.member, wren)
    assert shown() == "Wren waiting Anselm Fumble 0 of 2 succeeded"


@pytest.mark.parametrize("ending", ["scene", "session"])
def test_an_answered_request_goes_when_the_table_moves_on(table, ending):
    def is_shown():
        return [bool(screen(table).request_groups), bool(Display(table.campaign).request_group)]

    scene = f"/campaigns/{table.campaign.pk}/scene"
    ask(table, table.hero)
    table.roll(2, 3, request=table.hero.requests.get().pk)
    table.gm.api("POST", scene, {})
    assert is_shown() == [True, True]
    if ending == "scene":
        table.gm.api("DELETE", scene)
    else:
        table.gm.post("start-session", table.campaign, name="Next week")
    assert is_shown() == [False, False]


def test_npcs_answer_together_and_those_without_the_trait_wait(table):
    wolf = CharacterFactory(
        member=table.gm.member, text="Wolf\nFierce 3\nSkills: Stalking 2", npc=True
    )
    for npc in (table.npc, wolf):
        set_on_stage(table.gm.member, npc, True)
    batch = ask(table, table.hero, table.npc, wolf, modifier=1)
    answer = {"skill": "stalking", "visibility": "private"}
    reply = table.gm.tap("answer-for-npcs", table.campaign, batch, trait="fierce", **answer)
    assert "no fierce: Ogre" in reply.text
    for _ in "12":
        table.gm.tap("answer-for-npcs", table.campaign, batch, trait="Dim", **answer)
    rolls = table.campaign.rolls.order_by("pk").values_list(
        "character_name", "target", "visibility"
    )
    assert list(rolls) == [("Wolf", 8, "private"), ("Ogre", 2, "private")]


def test_asking_again_repeats_the_terms_once(dicex):
    batch = ask(dicex, dicex.hero, dicex.friend, difficulty=9, hide="on", modifier=-1)
    for _ in "12":
        dicex.gm.tap("ask-again", dicex.campaign, batch, key="k")
    again, first = screen(dicex).request_groups
    assert (again.terms, len(again.requests)) == (first.terms, 2)


def test_can_buy_needs_the_latest_test_and_enough_karma(table):
    def offers():
        return re.findall(r"can buy for \d+", table.gm.reads("screen", table.campaign))

    table.roll(2, 3)
    table.roll(2, 5, who=table.friend)
    assert offers() == ["can buy for 2"]
    table.roll(1, 2)
    assert offers() == []


@pytest.mark.parametrize(
    ("name", "copies"),
    [
        ("Kobold-1", ["Kobold-2", "Kobold-3"]),
        ("Kobold #1", ["Kobold #2", "Kobold #3"]),
        ("Kobold (2)", ["Kobold (3)", "Kobold (4)"]),
        ("Kobold1", ["Kobold2", "Kobold3"]),
        ("R2-D2", ["R2-D2 2", "R2-D2 3"]),
        ("K" * 80, ["K" * 78 + " 2", "K" * 78 + " 3"]),
    ],
)
def test_copies_go_on_from_the_number(table, name, copies):
    table.campaign.characters.filter(npc=True).update(name=name)
    assert list(map(str, copy_npc(table.gm.member, table.npc, 2))) == copies


def test_copies_differ_in_colour_however_the_others_are_used(table):
    for copy in copy_npc(table.gm.member, table.npc, 20):
        Character.objects.filter(pk=copy.pk).update(colour=3 + copy.pk % 9)
    first = foe(table, name="Kobold-1")
    assert len({one.colour for one in [first, *copy_npc(table.gm.member, first, 5)]}) == 6
