"""A printed sheet says enough to be played with no server."""

import pytest

from characters.sheets.variants import Variant
from rolls.printing import printed
from tests.cast import Person


def test_a_sheet_says_what_a_shift_does_and_what_advancing_costs(table):
    page = table.player.reads("print", table.hero)
    assert "“1 easier” moves the target one step up this ladder and “1 harder” one" in page
    assert "A new Trait at 1 costs 2, and raising one to 2/3/4/5 costs 4/6/8/10." in page
    assert "A new Skill at 1 costs 1, and raising one to 2/3/4/5 costs 2/3/4/5." in page


def test_a_blank_ranked_sheet_has_its_own_prices(db):
    page = Person().reads("blank-sheet", "five-by-five-ranked")
    assert "A new Trait at 2 costs 2, and raising one to 3/4/5/6/8/10/12/15/20 costs 3/4/" in page
    assert "Skill" not in page


def test_the_prices_are_the_systems():
    dearer = Variant.of("five-by-five", {"trait_price": 3})
    assert "2/3/4/5 costs 6/9/12/15." in printed(dearer, None).between_rolls[-1]


@pytest.mark.parametrize("system", ["dicex", "rollover"])
def test_a_system_with_neither_says_nothing_of_them(system):
    assert printed(Variant.of(system), None).between_rolls == []
