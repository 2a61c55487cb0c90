"""Every target and chance that a sheet's buttons can show, so the page needs no round trip."""

from fractions import Fraction
from functools import cache

from characters.sheets.systems import SYSTEMS
from rolls.rules import RULES
from rolls.rules.base import Attempt, Test


@cache
def targets_by_choice(system: str) -> dict[str, list[int | None]]:
    """For "unskilled", and each Trait and Skill value as in "4+2", the target at each modifier."""
    game, rules = SYSTEMS[system], RULES[system]
    skills = [0, *game.skills.values] if game.skills else [0]
    choices = {f"{v}+{s}": (Test.STANDARD, v, s) for v in game.traits.values for s in skills}
    return {
        name: [rules.target(Attempt(test, value, skill, modifier)) for modifier in rules.modifiers]
        for name, (test, value, skill) in (choices | {"unskilled": (Test.UNSKILLED, 0, 0)}).items()
    }


def figures_by_target(system: str) -> dict[int, tuple[str, Fraction]]:
    rules = RULES[system]
    return {
        target: (
            rules.goal(Test.STANDARD, target),
            rules.chance(Attempt(difficulty=target)) or Fraction(),
        )
        for target in rules.ladder
    }
