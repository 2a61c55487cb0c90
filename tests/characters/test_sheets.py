import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import IntegrityError

from characters.history import read_sheet
from characters.models import Campaign, Character, Pool
from characters.sheets.merging import snapshot
from rolls.actions.karma import spend_karma
from tests.cast import Person, assert_ledgers_balance, text_of
from tests.factories import CharacterFactory, MemberFactory
from tests.forms import paste_and_create


def typed(name="Ada", traits=(), skills=(), pools=(), **about):
    data = {"name": name, **about}
    for prefix, rows in {"traits": traits, "skills": skills, "pools": pools}.items():
        data |= {f"{prefix}-TOTAL_FORMS": len(rows), f"{prefix}-INITIAL_FORMS": 0}
        for index, row in enumerate(rows):
            data |= {f"{prefix}-{index}-{k}": v for k, v in row.items() if v is not None}
            if row.get("harm"):
                data["harm"] = f"{prefix}-{index}"
    return data


def as_opened(character):
    """The editor's fields, ready to be changed and passed to `typed`."""
    character.refresh_from_db()
    sheet = read_sheet(character)
    return {
        "name": sheet.name,
        "concept": sheet.concept,
        "notes": sheet.notes,
        "trouble": sheet.trouble.name if sheet.trouble else "",
        "traits": [dict(row) for row in sheet.traits],
        "skills": [dict(row) for row in sheet.skills],
        "pools": [dict(pool) for pool in sheet.pools[2:]],
        "revision": character.revision,
        "opened": json.dumps(snapshot(sheet)),
    }


def test_the_builder_suggests_the_usual_spread_and_only_legal_values(table):
    table.configure(system="five-by-five-ranked")
    forms = table.player.get("build", table.campaign).context["forms"]
    assert [row["value"].value() for row in forms.lists["traits"]] == [6, 5, 4, 3, 2]
    choices = forms.lists["traits"][0].fields["value"].widget.choices
    assert [int(value) for value, _ in choices] == [2, 3, 4, 5, 6, 8, 10, 12, 15, 20]


def test_building_twice_by_a_double_tap_makes_one_character(table):
    table.configure(starting_karma=2)
    rows = [{"name": "Brave", "value": 5}, {"name": "", "value": 4}]
    pools = [{"name": "Arrows", "balance": 12, "maximum": 20}]
    for _ in "12":
        table.player.post("build", table.campaign, **typed(traits=rows, pools=pools, key="k"))
    sheet = read_sheet(Character.objects.get(name="Ada"))
    assert [(row.name, row.value) for row in sheet.traits] == [("Brave", 5)]
    pools = [(pool.name, pool.balance) for pool in sheet.pools]
    assert pools == [("Karma", 2), ("Advancement", 0), ("Arrows", 12), ("Wounds", 0)]
    assert_ledgers_balance()


@pytest.mark.parametrize(
    ("data", "field", "message"),
    [
        ({"traits": [{"name": "Brave", "value": 6}]}, "traits-0-value", "use 1 to 5"),
        (
            {"traits": [{"name": "Ж", "value": 1}, {"name": "ж", "value": 2}]},
            "traits-1-name",
            "already",
        ),
        (
            {"skills": [{"description": "Lost?", "value": 1}]},
            "skills-0-name",
            "Give this row a name",
        ),
        ({"pools": [{"name": "karma"}]}, "pools-0-name", "has Karma already"),
        ({"pools": [{"name": "HP", "balance": 4, "maximum": 3}]}, "pools-0-maximum", "over 3"),
        ({"name": "x" * 81}, "name", "up to 80 characters"),
    ],
)
def test_a_bad_value_gets_a_message_beside_its_field(table, data, field, message):
    response = table.player.post("build", table.campaign, **typed(notes="Long typed", **data))
    assert message in response.text.split(f'id="id_{field}_error"')[1].split("</ul>")[0]
    assert "Long typed" in response.text
    assert Character.objects.count() == 3


@pytest.mark.parametrize("name", ['Jinx "Chef" O\'Neil', "Жанна", "李雷🎲", "<b>x</b>"])
def test_names_show_as_typed(table, name):
    table.player.post("build", table.campaign, **typed(name, [{"name": name, "value": 3}]))
    character = Character.objects.get(name=name)
    roll = table.roll(1, 1, who=character, label=name)
    pages = [("sheet", character), ("ledger", character), ("roll", roll), ("print", character)]
    pages += [(route, table.campaign) for route in ("table", "screen", "log", "recap")]
    for page in pages:
        assert name in table.gm.reads(*page)
        assert "<b>x</b>" not in table.gm.get(*page).text


def test_the_editor_adds_renames_reorders_and_removes(table):
    form = as_opened(table.hero)
    nimble, _, mighty = form["traits"]
    form["traits"] = [
        mighty | {"value": 2},
        nimble | {"name": "Quick"},
        {"name": "Sly", "value": 1},
    ]
    table.player.post("edit", table.hero, **typed(**form | {"pools": []}))
    sheet = read_sheet(table.hero)
    assert [(r.name, r.value) for r in sheet.traits] == [("Mighty", 2), ("Quick", 4), ("Sly", 1)]
    assert (
        "Mighty from 5 to 2. Renamed Nimble to Quick. Added Trait Sly at 1. Removed Trait "
        "Sharp-eyed. Reordered the Traits. Removed pool Wounds. Pat,"
    ) in table.player.reads("history", table.hero)
    assert "Mighty from 5 to 2" in table.gm.dialog("see-changes", table.campaign)
    assert_ledgers_balance()


def test_saving_an_untouched_sheet_changes_nothing(table):
    before = read_sheet(table.hero)
    assert (
        table.player.post("edit", table.hero, **typed(**as_opened(table.hero))).status_code == 302
    )
    assert (read_sheet(table.hero), table.hero.changes.count()) == (before, 1)


def test_the_editor_cannot_reach_another_sheets_rows(table):
    theirs = read_sheet(table.friend)
    form = as_opened(table.hero) | {
        "traits": [{"pk": theirs.traits[0].pk, "name": "X", "value": 1}]
    }
    form["pools"] = [{"pk": theirs.pools[0].pk, "name": "Y"}]
    assert table.player.post("edit", table.hero, **typed(**form)).status_code == 302
    assert read_sheet(table.friend) == theirs


def test_a_stale_form_never_undoes_a_spend_or_a_wound(table):
    form = as_opened(table.hero)
    spend_karma(table.player.member, table.roll(2, 3))
    table.player.tap("adjust-pool", table.hero.pools.get(name="Wounds"), amount=1)
    assert table.player.post("edit", table.hero, **typed(**form)).status_code == 302
    assert (table.balance(), table.balance("Wounds")) == (3, 2)


@pytest.mark.parametrize(
    ("change", "allowed"),
    [
        (lambda a, b: [a | {"value": 5}, b], False),
        (lambda a, b: [a, b, {"name": "New", "value": 1}], False),
        (lambda a, b: [a | {"name": b["name"]}, b | {"name": a["name"]}], False),
        (lambda a, b: [a | {"name": "Quick"}, b], False),
        (lambda a, b: [b, a | {"name": "NIMBLE", "value": 3}], True),
    ],
)
def test_locked_sheets(table, change, allowed):
    table.configure(sheets_locked=True)
    form = as_opened(table.hero)
    form["traits"] = change(*form["traits"][:2])
    assert (table.player.post("edit", table.hero, **typed(**form)).status_code == 302) == allowed
    form["revision"] = as_opened(table.hero)["revision"]
    assert table.gm.post("edit", table.hero, **typed(**form)).status_code == 302


@pytest.mark.parametrize(("stat", "allowed"), [("Attack", False), ("Wits", True)])
def test_a_locked_sheet_cannot_defend_with_a_better_stat(dicex, stat, allowed):
    dicex.configure(sheets_locked=True)
    form = as_opened(dicex.hero)
    form["traits"] = [row | {"defence": row["name"] == stat} for row in form["traits"]]
    assert (dicex.player.post("edit", dicex.hero, **typed(**form)).status_code == 302) == allowed
    assert (f"{stat} now defends" in dicex.gm.dialog("see-changes", dicex.campaign)) == allowed


def test_a_locked_sheet_cannot_be_replaced_by_a_better_one(table):
    table.configure(sheets_locked=True)
    table.player.post("remove-character", table.hero)
    assert "locked" in text_of(table.player.post("delete-character", table.hero))
    assert "locked" in text_of(paste_and_create(table.player, table.campaign, "Ada\nNimble 5"))
    newcomer = Person(member=MemberFactory(campaign=table.campaign))
    for points, status in (("Karma 1", 200), ("Advancement 1", 200), ("Karma 0", 302)):
        assert paste_and_create(newcomer, table.campaign, f"Bo\n{points}").status_code == status


def test_a_removed_character_that_never_rolled_is_brought_back(table):
    before = table.player.api("GET", f"/characters/{table.hero.pk}").json()
    for _ in "12":
        table.player.post("remove-character", table.hero)
    assert "Retired Wren" in table.player.reads("table", table.campaign)
    table.player.post("unretire", table.hero)
    assert table.player.api("GET", f"/characters/{table.hero.pk}").json() == before


def test_only_a_retired_character_with_no_history_is_deleted_for_good(table):
    table.roll(2, 3)
    assert "is in play" in text_of(table.other.post("delete-character", table.friend))
    for person, character in ((table.player, table.hero), (table.other, table.friend)):
        person.post("remove-character", character)
        person.post("delete-character", character)
    assert list(Character.objects.filter(npc=False).values_list("name", "retired")) == [
        ("Wren", True)
    ]
    assert (
        table.player.tap("make-roll", table.hero, test="unskilled", visibility="public").status_code
        == 409
    )
    table.player.post("unretire", table.hero)
    assert "Roll Nimble" in table.player.reads("sheet", table.hero)


def test_pools_ledger_and_notes_are_for_the_owner_and_gms(table):
    for person, sees in ((table.player, True), (table.gm, True), (table.other, False)):
        for route in ("sheet", "sheet-feed"):
            page = person.reads(route, table.hero)
            assert "Nimble" in page
            assert {word in page for word in ("5 Karma", "Wounds", "Built", "Owes")} == {sees}


def test_own_pools_stay_in_bounds_and_only_a_gm_adjusts_karma(table):
    wounds, karma = (table.hero.pools.get(name=name) for name in ("Wounds", "Karma"))
    taps = [
        table.player.tap("adjust-pool", wounds, amount=n).status_code for n in (-1, -1, 3, 1, 0)
    ]
    assert taps == [200, 409, 200, 409, 422]
    assert table.player.tap("adjust-pool", karma, amount=1).status_code == 403
    for _ in "12":
        table.gm.change("adjust-pool", karma, amount=1)
    assert "Adjusted by hand Gail" in table.player.reads("ledger", table.hero)
    assert table.balance() == 6


def test_the_database_refuses_a_negative_balance(table):
    with pytest.raises(IntegrityError):
        Pool.objects.update(balance=-1)


def test_an_award_lands_once_and_takes_only_what_is_there(table):
    everyone = {"characters": [table.hero.pk, table.friend.pk], "pool": "Karma", "amount": 2}
    replies = [
        table.gm.change("award", table.campaign, **everyone, reason="Cursed", take="true")
        for _ in "12"
    ]
    assert (table.balance(), table.balance(who=table.friend)) == (3, 0)
    assert "Anselm: -1 Karma, which is all the pool allowed" in replies[0].text
    assert "Cursed Gail" in table.player.reads("ledger", table.hero)


@pytest.mark.parametrize(
    ("system", "kind", "name", "value", "price"),
    [
        ("five-by-five", "skill", "Lockpicking", 3, 3),
        ("five-by-five", "trait", "Nimble", 5, 10),
        ("five-by-five", "skill", "Cooking", 1, 1),
        ("five-by-five", "trait", "Lucky", 1, 2),
        ("five-by-five-ranked", "trait", "Nimble", 8, 8),
        ("five-by-five-ranked", "trait", "Lucky", 2, 2),
    ],
)
def test_an_advance_costs_its_price_once_even_when_locked(db, system, kind, name, value, price):
    player = Person(member=MemberFactory(campaign__system=system))
    rows = "Nimble 6" if "ranked" in system else "Nimble 4\nSkills: Lockpicking 2"
    hero = CharacterFactory(member=player.member, text=f"Wren\n{rows}\nAdvancement 30")
    Campaign.objects.update(sheets_locked=True)
    step = {"kind": kind, "name": name, "value": value}
    assert [player.post("advance", hero, **step).status_code for _ in "12"] == [302, 409]
    assert hero.rows.get(name=name).value == value
    assert hero.pools.get(name="Advancement").balance == 30 - price


def test_an_advance_beyond_ones_means_changes_nothing(table):
    response = table.player.post("advance", table.hero, kind="skill", name="Bluff", value=2)
    assert "needs 2 Advancement" in text_of(response)
    assert table.hero.rows.get(name="Bluff").value == 1


def test_a_refused_advance_keeps_the_name_typed(table):
    step = {"kind": "skill", "new": "skill", "name": "bluff", "value": 1}
    page = table.player.post("advance", table.hero, **step)
    assert "Bluff is on the sheet at 1" in text_of(page)
    assert 'name="name" value="bluff" required' in page.text
    assert 'id="refusal" class="errorlist">Bluff is on the sheet' in page.text


def test_a_stat_with_a_typed_value_and_no_name_is_not_dropped(dicex):
    rows = [{"name": "", "value": 6}, {"name": "", "value": 14}]
    page = text_of(dicex.player.post("build", dicex.campaign, **typed(traits=rows)))
    assert page.count("Give this row a name") == 1


def test_an_upload_sent_twice_makes_one_character(table):
    file = table.player.get("download", table.hero).content
    for _ in "12":
        sent = SimpleUploadedFile("a.json", file.replace(b"Wren", b"Robin"))
        table.other.post("upload", table.campaign, file=sent, key="k")
    assert Character.objects.filter(name="Robin").count() == 1
