"""Random variants, against icepool and against a count of every throw."""

from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.errors import BadInput
from characters.sheets.systems import LADDER
from characters.sheets.variants import AUTHORS_TABLE, Variant
from rolls.rules import odds, rules_of
from rolls.rules.base import Attempt
from rolls.rules.dice import Dice
from rolls.rules.variant_words import changes_in_words, warnings

THROWS = list(product(range(1, 7), repeat=2))
fives = st.fixed_dictionaries(
    {
        "karma_buys": st.sampled_from(["steps", "reroll", "both", "nothing"]),
        "karma_per_step": st.integers(1, 5),
        "doubles_earn": st.sampled_from(["both", "karma", "advancement"]),
        "table": st.lists(
            st.lists(st.sampled_from(LADDER), min_size=6, max_size=6), min_size=5, max_size=5
        ),
    }
)


def rules(system, **changes):
    return rules_of(Variant.read(system, changes))


def with_cells(**cells):
    table = [list(row) for row in AUTHORS_TABLE]
    for name, target in cells.items():
        table[int(name[1]) - 1][int(name[2])] = target
    return Variant.read("five-by-five", {"table": table})


@settings(max_examples=40)
@given(st.integers(2, 20), st.integers(2, 10), st.integers(0, 40))
def test_dicex_agrees_with_icepool(sides, per_die, points):
    small = icepool.d(3) + points - 2 if points else icepool.Die([0])
    die = small if points < per_die else (points // per_die) @ icepool.d(sides) + points % per_die
    dicex = rules("dicex", sides=sides, points_per_die=per_die)
    dice = dicex.dice(Attempt(value=points))
    assert dice.throws_by_total() == dict(die.items())
    for difficulty in range(0, dice.highest + 2, 1 + dice.highest // 9):
        chance = dicex.chance(Attempt(value=points, difficulty=difficulty))
        assert chance == die.probability(">=", difficulty)
    even = odds.even_difficulty(dice)
    assert die.probability(">=", even) >= Fraction(1, 2) > die.probability(">", even)


@settings(max_examples=25)
@given(st.integers(1, 10), st.integers(2, 100), st.integers(0, 99), st.integers(0, 400))
def test_rollover_agrees_with_icepool(count, sides, stat, difficulty):
    chance = rules("rollover", dice=f"{count}d{sides}").chance
    expected = (count @ icepool.d(sides) + stat).probability(">=", difficulty)
    assert chance(Attempt(value=stat, difficulty=difficulty)) == expected


@pytest.mark.parametrize("sides", [(), (20,), (4, 4, 4), (8, 6, 6)])
def test_a_chance_is_a_count_of_every_throw(sides):
    totals = [sum(faces) - 1 for faces in product(*(range(1, size + 1) for size in sides))]
    for total in range(-2, 23):
        reached = Fraction(sum(one >= total for one in totals), len(totals))
        assert Dice(sides, -1).chance_of_at_least(total) == reached


def played(changes, target, karma):
    """Each pair of throws, as (succeeded, Karma afterwards). Written from the rules page."""

    def throw(faces, karma):
        if faces[0] == faces[1]:
            return False, karma + (changes["doubles_earn"] != "advancement")
        steps = LADDER.index(faces[0] % 6 * (faces[1] % 6)) - LADDER.index(target)
        price = max(steps, 0) * changes["karma_per_step"]
        if not price or (changes["karma_buys"] in ("steps", "both") and price <= karma):
            return True, karma - price
        return False, karma

    may_reroll = karma and changes["karma_buys"] in ("reroll", "both")
    for first, second in product(THROWS, THROWS):
        ending = throw(first, karma)
        yield throw(second, karma - 1) if may_reroll and not ending[0] else ending


@settings(max_examples=30)
@given(fives, st.integers(1, 5), st.integers(0, 5), st.integers(0, 6))
def test_five_by_five_agrees_with_a_count_of_every_throw(changes, trait, skill, karma):
    five, attempt = rules("five-by-five", **changes), Attempt(value=trait, skill=skill)
    target = changes["table"][trait - 1][skill]
    assert five.target(attempt) == target
    endings = list(played(changes, target, karma))
    ladder = odds.LadderOdds(five)
    assert ladder.success(target, karma) == Fraction(sum(won for won, _ in endings), 36**2)
    assert ladder.success(target) == five.chance(attempt)


@settings(max_examples=5)
@given(fives, st.sampled_from(LADDER), st.integers(0, 4))
def test_a_run_of_tests_agrees_with_icepool(changes, target, karma):
    held = icepool.Die([karma])
    for _ in range(4):
        held = held.map(lambda now: icepool.Die([k for _, k in played(changes, target, now)]))
    run = odds.LadderOdds(rules("five-by-five", **changes)).run(target, karma, 4)
    assert karma + run.earned - run.spent == held.mean()


def test_the_examples_of_other_dicex_dice():
    dicex = rules("dicex", sides=10, points_per_die=5)
    dice = [str(dicex.dice(Attempt(value=points))) for points in (0, 1, 4, 5, 12)]
    assert dice == ["no dice", "1D3-1", "1D3+2", "1D10", "2D10+2"]


@pytest.mark.parametrize("typed", ["1D20", "d20", " 1 d 20 ", "１Ｄ２０", "1w20", "01D020"])
def test_dice_as_people_type_them(typed):
    assert Variant.read("rollover", {"dice": typed}).changes == {"dice": "1D20"}


def test_only_what_differs_is_kept():
    same = {"trait_price": 2, "table": [list(row) for row in AUTHORS_TABLE], "karma_buys": "Steps"}
    assert Variant.read("five-by-five", same).changes == {}
    assert Variant.read("five-by-five-ranked", {"trait_price": "2"}).changes == {"trait_price": 2}


@pytest.mark.parametrize(
    ("system", "key", "value"),
    [
        *(("five-by-five", "karma_per_step", one) for one in (0, 6, True, 1.5, None, "two")),
        *(("five-by-five", "trait_price", one) for one in (0, 11)),
        *(("five-by-five", "table", one) for one in ([], [[2] * 6] * 4, [[2] * 5] * 5, "x", 3)),
        *(("five-by-five", "table", [[one] * 6] * 5) for one in (7, -1, False, None, [2])),
        *(("five-by-five", "karma_buys", "luck"), ("five-by-five", "sides", 8)),
        *(("five-by-five-ranked", "table", AUTHORS_TABLE), ("dicex", "dice", "1D20")),
        *(("dicex", "sides", 21), ("dicex", "points_per_die", 1), ("dicex", "system", "rollover")),
        *(("rollover", "dice", one) for one in ("11D6", "1D1", "1D101", "2D6+1", "", 20, "0D6")),
    ],
)
def test_a_value_outside_the_list_is_refused_by_name(system, key, value):
    with pytest.raises(BadInput, match=rf"^rules\.{key}"):
        Variant.read(system, {key: value}, "rules")


def test_a_table_in_which_higher_is_ever_worse_gets_a_warning():
    assert list(warnings(with_cells(t10=2))) == []
    [trait] = warnings(with_cells(t15=12))
    assert "with Skill 5, Trait 2 has a lower target than Trait 1" in trait
    [skill] = warnings(with_cells(t50=10))
    assert "Trait 5 has a lower target with Skill 1 than with no Skill" in skill
    [stat] = warnings(Variant.read("dicex", {"sides": 4, "points_per_die": 6}))
    assert "6 rolls 1D4, which on average is less than the 1D3+3" in stat
    assert list(warnings(Variant.of("dicex"))) == []


def test_changes_are_told_in_sentences():
    assert changes_in_words(with_cells(t32=8)) == [
        "Trait 3 with Skill 2 has a target of 8, and not 6."
    ]
    assert changes_in_words(Variant.of("dicex", {"trouble_bonus": True, "starting_karma": 3})) == []


@pytest.mark.parametrize(
    ("system", "changes"),
    [("rollover", {"dice": "1D20"}), ("rollover", {"dice": "2D6"}), ("dicex", {"sides": 12})],
)
def test_the_suggested_defence_suits_the_dice(system, changes):
    variant = Variant.read(system, changes)
    suggested = dict(variant.game.traits.suggested)
    attempt = Attempt(value=suggested["Attack"], difficulty=suggested["Defence"])
    assert 0.4 < rules_of(variant).chance(attempt) < 0.8
