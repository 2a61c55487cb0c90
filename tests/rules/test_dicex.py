from fractions import Fraction

import icepool
import pytest

from characters.errors import BadInput
from characters.sheets.variants import Variant
from rolls.rules import odds, rules_of
from rolls.rules.base import Attempt
from rolls.rules.dice import parse_dice
from rolls.rules.typed import read_typed

DICEX, ROLLOVER = rules_of(Variant.of("dicex")), rules_of(Variant.of("rollover"))


def test_the_table_of_dice():
    dice = [DICEX.dice(Attempt(value=points)) for points in range(12)]
    assert ", ".join(map(str, dice)) == (
        "no dice, 1D3-1, 1D3, 1D6, 1D6+1, 1D6+2, 2D6, 2D6+1, 2D6+2, 3D6, 3D6+1, 3D6+2"
    )
    assert [d.lowest for d in dice] == [0, 0, 1, 1, 2, 3, 2, 3, 4, 3, 4, 5]
    assert [d.mean for d in dice] == [0, 1, 2, 3.5, 4.5, 5.5, 7, 8, 9, 10.5, 11.5, 12.5]
    assert [d.highest for d in dice] == [0, 2, 3, 6, 7, 8, 12, 13, 14, 18, 19, 20]


def test_modifiers_are_added_before_the_dice_are_chosen():
    assert str(DICEX.dice(Attempt(value=7, modifier=2))) == "3D6"
    assert str(DICEX.dice(Attempt(value=2, modifier=-5))) == "no dice"
    assert ROLLOVER.resolve(Attempt(value=1, modifier=-20), (1, 1, 1)).result == -16


@pytest.mark.parametrize("points", range(61))
def test_odds_agree_with_icepool(points):
    small = {0: icepool.Die([0]), 1: icepool.d(3) - 1, 2: icepool.d(3)}
    dicex = small[points] if points < 3 else (points // 3) @ icepool.d6 + points % 3
    for rules, die in ((DICEX, dicex), (ROLLOVER, 3 @ icepool.d6 + points)):
        dice = rules.dice(Attempt(value=points))
        assert dice.throws_by_total() == dict(die.items())
        totals = range(dice.lowest - 1, dice.highest + 2)
        assert odds.chances_to_reach(dice, totals) == [die.probability(">=", t) for t in totals]
        for difficulty in range(0, dice.highest + 3, 3):
            chance = rules.chance(Attempt(value=points, difficulty=difficulty))
            assert chance == die.probability(">=", difficulty)


@pytest.mark.parametrize(
    ("rules", "stat", "difficulty", "chance"),
    [
        (DICEX, 10, 12, "1/2"),
        (DICEX, 10, 6, "212/216"),
        (DICEX, 3, 3, "2/3"),
        (DICEX, 6, 6, "13/18"),
        (ROLLOVER, 10, 21, "1/2"),
        (ROLLOVER, 10, 11, "1"),
        (ROLLOVER, 20, 42, "0"),
    ],
)
def test_published_chances(rules, stat, difficulty, chance):
    assert rules.chance(Attempt(value=stat, difficulty=difficulty)) == Fraction(chance)


@pytest.mark.parametrize(
    ("difficulty", "outcome", "level"),
    [(5, "success", 3), (8, "success", 0), (10, "failure", 2), (None, None, None)],
)
def test_levels(difficulty, outcome, level):
    got = DICEX.resolve(Attempt(value=7, difficulty=difficulty), (3, 4))
    assert (got.result, got.outcome, got.level, got.karma) == (8, outcome, level, 0)


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("2d6+1", "2D6+1"),
        ("d20", "1D20"),
        ("3D6 - 1", "3D6-1"),
        (" 2 d 6 − 1 ", "2D6-1"),
        ("２ｄ６", "2D6"),
        ("d%", "1D100"),
        ("1+d8+2d4+2", "1D8+2D4+3"),
        ("100d1000", "100D1000"),
    ],
)
def test_dice_as_people_type_them(typed, read):
    assert str(parse_dice(typed)) == read


@pytest.mark.parametrize(
    "typed",
    ["", "7", "d", "0d6", "d1", "101d6", "60d6+41d4", "d1001", "2d6 1", "2d6+", "-d6", "9" * 9999],
)
def test_other_dice_are_refused_with_what_is_accepted(typed):
    with pytest.raises(BadInput, match="up to 100 dice"):
        parse_dice(typed)


@pytest.mark.parametrize(
    ("typed", "dice", "label"),
    [
        *(("3D+1", "3D6+1", ""), ("2D", "2D6", ""), ("1d6 + -1", "1D6-1", "")),
        *(("3W10+3", "3D10+3", ""), ("d00", "1D100", ""), ("[[ 2d6 + 1 ]]", "2D6+1", "")),
        ("Roll 2d6", "2D6", ""),
        *(("/r (d20)", "1D20", ""), ("!roll 2d damage", "2D6", "damage"), ("２ｄ６", "2D6", "")),
        *(("2d6+1 drop the rope", "2D6+1", "drop the rope"), ("d8 # 2 arrows", "1D8", "2 arrows")),
        *(("d66", "D66", ""), ("1D66+1 Wen's table", "D66+1", "Wen's table")),
        *(("d8 # sword +1", "1D8", "sword +1"), ("d20 vs T-800", "1D20", "vs T-800")),
        ("2d6 take advantage of him", "2D6", "take advantage of him"),
        ("2d6 climb the highest tower", "2D6", "climb the highest tower"),
    ],
)
def test_commands_brackets_and_labels(typed, dice, label):
    read, words = read_typed(typed)
    assert (str(read), words, parse_dice(str(read))) == (dice, label, read)


@pytest.mark.parametrize(
    "typed",
    [
        *("4d6kh3", "4d6 kh3", "4d6 drop lowest", "2d20 keep the highest", "3d6!", "3d6 exploding"),
        *("d20 with advantage", "2d6 x 10", "2d6 d8", "2d6 plus 1", "2d6 + STR", "2d6 1", "(2d6"),
        *("4d6 r1", "5d10>7", "(2d6)*2", "3 dragons"),
        *("4d6 discard lowest", "4d6 best 3", "2d20 pick highest", "2d20 (highest)"),
        " + ".join(["d6"] * 36) + "!",
    ],
)
def test_what_would_give_a_wrong_sum_is_never_taken_for_a_label(typed):
    with pytest.raises(BadInput, match="up to 100 dice"):
        read_typed(typed)


@pytest.mark.parametrize(
    "typed", ["1d20 attack +5", "2d6 (+1)", "1d8 slashing + 2d6 sneak", "d20: tired - 2"]
)
def test_a_sum_that_goes_on_among_the_words_is_refused(typed):
    with pytest.raises(BadInput, match="whole sum before the words"):
        read_typed(typed)


def test_a_d66_is_tens_and_units_and_an_old_one_has_66_sides():
    assert (parse_dice("D66").total([3, 5]), parse_dice("1D66").sides) == (35, (66,))
    with pytest.raises(BadInput, match="one at a time"):
        read_typed("2d66")
