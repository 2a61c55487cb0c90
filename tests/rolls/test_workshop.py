"""The workshop, and a campaign that plays a variant."""

import json

import pytest

from characters.models import Campaign
from characters.sheets.variants import AUTHORS_TABLE
from rolls.views.workshop import STARTING_POINTS
from tests.cast import Person, Table, export_campaign, text_of, url
from tests.factories import UserFactory

HTMX = {"HX-Request": "true"}
TABLE = [*map(list, AUTHORS_TABLE[:3]), [8, 8, 8, 10, 12, 15], [8, 8, 10, 12, 15, 20]]


def change(table, **settings):
    return table.gm.api("PATCH", f"/campaigns/{table.campaign.pk}", settings)


@pytest.mark.parametrize(
    ("route", "query", "shown"),
    [
        ("odds", {"target": 4, "karma": 2}, "succeeds 55.6%"),
        ("odds", {"karma": " "}, "Target 6 with 2 Karma"),
        ("dice-odds", {"difficulty": 6}, "3D6+1 succeeds 98.1% of the time. Exactly 53/54"),
        ("dice-odds", {"value": 0, "difficulty": 0}, "Against 0, no dice succeeds 100%"),
        ("dice-odds", {"value": 99, "modifier": 99, "difficulty": 70}, ">99.9%"),
        ("dice-odds", {"system": "rollover"}, "Against 12, 3D6+10 succeeds 100%"),
        ("compare-odds", {}, "1 10 12 50.0% 21 50.0% 2 20 24"),
        ("compare-odds", {"value": 3, "dicex": 3, "rollover": 7}, "2 6 6 72.2% 14 83.8%"),
        ("workshop", {"t32": 8}, "3 38.9% 50.0% 61.1% (55.6%)"),
        ("workshop", {"t15": 12}, "A higher Trait is worse here"),
        ("workshop", {"karma_buys": "nothing"}, "Karma spent 0 ("),
        ("workshop", {"system": "rollover", "dice": " d20"}, "1D20+10 succeeds 50.0%"),
    ],
)
def test_the_figures(db, route, query, shown):
    assert shown in Person().reads(route, **query)


@pytest.mark.parametrize("query", STARTING_POINTS.values())
def test_each_starting_point_is_a_variant(db, query):
    page = Person().client.get(f"/workshop/?{query}")
    assert page.context["changes"]


@pytest.mark.parametrize(
    ("query", "place"),
    [
        ({"target": 7}, "target"),
        ({"t10": 7}, "table"),
        ({"karma_per_step": 6}, "karma_per_step"),
        ({"system": "dicex", "sides": "9" * 5000}, "sides"),
        ({"system": "rollover", "dice": "<b>d6"}, "dice"),
        ({"system": "rollover", "dice": "\u200b"}, "dice"),
    ],
)
def test_a_bad_value_gets_a_message_beside_its_field(db, query, place):
    page, typed = (Person().get("workshop", headers=one, **query) for one in (None, HTMX))
    assert (page.status_code, typed.status_code) == (422, 200)
    for reply in (page, typed):
        beside = reply.text.partition(f'id="problem-{place}"')[2].partition(">")[2]
        assert not beside.startswith("</")
        assert "Play this" not in reply.text
    assert Person().client.post("/workshop/play/", query_params=query).status_code == 422
    assert not Campaign.objects.exists()


def test_the_address_holds_only_what_was_changed(db):
    typed = {"t10": 0, "t32": 8, "karma_buys": "steps", "trouble_bonus": "on", "karma": "", "x": 1}
    address = Person().get("workshop", headers=HTMX, **typed)["HX-Replace-Url"]
    assert address == "/workshop/?system=five-by-five&trouble_bonus=True&t32=8"
    assert "Succeeding at Trouble earns 1 more" in text_of(Person().client.get(address))


def test_play_this_starts_one_solo_game_under_those_rules(db):
    visitor = Person()
    for _ in "12":
        reply = visitor.client.post("/workshop/play/?system=rollover&dice=d20", follow=True)
    assert (Campaign.objects.get().rule_changes, "Ilse" in reply.text) == ({"dice": "1D20"}, True)


def test_a_campaign_can_start_from_the_workshop(db):
    form = {"name": "Ours", "system": "dicex", "starting_karma": 1}
    Person(UserFactory()).client.post("/workshop/campaign/?karma_buys=both", form)
    campaign = Campaign.objects.get()
    assert campaign.system == "five-by-five"
    assert campaign.rule_changes == {"karma_buys": "both", "starting_karma": 1}


def test_a_gm_sees_the_partys_chances_and_applies_it_and_players_are_told(table):
    old = table.roll(2, 3)
    assert "rules have changed" not in table.player.reads("sheet", table.hero)
    assert "own rules" not in table.player.reads("campaign-rules", table.campaign)
    query = {"system": "five-by-five", "t40": 8, "karma_buys": "nothing"}
    page = table.gm.reads("campaign-workshop", table.campaign, **query)
    assert "Nimble 4 61.1% (72.2%)" in page
    assert "Ogre" not in page
    since = {"Fivefold-Cursor": str(old.position)}
    table.gm.client.post(url("campaign-workshop", table.campaign), query_params=query)
    assert "rules have changed" in table.other.get("table-feed", table.campaign, headers=since).text
    sheet = table.player.reads("sheet", table.hero)
    assert all(part in sheet for part in ("rules have changed", "8 or less", "Spend 2 Karma"))
    assert "gives a target of 4" in table.player.dialog("roll", old)
    assert table.roll(2, 3).outcome == "success"
    assert "rules have changed" not in table.player.reads("sheet", table.hero)
    rules = table.player.reads("campaign-rules", table.campaign)
    assert "own rules" in rules
    assert "Trait 4 with no Skill has a target of 8, and not 4." in rules
    assert table.gm.get("campaign-workshop", table.campaign, system="dicex").status_code == 422


def test_prices_and_the_printed_sheet_follow(table):
    change(table, rules={"karma_per_step": 2, "trait_price": 5, "table": TABLE})
    roll = table.roll(3, 4)
    assert roll.offer.cost == 4
    assert "Karma pays 2 for each ladder step" in table.player.dialog("roll", roll)
    assert "Nimble for 25" in table.player.reads("advance", table.hero)
    printed = table.player.reads("print", table.hero)
    assert all(part in printed for part in ("pay 2 Karma", "10/15/20/25", "8 8 8 10 12 15"))


def test_d20_and_stat_at_the_table(db):
    table = Table("rollover")
    change(table, rules={"dice": "d20"})
    assert 'data-sides="20"' in table.player.get("sheet", table.hero).text
    roll = table.roll(20, defender=table.friend.pk)
    change(table, rules={})
    assert (roll.result, roll.chance) == (30, 1)
    assert "The dice are always 1D20" in table.player.dialog("roll", roll)


def test_the_api_keeps_the_released_names_beside_the_variant(table):
    assert change(table, doubles_earn="karma", rules={"karma_buys": "both"}).status_code == 200
    kept = change(table, trouble_bonus=True, name="Salt").json()
    assert (kept["doubles_earn"], kept["rules"]) == ("karma", {"karma_buys": "both"})
    replaced = change(table, rules={"karma_per_step": 3}).json()
    assert (replaced["trouble_bonus"], replaced["rules"]) == (True, {"karma_per_step": 3})
    assert change(table, name="Lost", rules={"sides": 8}).status_code == 422
    assert Campaign.objects.get().name == "Salt"
    new = {"name": "New", "system": "dicex", "rules": {"sides": 8}}
    assert table.gm.api("POST", "/campaigns", new).json()["rules"] == {"sides": 8}
    assert table.gm.api("POST", "/campaigns", new | {"system": "rollover"}).status_code == 422


@pytest.mark.parametrize(
    ("body", "chance"),
    [
        ({"value": 4, "skill": 2}, "11/18"),
        ({"value": 4, "rules": {"table": TABLE}}, "11/18"),
        ({"system": "five-by-five-ranked", "value": 6}, "5/9"),
        ({"system": "rollover", "rules": {"dice": "1D20"}, "value": 3, "difficulty": 19}, "1/4"),
        ({"value": 6}, None),
        ({"value": 4, "skill": 6}, None),
        ({"value": 4, "difficulty": 4}, None),
        ({"system": "dicex", "value": 4}, None),
        ({"system": "dicex", "value": 4, "skill": 1, "difficulty": 4}, None),
        ({"system": "dicex", "rules": {"sides": 1}, "value": 4, "difficulty": 4}, None),
    ],
)
def test_odds_by_the_api(db, body, chance):
    reply = Person().client.post("/api/v1/odds", body, "application/json")
    assert (reply.status_code, reply.json().get("chance")) == (200 if chance else 422, chance)


def test_a_file_holds_the_variant_and_each_rolls_own(table):
    change(table, doubles_earn="karma", rules={"karma_per_step": 2})
    table.roll(2, 3)
    change(table, rules={"table": TABLE})
    file = json.loads(export_campaign(table.campaign))
    assert file["settings"] == {"doubles_earn": "karma", "rules": {"table": TABLE}}
    assert file["rolls"][0]["house_rules"] == {"doubles_earn_advancement": False}
    copy = Campaign.objects.get(pk=table.gm.api("POST", "/campaigns/import", file).json()["id"])
    assert (copy.variant.table[3][0], copy.rolls.get().price) == (8, 4)
    for place in (file["settings"], file["rolls"][0]):
        kept, place["rules"] = place["rules"], {"karma_per_step": 9}
        assert "rules.karma_per_step" in table.gm.api("POST", "/campaigns/import", file).text
        place["rules"] = kept


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ('{"karma_buys": "Reroll"}', ""),
        ('{"sides": 8}', "can change karma_buys"),
        ("[1]", "object"),
    ],
)
def test_the_admin_checks_a_variant_like_the_page(table, admin_client, typed, problem):
    address = f"/admin/characters/campaign/{table.campaign.pk}/change/"
    context = admin_client.get(address).context
    members = context["inline_admin_formsets"][0].formset
    forms = [context["adminform"].form, members.management_form, *members]
    data = {field.html_name: field.value() for form in forms for field in form if field.value()}
    data |= {f"initial-{name}": value for name, value in data.items()}
    reply = admin_client.post(address, data | {"rule_changes": typed, "members-INITIAL_FORMS": 3})
    assert problem in reply.text
    assert Campaign.objects.get().rule_changes == ({} if problem else {"karma_buys": "reroll"})
