"""Every target and chance that a sheet's buttons can show, so the page needs no round trip."""

from fractions import Fraction

from characters.sheets.systems import SYSTEMS
from rolls.rules.base import Attempt, Rules, Test


def targets_by_choice(rules: Rules) -> dict[str, int | None]:
    """The unshifted target of "unskilled", and of each Trait and Skill value, as in "4+2"."""
    game = SYSTEMS[rules.variant.system]
    skills = [0, *game.skills.values] if game.skills else [0]
    choices = {f"{v}+{s}": Attempt(value=v, skill=s) for v in game.traits.values for s in skills}
    choices["unskilled"] = Attempt(Test.UNSKILLED)
    return {name: rules.target(attempt) for name, attempt in choices.items()}


def figures_by_target(rules: Rules) -> dict[int, tuple[str, Fraction]]:
    return {
        target: (
            rules.goal(Test.STANDARD, target),
            rules.chance(Attempt(difficulty=target)) or Fraction(),
        )
        for target in rules.ladder
    }
