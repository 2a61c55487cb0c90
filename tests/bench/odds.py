"""Exact distributions, beside icepool's."""

import icepool

from rolls.rules import RULES
from rolls.rules.base import Attempt
from rolls.rules.dice import count_sums
from tests.bench.timing import medians, report_ratio


def ours():
    count_sums.cache_clear()
    return RULES["dicex"].dice(Attempt(value=100)).distribution()


def theirs():
    # A new die each time, since icepool keeps its sums on the die.
    die = 33 @ icepool.Die(range(1, 7)) + 1
    return dict(zip(die.outcomes(), die.probabilities(), strict=True))


def distribution(server):
    assert ours() == theirs()
    report_ratio(
        "The distribution for input 100, against icepool's", *medians([ours, theirs], 50), 1
    )
