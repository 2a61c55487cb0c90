"""Two people with the editor open at once."""

import pytest

from characters.actions.advancement import buy_advance
from characters.actions.points import change_pools
from characters.history import read_sheet
from tests.cast import text_of
from tests.characters.test_sheets import as_opened, typed


def stored(table):
    table.hero.refresh_from_db()
    sheet = read_sheet(table.hero)
    return sheet.name, sheet.notes, " ".join(f"{row.name} {row.value}" for row in sheet.traits[:2])


def save(person, table, form, **changes):
    return person.post("edit", table.hero, **typed(**form | changes))


def test_an_advance_bought_meanwhile_stays(table):
    form = as_opened(table.hero)
    change_pools(table.gm.member, [table.hero], "Advancement", 11, "Well played")
    buy_advance(table.player.member, table.hero, "trait", "Nimble", 5)
    buy_advance(table.player.member, table.hero, "skill", "Cooking", 1)
    assert save(table.gm, table, form, notes="Owes me").status_code == 302
    assert stored(table) == ("Wren", "Owes me", "Nimble 5 Sharp-eyed 3")
    assert [row.name for row in read_sheet(table.hero).skills] == [
        "Lockpicking",
        "Bluff",
        "Cooking",
    ]


@pytest.mark.parametrize(
    ("theirs", "ours", "merged"),
    [
        (
            lambda a, b: [a | {"value": 5}, b],
            lambda a, b: [a | {"name": "Q"}, b],
            "Q 5 Sharp-eyed 3",
        ),
        (lambda a, b: [b], lambda a, b: [a, b | {"value": 1}], "Sharp-eyed 1"),
        (lambda a, b: [a, b | {"value": 1}], lambda a, b: [b], "Sharp-eyed 1"),
        (lambda a, b: [b, a], lambda a, b: [a | {"value": 1}, b], "Sharp-eyed 3 Nimble 1"),
        (lambda a, b: [a | {"value": 1}, b], lambda a, b: [b, a], "Sharp-eyed 3 Nimble 1"),
    ],
)
def test_edits_to_different_things_both_stand(table, theirs, ours, merged):
    form = as_opened(table.hero)
    save(table.gm, table, form, traits=theirs(*form["traits"][:2]))
    assert save(table.player, table, form, traits=ours(*form["traits"][:2])).status_code == 302
    assert stored(table)[2] == merged


@pytest.mark.parametrize(
    ("theirs", "ours", "told"),
    [
        (lambda a, b: [a | {"value": 5}, b], lambda a, b: [a | {"value": 1}, b], "value “5”"),
        (lambda a, b: [b], lambda a, b: [a | {"value": 1}, b], "Nimble has been removed"),
        (lambda a, b: [a | {"value": 5}, b], lambda a, b: [b], "Nimble, which you remove"),
    ],
)
def test_edits_to_the_same_row_clash(table, theirs, ours, told):
    form = as_opened(table.hero)
    save(table.gm, table, form, traits=theirs(*form["traits"][:2]))
    before = stored(table)
    assert told in text_of(save(table.player, table, form, traits=ours(*form["traits"][:2])))
    assert stored(table) == before


def test_a_clash_shows_their_text_and_saving_again_replaces_only_that(table):
    form = as_opened(table.hero)
    save(table.gm, table, form, name="Wrenna", notes="Gail's")
    response = save(table.player, table, form, notes="Mine")
    assert "Gail: Renamed Wren to Wrenna. Edited the notes." in text_of(response)
    assert "the notes “Gail's”" in text_of(response)
    about = response.context["forms"].about
    kept = {name: about[name].value() for name in ("notes", "revision", "opened")}
    assert save(table.player, table, form, **kept).status_code == 302
    assert stored(table)[:2] == ("Wrenna", "Mine")


def test_a_clash_shows_a_stat_of_0(dicex):
    form = as_opened(dicex.hero)
    attack, *others = form["traits"]
    save(dicex.gm, dicex, form, traits=[attack | {"value": 0}, *others])
    response = save(dicex.player, dicex, form, traits=[attack | {"value": 3}, *others])
    assert "Attack now has the value “0”" in text_of(response)
