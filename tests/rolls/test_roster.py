"""The GM's roster and panel, and the dialogs of Select several."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.actions.editing import copy_npc
from characters.actions.stage import clear_away, set_on_stage
from characters.actions.tags import set_tag
from characters.sheets.sheet import TagRow
from rolls.actions.aiming import aim
from rolls.rules.base import Test
from tests.factories import CharacterFactory, DiceRollFactory
from tests.markup import parsed
from tests.rolls.test_gangs import BANDIT, RAIDER, fell, gang_of, ids, on_stage
from tests.rolls.test_harm import balances


def screen(table, route="screen", **query):
    return parsed(table.gm.get(route, table.campaign, **query))


def row_of(table, character):
    return screen(table).one(role="group", aria_label=character)


def panel(table, chosen, route="screen"):
    return screen(table, route, chosen=getattr(chosen, "pk", chosen)).one(id="panel")


def rolls_in(element):
    return [button.text for button in element.all("button") if button.text.startswith("Roll")]


def submit(table, form, **data):
    reply = table.gm.client.post(
        form["hx-post"], form.values | data, headers={"HX-Request": "true"}
    )
    assert reply.status_code in (200, 204)


# ---- Rows


def test_a_foes_one_button_is_its_best_trait_and_then_what_it_last_rolled(table):
    wolf = on_stage(table, "Wolf\nQuick 2, Fierce 4, Wary 3\nSkills: Stalking 1")
    assert rolls_in(row_of(table, wolf)) == ["Roll Fierce 4"]
    table.roll(2, 3, who=wolf, trait="Quick", skill="Stalking")
    assert rolls_in(row_of(table, wolf)) == ["Roll Quick 2 + Stalking 1"]
    DiceRollFactory(member=table.gm.member, character=wolf)
    assert rolls_in(row_of(table, wolf)) == ["Roll Quick 2 + Stalking 1"]
    table.roll(2, 3, who=wolf, trait="Wary")
    assert rolls_in(row_of(table, wolf)) == ["Roll Wary 3"]
    wolf.rows.filter(name="Wary").delete()
    assert rolls_in(row_of(table, wolf)) == ["Roll Fierce 4"]


def test_a_foe_that_last_rolled_no_trait_still_has_its_button(table):
    raider = on_stage(table, RAIDER)
    table.roll(2, 3, who=raider, test=Test.UNSKILLED)
    assert rolls_in(row_of(table, raider)) == ["Roll Tough 3"]


def test_the_attacking_stat_comes_before_a_better_one_and_is_an_attack(dicex):
    bandit = on_stage(dicex, BANDIT)
    aim(dicex.gm.member, bandit, dicex.friend.pk)
    row = row_of(dicex, bandit)
    assert rolls_in(row) == ["Roll Attack 9"]
    submit(dicex, row.one("form"), trait=row.one(name="trait")["value"], visibility="public")
    assert list(bandit.rolls.values_list("trait_name", "defender_name")) == [("Attack", "Marlo")]
    dicex.roll(who=bandit, trait="Wits")
    assert rolls_in(row_of(dicex, bandit)) == ["Roll Wits 12"]


def test_the_party_the_fallen_and_those_off_stage_have_no_roll_button(table):
    fell(table, raider := on_stage(table, RAIDER))
    table.roll(2, 3)
    for character in (table.hero, table.friend, raider, table.npc):
        assert rolls_in(row_of(table, character)) == [], character


def test_copies_stand_together_in_order_after_those_who_stand_alone(table):
    for name in ("Raider 10", "Wolf", "Bat 2", "Raider", "Bat 1", "Chief", "Raider 2"):
        on_stage(table, f"{name}\nTough 3")
    groups = screen(table).one(id="stage-rows").all(role="group")
    assert [group["aria-label"] for group in groups] == [
        *("Chief", "Wolf"),
        *("Every Bat", "Bat 1", "Bat 2"),
        *("Every Raider", "Raider", "Raider 2", "Raider 10"),
    ]


def test_a_gangs_button_follows_most_of_those_who_have_rolled(table):
    def button():
        return rolls_in(row_of(table, "Every Raider"))

    raiders = gang_of(table, 4)
    table.roll(2, 3, who=raiders[3], trait="Quick")
    assert button() == ["Roll Quick 2 for all 4"]
    for npc in raiders[1:3]:
        table.roll(2, 3, who=npc, trait="Tough")
    assert button() == ["Roll Tough 3 for all 4"]
    for npc in raiders:
        fell(table, npc)
    assert row_of(table, "Every Raider").all("button") == []


# ---- The panel


@pytest.mark.parametrize("route", ["screen", "screen-feed"])
def test_the_panel_shows_whoever_is_chosen(table, route):
    on_stage(table, RAIDER)
    wren, ogre = (panel(table, one, route) for one in (table.hero, table.npc))
    assert (wren.one("h2").text, ogre.one("h2").text) == ("Wren", "Ogre")
    assert [name.split()[1] for name in rolls_in(ogre)] == ["Brutal", "Dim", "Unskilled"]
    assert "Roll Trouble: Cannot leave a lock alone" in " ".join(rolls_in(wren))
    assert ("Owes the guild money" in wren.text, "Owes" in ogre.text) == (True, False)
    assert wren.one("button", aria_label="One more Wounds for Wren")["value"] == "1"


def test_one_that_is_chosen_off_stage_is_not_listed_by_a_search_for_another(table):
    CharacterFactory(member=table.gm.member, text=RAIDER, npc=True)
    page = screen(table, "screen-feed", chosen=table.npc.pk, search="raider")
    listed = [row["aria-label"] for row in page.one(id="off-stage-rows").all(role="group")]
    assert (page.one(id="panel").one("h2").text, listed) == ("Ogre", ["Raider"])


@pytest.mark.parametrize("route", ["screen", "screen-feed"])
def test_a_choice_of_nobody_here_falls_back_to_the_first_foe_or_else_player(table, route):
    retired = on_stage(table, "Wolf\nFierce 3")
    table.roll(2, 3, who=retired)
    clear_away(table.gm.member, [retired])
    choices = [retired, CharacterFactory(text="Stranger\nKind 3"), "", "Wren", -1, 0, "²", "9" * 20]

    def shown():
        return {panel(table, chosen, route).one("h2").text for chosen in choices}

    assert shown() == {"Wren"}
    set_on_stage(table.gm.member, table.npc, True)
    assert shown() == {"Ogre"}


def test_an_empty_campaign_has_an_empty_panel(table):
    table.campaign.characters.all().delete()
    assert panel(table, table.hero).text == "Choose a character, and its sheet opens here."


def test_the_panel_offers_its_roll_to_the_gang_only_while_several_stand(table):
    def offered(chosen):
        return [tick["value"] for tick in panel(table, chosen).all(name="gang")]

    raiders = gang_of(table, 3)
    fell(table, raiders[0])
    assert [offered(one) for one in (*raiders[:2], table.hero)] == [[], [ids(raiders[1:])], []]
    assert "gang" not in panel(table, raiders[1]).one("form").values
    fell(table, raiders[2])
    assert offered(raiders[1]) == []


@pytest.mark.parametrize("system", ["table", "dicex"])
def test_the_panels_queries_do_not_grow_with_the_cast(db, request, system):
    table = request.getfixturevalue(system)
    gm, first = table.gm.member, on_stage(table, RAIDER if system == "table" else BANDIT)
    set_tag(gm, [first], TagRow(name="Dazzled", modifier=-1, use="always"))
    aim(gm, first, table.hero.pk)
    table.gm.get("home")

    def grown_by(count):
        for npc in copy_npc(gm, first, count, on_stage=True):
            aim(gm, npc, table.hero.pk)
            table.roll(who=npc, aim=table.hero.pk)
            CharacterFactory(member=table.other.member, text=f"Friend of {npc}\nKind 3")
        copy_npc(gm, table.npc, count)
        counts = []
        for chosen in (first, table.hero, table.npc):
            with CaptureQueriesContext(connection) as queries:
                panel(table, chosen, "screen-feed")
            counts.append(len(queries))
        return counts

    assert grown_by(1) == grown_by(6)


# ---- Select several


def dialog(table, route, *characters):
    return screen(table, route, characters=[one.pk for one in characters]).one("form")


def test_the_pool_dialog_names_whom_it_changes(table):
    raiders = gang_of(table, 2)
    form = dialog(table, "change-pools", table.hero, raiders[1])
    assert form.one(id="selected").text == "For Wren, Raider 2."
    submit(table, form, amount=2)
    assert [balances(one) for one in (table.hero, *raiders)] == [[3], [0], [2]]


def test_the_tag_dialog_names_whom_it_tags(table):
    form = dialog(table, "tag-several", table.friend, table.npc)
    assert form.one(id="selected").text == "For Anselm, Ogre."
    submit(table, form, name="Wet", use="always")
    tagged = table.campaign.characters.filter(tags__name="Wet")
    assert list(tagged) == [table.friend, table.npc]


@pytest.mark.parametrize("route", ["change-pools", "tag-several"])
def test_a_dialog_does_not_open_for_nobody_or_for_another_campaigns_character(table, route):
    stranger = CharacterFactory(text="Stranger\nKind 3")
    for characters in ([], [table.hero.pk, stranger.pk]):
        reply = table.gm.get(route, table.campaign, characters=characters)
        assert (reply.status_code, "Stranger" in reply.text) == (422, False)
