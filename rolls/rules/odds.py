"""The tables of the odds page, all worked out through the rules that resolve real rolls."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from characters.sheets.systems import LADDER, LEVELS
from rolls.rules import RULES
from rolls.rules.base import Attempt, Outcome, Resolution, Rules, Test
from rolls.rules.dice import Dice
from rolls.rules.five_by_five import TraitAndSkill

FIVE = TraitAndSkill()
SKILL_LEVELS = (0, *LEVELS)


def trait_and_skill_table() -> dict[int, list[tuple[int | None, Fraction]]]:
    attempts = {t: [Attempt(value=t, skill=skill) for skill in SKILL_LEVELS] for t in LEVELS}
    return {t: [(FIVE.target(a), FIVE.chance(a)) for a in row] for t, row in attempts.items()}


def ladder_chances() -> dict[int, Fraction]:
    return {target: FIVE.chance(Attempt(difficulty=target)) for target in LADDER}


def outcome_chances(target: int) -> dict[str, Fraction]:
    attempt = Attempt(difficulty=target)
    return {
        "Critical": FIVE.average(attempt, lambda r: r.outcome is Outcome.CRITICAL),
        "Plain success": FIVE.average(attempt, lambda r: r.outcome is Outcome.SUCCESS),
        "Failure": FIVE.average(attempt, lambda r: r.outcome is Outcome.FAILURE),
        "Of which, possible fumble": FIVE.average(attempt, lambda r: r.may_fumble),
    }


def chance_with_karma(target: int, karma: int) -> Fraction:
    def succeeds(resolution: Resolution) -> bool:
        affordable = resolution.offer is not None and resolution.offer.cost <= karma
        return resolution.outcome is not Outcome.FAILURE or affordable

    return FIVE.average(Attempt(difficulty=target), succeeds)


def karma_per_test() -> dict[str, Fraction]:
    return {test.title(): FIVE.average(Attempt(test, value=1), lambda r: r.karma) for test in Test}


def chances_to_reach(dice: Dice) -> dict[int, Fraction]:
    """For each output, the chance of that or more: the chance against that difficulty."""
    exactly = dice.distribution()
    return dict(zip(exactly, reversed([*accumulate(reversed(exactly.values()))]), strict=True))


@dataclass(frozen=True)
class Comparison:
    """An attack and a Defence in one system, under one change."""

    stat: int
    difficulty: int
    chance: Fraction | None


def compared(rules: Rules, stat: int, difficulty: int) -> Comparison:
    return Comparison(stat, difficulty, rules.chance(Attempt(value=stat, difficulty=difficulty)))


def even_difficulty(rules: Rules, stat: int) -> int:
    """The hardest difficulty that this stat reaches at least half the time."""
    chances = chances_to_reach(rules.dice(Attempt(value=stat)))
    return max(total for total, chance in chances.items() if chance >= Fraction(1, 2))


def systems_with_difficulty() -> dict[str, Rules]:
    return {key: rules for key, rules in RULES.items() if rules.takes_difficulty}
