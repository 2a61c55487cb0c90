"""Jeff Moore's Five by Five. The rules page says which readings are ours."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product

from characters.sheets.systems import LADDER
from rolls.rules import five_by_five_words
from rolls.rules.base import (
    Attempt,
    HouseRules,
    Offer,
    Outcome,
    Resolution,
    Rules,
    Seen,
    Sentence,
    Test,
)
from rolls.rules.dice import Dice

THROWS = tuple(product(range(1, 7), repeat=2))


def _reminder(house: HouseRules) -> tuple[str, ...]:
    earned = ["1 Karma"] * house.doubles_earn_karma
    earned += ["1 Advancement Point"] * house.doubles_earn_advancement
    bonus = ", with 1 more for succeeding" if house.trouble_bonus else ""
    zero = "counts as the step under 2" if house.zero_buys_critical else "cannot be bought up"
    return (
        "Roll two dice and multiply; a 6 counts as 0. At or under the target succeeds, and exactly "
        "on a target of 2 or more is a critical. With no fitting Trait the target is 0, and there "
        "is no critical.",
        f"Doubles fail and may be a fumble, but on any test they earn {' and '.join(earned)}.",
        f"Trouble succeeds only on doubles, and trying it earns 1 Karma{bonus}. "
        "A 0 may be a fumble.",
        "After a roll, pay 1 Karma for each ladder step between target and result to turn a "
        "failure into a success, or a Trait's success into a critical. Not on doubles or Trouble. "
        f"A result of 0 {zero}.",
    )


class RankedTraits(Rules):
    tests = tuple(Test)
    modifier_noun = "shift"
    modifiers = range(-10, 11)
    targets = ladder = LADDER
    takes_difficulty = False
    face_joiner = "×"
    reminder = _reminder(HouseRules())

    def reminder_under(self, house: HouseRules) -> tuple[str, ...]:
        return _reminder(house)

    def step(self, attempt: Attempt) -> int:
        """Where on the ladder an unshifted Standard test stands."""
        return LADDER.index(attempt.value)

    def dice(self, attempt: Attempt) -> Dice:
        return Dice((6, 6))

    def target(self, attempt: Attempt) -> int | None:
        if attempt.test is Test.TROUBLE:
            return None
        if attempt.difficulty is not None:
            return attempt.difficulty
        step = self.step(attempt) if attempt.test is Test.STANDARD else 0
        return LADDER[min(max(step + attempt.modifier, 0), len(LADDER) - 1)]

    def judge(self, attempt: Attempt, faces: Sequence[int]) -> Resolution:
        return _judge(attempt.test, self.target(attempt), attempt.house_rules, faces)

    def chance(self, attempt: Attempt) -> Fraction:
        return _chance(attempt.test, self.target(attempt))

    def goal(self, test: Test, target: int | None) -> str:
        if test is Test.TROUBLE:
            return "doubles"
        return f"{target} or less" if target else "exactly 0"

    def modifier_words(self, modifier: int) -> str:
        return f"{abs(modifier)} {'easier' if modifier > 0 else 'harder'}"

    def explain(self, roll: Seen) -> list[Sentence]:
        unshifted = None
        # An imported roll may have a value that is no longer on the ladder.
        with suppress(ValueError):
            if roll.value is not None:
                unshifted = self.target(Attempt(roll.test, roll.value, roll.skill))
        return list(five_by_five_words.explain(roll, unshifted))

    def average(self, attempt: Attempt, measure: Callable[[Resolution], int]) -> Fraction:
        """A measure's mean over all 36 throws, which for a yes-or-no measure is its chance."""
        return Fraction(sum(measure(self.judge(attempt, faces)) for faces in THROWS), len(THROWS))


class TraitAndSkill(RankedTraits):
    def step(self, attempt: Attempt) -> int:
        # The author's table is this sum: a step for each level, and one for having a Skill at all.
        return attempt.value - 1 + (attempt.skill + 1 if attempt.skill else 0)


def _judge(test: Test, target: int | None, house: HouseRules, faces: Sequence[int]) -> Resolution:
    first, second = faces
    doubles = first == second
    result = None if doubles else (first % 6) * (second % 6)
    karma = int(doubles and house.doubles_earn_karma)
    advancement = int(doubles and house.doubles_earn_advancement)

    if target is None:
        return Resolution(
            result,
            Outcome.SUCCESS if doubles else Outcome.FAILURE,
            may_fumble=result == 0,
            karma=1 + karma + int(doubles and house.trouble_bonus),
            advancement=advancement,
        )
    if result is None:
        return Resolution(
            None, Outcome.FAILURE, may_fumble=True, karma=karma, advancement=advancement
        )

    steps = abs(LADDER.index(result) - LADDER.index(target))
    if result > target:
        return Resolution(result, Outcome.FAILURE, offer=Offer(steps, Outcome.SUCCESS))
    if test is Test.UNSKILLED or target == 0:
        return Resolution(result, Outcome.SUCCESS)
    if result == target:
        return Resolution(result, Outcome.CRITICAL)
    offer = Offer(steps, Outcome.CRITICAL) if result or house.zero_buys_critical else None
    return Resolution(result, Outcome.SUCCESS, offer=offer)


@lru_cache
def _chance(test: Test, target: int | None) -> Fraction:
    outcomes = [_judge(test, target, HouseRules(), faces).outcome for faces in THROWS]
    return 1 - Fraction(outcomes.count(Outcome.FAILURE), len(THROWS))
