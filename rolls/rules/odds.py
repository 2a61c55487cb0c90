"""Exact odds for the workshop, all worked out through the rules that resolve real rolls."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import accumulate
from math import ceil, prod
from typing import NamedTuple

from rolls.rules.base import REROLL_PRICE, Attempt, Outcome, Resolution, Rules, Test
from rolls.rules.dice import Dice
from rolls.rules.five_by_five import THROWS

# A test is counted over two throws, since the first may be rolled again.
_WAYS = len(THROWS) ** 2


class Turn(NamedTuple):
    """How one test ends, for a player who spends Karma only to turn a failure round."""

    succeeded: bool
    earned: int
    spent: int


class Run(NamedTuple):
    """What a number of tests come to, on average."""

    successes: Fraction
    earned: Fraction
    spent: Fraction


class LadderOdds:
    """A Five by Five variant's Standard tests, by target."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        # These go with the object, so nothing is kept of the variants that visitors try.
        self.throws, self.turns = cache(self._throws), cache(self._turns)

    def _throws(self, target: int) -> Counter[Resolution]:
        attempt = Attempt(difficulty=target)
        return Counter(self.rules.judge(attempt, faces) for faces in THROWS)

    def _turns(self, target: int, karma: int) -> Counter[Turn]:
        """The player buys a success if they can afford it, and failing that a second try."""
        turns: Counter[Turn] = Counter()
        for first, ways in self.throws(target).items():
            turn = _turn(first, karma)
            may_reroll = self.rules.offers_reroll(Test.STANDARD, first.outcome)
            if turn.succeeded or not may_reroll or karma < REROLL_PRICE:
                turns[turn] += ways * len(THROWS)
                continue
            for second, more_ways in self.throws(target).items():
                turns[_turn(second, karma, paid=REROLL_PRICE)] += ways * more_ways
        return turns

    def success(self, target: int, karma: int = 0) -> Fraction:
        turns = self.turns(target, karma).items()
        return Fraction(sum(ways for turn, ways in turns if turn.succeeded), _WAYS)

    def critical(self, target: int) -> Fraction:
        throws = self.throws(target).items()
        ways = sum(ways for throw, ways in throws if throw.outcome is Outcome.CRITICAL)
        return Fraction(ways, len(THROWS))

    def run(self, target: int, karma: int, tests: int) -> Run:
        # The ways to hold each amount of Karma, and the totals so far, out of _WAYS ** tests.
        holding, successes, earned, spent = Counter({karma: 1}), 0, 0, 0
        for _ in range(tests):
            before, holding = holding, Counter()
            successes, earned, spent = successes * _WAYS, earned * _WAYS, spent * _WAYS
            for held, ways_here in before.items():
                for turn, ways in self.turns(target, held).items():
                    weight = ways_here * ways
                    holding[held + turn.earned - turn.spent] += weight
                    successes += weight * turn.succeeded
                    earned += weight * turn.earned
                    spent += weight * turn.spent
        return Run(*(Fraction(total, _WAYS**tests) for total in (successes, earned, spent)))


def _turn(throw: Resolution, karma: int, paid: int = 0) -> Turn:
    if throw.outcome is not Outcome.FAILURE:
        return Turn(True, throw.karma, paid)
    if throw.offer and paid + throw.offer.cost <= karma:
        return Turn(True, throw.karma, paid + throw.offer.cost)
    return Turn(False, throw.karma, paid)


def chances_to_reach(dice: Dice, totals: range) -> list[Fraction]:
    """For each of these totals, the chance of that or more: the chance against that difficulty."""
    under = [0, *accumulate(dice.throws_by_total().values())]
    places = (min(max(total - dice.lowest, 0), len(under) - 1) for total in totals)
    return [1 - Fraction(under[place], prod(dice.sides)) for place in places]


def even_difficulty(dice: Dice) -> int:
    """The hardest that these dice reach at least half the time. Their spread is symmetrical."""
    return max(ceil(dice.mean), 0)
