import random
from collections import Counter

import pytest

from characters.sheets.variants import Variant
from rolls.review.luck import UNUSUAL
from rolls.rules import rules_of
from rolls.rules.base import Attempt
from rolls.rules.significance import chi_squared_tail, faces_p, successes_p

RANKED = rules_of(Variant.of("five-by-five-ranked"))


def flagged(weights, tests, campaigns=400):
    """How often each of the two checks calls these dice unusual."""
    dice, by_successes, by_faces = random.Random(5), 0, 0
    attempts = [Attempt(value=dice.choice([2, 4, 6, 12])) for _ in range(tests)]
    chances = [float(RANKED.chance(attempt)) for attempt in attempts]
    for _ in range(campaigns):
        throws = [dice.choices(range(1, 7), weights, k=2) for _ in attempts]
        outcomes = [RANKED.judge(a, t).outcome for a, t in zip(attempts, throws, strict=True)]
        variance = sum(chance * (1 - chance) for chance in chances)
        by_successes += (
            successes_p(tests - outcomes.count("failure"), sum(chances), variance) < UNUSUAL
        )
        counts = Counter(face for throw in throws for face in throw)
        by_faces += faces_p([counts[face] for face in range(1, 7)]) < UNUSUAL
    return by_successes / campaigns, by_faces / campaigns


@pytest.mark.parametrize("tests", [25, 150])
def test_fair_dice_are_seldom_flagged(tests):
    assert max(flagged([1] * 6, tests)) <= 0.025


def test_loaded_dice_are_flagged():
    assert min(flagged([1, 1, 1, 3, 3, 0.5], 150)) >= 0.9


def test_small_samples_get_no_verdict():
    assert successes_p(0, 5, 2.5) is None
    assert faces_p([29, 0, 0, 0, 0, 0]) is None


@pytest.mark.parametrize(
    ("critical_value", "degrees"), [(6.635, 1), (9.210, 2), (15.086, 5), (36.191, 19)]
)
def test_the_tail_matches_standard_tables(critical_value, degrees):
    assert chi_squared_tail(critical_value, degrees) == pytest.approx(0.01, rel=1e-3)
