"""Every sheet has a harm pool, and it is the right one."""

import json
from importlib import import_module

import pytest
from django.apps import apps

from characters.actions import editing, reuse
from characters.history import read_sheet
from characters.models import Character, Pool
from characters.paste.reader import read_paste
from characters.paste.writer import sheet_text
from characters.sheets.merging import snapshot
from characters.spreadsheets.writing import cast_csv
from tests.cast import export_campaign
from tests.factories import CharacterFactory
from tests.forms import paste_and_create
from tests.markup import parsed
from tests.rolls.test_harm import apply, foe

STRESS = {"name": "Stress", "maximum": 6, "counts": "down"}


def harm_pool(character=None):
    pool = (character or Character.objects.latest("pk")).pools.filter(harm=True).first()
    return pool and f"{pool.name} {pool.balance}/{pool.maximum}"


def use_stress(table):
    return table.gm.api("PATCH", f"/campaigns/{table.campaign.pk}", {"harm_pool": STRESS})


@pytest.mark.parametrize(
    ("pools", "on_a_page", "by_the_api"),
    [
        ("Silver 12/20\nWounds 0/5", "Wounds 0/5", "Wounds 0/5"),
        ("Silver 12/20\nhealth 8/8", "health 8/8", "health 8/8"),
        ("HP 9/9\nSTRESS 1/4", "STRESS 1/4", "STRESS 1/4"),
        ("Wounds 0/5\nVigour (9/9), takes harm", "Vigour 9/9", "Vigour 9/9"),
        ("Vigour 1/9 counts down (takes harm)", "Vigour 1/9", "Vigour 1/9"),
        ("Silver 12/20", "Stress 6/6", "Silver 12/20"),
        ("", "Stress 6/6", None),
    ],
)
def test_a_new_sheets_harm_pool(table, pools, on_a_page, by_the_api):
    use_stress(table)
    text = f"Una\nKind 3\n{pools}"
    paste_and_create(table.player, table.campaign, text)
    assert harm_pool() == on_a_page
    table.player.api("POST", f"/campaigns/{table.campaign.pk}/characters/paste", {"text": text})
    assert harm_pool() == by_the_api


def test_coins_above_wounds_neither_hurt_nor_take_a_hit(table):
    npc = foe(table, "Silver 12/20\nWounds 0/5")
    table.configure(show_harm=True)
    assert "unhurt" in parsed(table.player.get("table", table.campaign)).text
    pools = apply(table.gm, table.roll(at=npc.pk), 1).json()["pools"][2:]
    assert [(one["balance"], one.get("harm")) for one in pools] == [(12, None), (1, True)]


def test_a_sheet_with_none_gets_the_campaigns_at_its_first_harm(table):
    use_stress(table)
    apply(table.gm, table.roll(at=table.friend.pk), 2)
    table.gm.tap("change-pools", table.campaign, characters=[table.npc.pk], amount=1)
    assert [harm_pool(table.friend), harm_pool(table.npc)] == ["Stress 4/6", "Stress 5/6"]


def form_of(person, route, subject):
    form = parsed(person.get(route, subject)).one("form", data_draft_page="")
    values = {name: sent for name, sent in form.values.items() if "__prefix__" not in name}
    for menu in form.all("select"):
        chosen = menu.all("option", selected="") or menu.all("option")
        values[menu["name"]] = chosen[0]["value"]
    return values


def test_the_builder_starts_with_the_campaigns_and_the_editor_changes_it(table):
    use_stress(table)
    silver = {"pools-TOTAL_FORMS": 2, "pools-1-name": "Silver", "pools-1-maximum": 9}
    built = form_of(table.player, "build", table.campaign) | silver | {"name": "Una"}
    table.player.post("build", table.campaign, **built)
    una = Character.objects.get(name="Una")
    assert harm_pool(una) == "Stress 6/6"
    table.player.post("edit", una, **form_of(table.player, "edit", una) | {"harm": "pools-1"})
    assert (harm_pool(una), una.changes.first().summary) == ("Silver 0/9", "Silver now takes harm.")


def test_of_two_edits_that_each_move_the_harm_the_later_stands(table):
    npc = foe(table, "Wounds 0/5\nGrit 0/4\nNerve 0/3")
    opened, sheets = snapshot(read_sheet(npc)), [read_sheet(npc), read_sheet(npc)]
    for sheet, name in zip(sheets, ("Nerve", "Grit"), strict=True):
        for pool in sheet.pools:
            pool.harm = pool.name == name
        editing.edit_character(table.gm.member, npc, sheet, opened, 0)
    assert harm_pool(npc) == "Grit 0/4"


def test_text_csv_file_and_copy_keep_the_mark(table):
    npc, game = foe(table, "Wounds 0/5\nGrit 1/4 takes harm"), table.campaign.game
    table.gm.api(
        "POST", f"/campaigns/{table.campaign.pk}/characters", table.gm.get("download", npc).text
    )
    editing.copy_npc(table.gm.member, npc, 1)
    csv = "".join(cast_csv(game, [read_sheet(npc)]))
    assert ",1 of 4 takes harm," in csv
    for text in (sheet_text(game, read_sheet(npc)), csv):
        CharacterFactory(member=table.gm.member, text=text, npc=True)
    raiders = table.campaign.characters.filter(name__startswith="Raider")
    assert [harm_pool(one) for one in raiders] == ["Grit 1/4"] * 5


@pytest.mark.parametrize(
    ("pools", "problem"),
    [
        ("Karma 2 takes harm", "Karma cannot take harm"),
        ("Grit 0/4 takes harm\nNerve 0/3 takes harm", "Only one pool can take harm"),
    ],
)
def test_a_wrong_mark_is_refused(table, pools, problem):
    assert problem in read_paste(table.campaign.game, f"Una\nKind 3\n{pools}").problems[0]


@pytest.mark.parametrize(
    "wrong", [{"name": "karma"}, {"maximum": 0}, {"maximum": None, "counts": "down"}]
)
def test_a_campaign_refuses_a_harm_pool_that_cannot_work(table, wrong):
    for method, path in (("PATCH", f"/campaigns/{table.campaign.pk}"), ("POST", "/campaigns")):
        assert table.gm.api(method, path, {"name": "A", "harm_pool": wrong}).status_code == 422
    [campaign] = table.gm.api("GET", "/campaigns").json()
    assert campaign["harm_pool"] == {"name": "Wounds", "maximum": 5, "counts": "up"}


def test_the_campaigns_harm_pool_goes_where_the_campaign_does(table):
    use_stress(table)
    table.gm.api("POST", "/campaigns", {"name": "New", "harm_pool": STRESS})
    table.gm.api("POST", "/campaigns/import", export_campaign(table.campaign))
    table.campaign.refresh_from_db()
    reuse.start_from(table.gm.member, "Sequel", with_party=False)
    assert [one["harm_pool"] for one in table.gm.api("GET", "/campaigns").json()] == [STRESS] * 4


def test_stored_sheets_keep_their_first_pool(table):
    npc = foe(table, "Silver 12/20\nWounds 0/5")
    file = json.loads(export_campaign(table.campaign).replace(',"harm":true', "")) | {"version": 3}
    table.gm.api("POST", "/campaigns/import", file)
    assert harm_pool() == "Silver 12/20"
    Pool.objects.update(harm=False)
    import_module("characters.migrations.0020_hits").mark_first_pools(apps, None)
    assert [harm_pool(one) for one in (npc, table.hero, table.friend)] == [
        "Silver 12/20",
        "Wounds 1/3",
        None,
    ]
