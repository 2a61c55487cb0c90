from fractions import Fraction
from itertools import product

import pytest

from characters.errors import BadInput
from characters.sheets.variants import Variant
from rolls.rules import odds, rules_of
from rolls.rules.base import Attempt, Offer, Test

RANKED, SKILLED = rules_of(Variant.of("five-by-five-ranked")), rules_of(Variant.of("five-by-five"))
THROWS = list(product(range(1, 7), repeat=2))
SUCCESSES = {0: 10, 2: 12, 3: 14, 4: 16, 5: 18, 6: 20, 8: 22, 10: 24, 12: 26, 15: 28, 20: 30}
STEPS = list(SUCCESSES)
TARGETS = {
    1: [0, 3, 4, 5, 6, 8],
    2: [2, 4, 5, 6, 8, 10],
    3: [3, 5, 6, 8, 10, 12],
    4: [4, 6, 8, 10, 12, 15],
    5: [5, 8, 10, 12, 15, 20],
}
# The result of each throw, written out so that it owes nothing to the code. None is doubles.
RESULTS = [
    [None, 2, 3, 4, 5, 0],
    [2, None, 6, 8, 10, 0],
    [3, 6, None, 12, 15, 0],
    [4, 8, 12, None, 20, 0],
    [5, 10, 15, 20, None, 0],
    [0, 0, 0, 0, 0, None],
]


def steps_between(low, high):
    return sum(low < step <= high for step in STEPS)


@pytest.mark.parametrize("target", STEPS)
@pytest.mark.parametrize("test", [Test.STANDARD, Test.UNSKILLED])
def test_every_throw_against_every_target(test, target):
    standard = test is Test.STANDARD
    attempt = Attempt(test, value=target, modifier=0 if standard else STEPS.index(target))
    for faces in THROWS:
        got, result = RANKED.resolve(attempt, faces), RESULTS[faces[0] - 1][faces[1] - 1]
        if result is None:
            expected = "failure", None
        elif result > target:
            expected = "failure", Offer(steps_between(target, result), "success")
        elif standard and result == target >= 2:
            expected = "critical", None
        elif standard and result >= 2:
            expected = "success", Offer(steps_between(result, target), "critical")
        else:
            expected = "success", None
        assert (got.result, got.outcome, got.offer) == (result, *expected)
        assert got.may_fumble == got.karma == got.advancement == (result is None)
    assert RANKED.chance(attempt) == Fraction(SUCCESSES[target], 36)


@pytest.mark.parametrize("shift", [-10, 0, 10])
def test_every_throw_at_trouble(shift):
    attempt = Attempt(Test.TROUBLE, modifier=shift)
    for faces in THROWS:
        got, result = RANKED.resolve(attempt, faces), RESULTS[faces[0] - 1][faces[1] - 1]
        expected = ("success", 2, 1) if result is None else ("failure", 1, 0)
        assert (got.outcome, got.karma, got.advancement) == expected
        assert (got.may_fumble, got.offer) == (result == 0, None)
    assert RANKED.chance(attempt) == Fraction(1, 6)


def test_the_trait_and_skill_table():
    for trait, row in TARGETS.items():
        for skill, target in enumerate(row):
            attempt = Attempt(value=trait, skill=skill)
            assert (SKILLED.target(attempt), SKILLED.chance(attempt) * 36) == (
                target,
                SUCCESSES[target],
            )


@pytest.mark.parametrize(
    ("test", "target", "faces", "outcome", "offer"),
    [
        (Test.STANDARD, 4, (2, 3), "failure", Offer(2, "success")),
        (Test.STANDARD, 6, (2, 3), "critical", None),
        (Test.STANDARD, 10, (1, 5), "success", Offer(3, "critical")),
        (Test.STANDARD, 10, (6, 5), "success", None),
        (Test.STANDARD, 20, (1, 1), "failure", None),
        (Test.STANDARD, 0, (6, 2), "success", None),
        (Test.UNSKILLED, 0, (4, 5), "failure", Offer(10, "success")),
        (Test.UNSKILLED, 0, (1, 2), "failure", Offer(1, "success")),
    ],
)
def test_worked_examples(test, target, faces, outcome, offer):
    got = RANKED.resolve(Attempt(test, value=target), faces)
    assert (got.outcome, got.offer) == (outcome, offer)


@pytest.mark.parametrize(
    ("value", "shift", "target"), [(6, 1, 8), (6, -2, 4), (3, -10, 0), (15, 10, 20), (2, -1, 0)]
)
def test_a_shift_moves_along_the_ladder_and_stops_at_its_ends(value, shift, target):
    assert RANKED.target(Attempt(value=value, modifier=shift)) == target


@pytest.mark.parametrize(
    ("house", "doubles", "trouble"),
    [
        ({}, (1, 1), (2, 1)),
        ({"doubles_earn": "karma"}, (1, 0), (2, 0)),
        ({"doubles_earn": "advancement"}, (0, 1), (1, 1)),
        ({"trouble_bonus": True}, (1, 1), (3, 1)),
    ],
)
def test_house_rules_for_earning(house, doubles, trouble):
    rules = rules_of(Variant.of("five-by-five-ranked", house))
    for test, earned in ((Test.STANDARD, doubles), (Test.TROUBLE, trouble)):
        got = rules.resolve(Attempt(test, value=4), (6, 6))
        assert (got.karma, got.advancement) == earned
    assert rules.resolve(Attempt(Test.TROUBLE), (1, 2)).karma == 1


def test_the_house_rule_that_buys_up_a_zero():
    rules = rules_of(Variant.of("five-by-five-ranked", {"zero_buys_critical": True}))
    assert rules.resolve(Attempt(value=4), (6, 1)).offer == Offer(3, "critical")
    assert rules.resolve(Attempt(value=0), (6, 1)).offer is None


@pytest.mark.parametrize("faces", [(), (1,), (1, 2, 3), (0, 1), (1, 7)])
def test_impossible_faces_are_refused(faces):
    with pytest.raises(BadInput):
        SKILLED.resolve(Attempt(value=3), faces)


def test_the_workshops_figures():
    ladder = odds.LadderOdds(RANKED)
    assert (ladder.critical(6) * 36, ladder.success(6) * 36) == (2, 20)
    assert [ladder.success(4, karma) * 36 for karma in (0, 2, 7, 99)] == [16, 20, 30, 30]
