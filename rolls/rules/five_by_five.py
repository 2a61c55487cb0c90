"""Jeff Moore's Five by Five. The rules page says which readings are ours."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product

from characters.sheets.systems import LADDER, LEVELS
from characters.sheets.variants import SKILL_LEVELS, DoublesEarn, Variant
from rolls.rules import five_by_five_words
from rolls.rules.base import Attempt, Offer, Outcome, Resolution, Rules, Seen, Sentence, Test
from rolls.rules.dice import Dice

THROWS = tuple(product(range(1, 7), repeat=2))


class RankedTraits(Rules):
    tests = tuple(Test)
    modifier_noun = "shift"
    modifiers = range(-10, 11)
    targets = ladder = LADDER
    takes_difficulty = False
    face_joiner = "×"

    @property
    def reminder(self) -> tuple[str, ...]:
        return tuple(five_by_five_words.reminder(self.variant))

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
        return _judge(attempt.test, self.target(attempt), self.variant, faces)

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
        return list(five_by_five_words.explain(roll, unshifted, self))


class TraitAndSkill(RankedTraits):
    def step(self, attempt: Attempt) -> int:
        row, column = LEVELS.index(attempt.value), SKILL_LEVELS.index(attempt.skill)
        return LADDER.index(self.variant.table[row][column])


def _judge(test: Test, target: int | None, variant: Variant, faces: Sequence[int]) -> Resolution:
    first, second = faces
    doubles = first == second
    result = None if doubles else (first % 6) * (second % 6)
    karma = int(doubles and variant.doubles_earn is not DoublesEarn.ADVANCEMENT)
    advancement = int(doubles and variant.doubles_earn is not DoublesEarn.KARMA)

    if target is None:
        return Resolution(
            result,
            Outcome.SUCCESS if doubles else Outcome.FAILURE,
            may_fumble=result == 0,
            karma=1 + karma + int(doubles and variant.trouble_bonus),
            advancement=advancement,
        )
    if result is None:
        return Resolution(
            None, Outcome.FAILURE, may_fumble=True, karma=karma, advancement=advancement
        )

    price = variant.karma_per_step * abs(LADDER.index(result) - LADDER.index(target))
    if result > target:
        offer = Offer(price, Outcome.SUCCESS) if variant.buys_steps else None
        return Resolution(result, Outcome.FAILURE, offer=offer)
    if test is Test.UNSKILLED or target == 0:
        return Resolution(result, Outcome.SUCCESS)
    if result == target:
        return Resolution(result, Outcome.CRITICAL)
    is_for_sale = variant.buys_steps and (result or variant.zero_buys_critical)
    offer = Offer(price, Outcome.CRITICAL) if is_for_sale else None
    return Resolution(result, Outcome.SUCCESS, offer=offer)


@cache
def _chance(test: Test, target: int | None) -> Fraction:
    """A variant may move a target, but does not change which throws meet it."""
    standard = Variant.of("five-by-five")
    outcomes = [_judge(test, target, standard, faces).outcome for faces in THROWS]
    return 1 - Fraction(outcomes.count(Outcome.FAILURE), len(THROWS))
