"""A variant in whole sentences: what it changes, and what is odd about it."""

from collections.abc import Iterator
from itertools import pairwise

from characters.sheets.systems import LEVELS
from characters.sheets.variants import AUTHORS_TABLE, SKILL_LEVELS, KarmaBuys, Variant
from rolls.rules import rules_of
from rolls.rules.base import Attempt
from rolls.rules.five_by_five_words import DOUBLES_EARN, REROLL

_MOST_CELLS_NAMED = 3
_KARMA_BUYS = {
    KarmaBuys.STEPS: "",
    KarmaBuys.REROLL: f"Karma buys no ladder steps. {REROLL}",
    KarmaBuys.BOTH: f"Karma buys a second try as well as ladder steps. {REROLL}",
    KarmaBuys.NOTHING: "Karma cannot change a roll.",
}


def changes_in_words(variant: Variant) -> list[str]:
    """Starting Karma is left out, since it changes nothing in play."""
    changes, game = variant.changes, variant.game
    sentences = {
        "table": _table(variant) if "table" in changes else "",
        "karma_buys": _KARMA_BUYS[variant.karma_buys],
        "karma_per_step": f"A ladder step costs {variant.karma_per_step} Karma.",
        "trait_price": _price("Trait", variant.trait_price),
        "skill_price": _price("Skill", variant.skill_price) if game.skills else "",
        "sides": f"Each die is a D{variant.sides}.",
        "points_per_die": f"It takes {variant.points_per_die} points to roll a die.",
        "dice": f"A test rolls {variant.dice} and adds the stat.",
    }
    if game.points:
        sentences |= {
            "doubles_earn": DOUBLES_EARN[variant.doubles_earn],
            "trouble_bonus": "Succeeding at Trouble earns 1 more Karma.",
            "zero_buys_critical": "A result of 0 can be bought up to a critical.",
        }
    return [sentence for key, sentence in sentences.items() if key in changes and sentence]


def _price(noun: str, factor: int) -> str:
    if factor == 1:
        return f"Raising a {noun} costs its new value."
    return f"Raising a {noun} costs {factor} times its new value."


def _with(skill: int) -> str:
    return f"with Skill {skill}" if skill else "with no Skill"


def _table(variant: Variant) -> str:
    changed = [
        f"Trait {trait} {_with(skill)} has a target of {target}, and not {was}."
        for trait, row, authors in zip(LEVELS, variant.table, AUTHORS_TABLE, strict=True)
        for skill, target, was in zip(SKILL_LEVELS, row, authors, strict=True)
        if target != was
    ]
    if len(changed) > _MOST_CELLS_NAMED:
        return f"{len(changed)} targets in the Trait + Skill table differ from the author's."
    return " ".join(changed)


def warnings(variant: Variant) -> Iterator[str]:
    """The first place, of each kind, where raising a value makes a roll worse."""
    cells = {
        (trait, skill): target
        for trait, row in zip(LEVELS, variant.table, strict=True)
        for skill, target in zip(SKILL_LEVELS, row, strict=True)
    }
    for trait, skill in cells:
        if cells.get((trait + 1, skill), 99) < cells[trait, skill]:
            yield (
                f"A higher Trait is worse here: {_with(skill)}, "
                f"Trait {trait + 1} has a lower target than Trait {trait}."
            )
            break
    for trait, skill in cells:
        if cells.get((trait, skill + 1), 99) < cells[trait, skill]:
            yield (
                f"A higher Skill is worse here: Trait {trait} has a lower target "
                f"{_with(skill + 1)} than {_with(skill)}."
            )
            break
    if "sides" in variant.game.variant_keys:
        # Past two dice the steps repeat.
        inputs = range(2 * variant.points_per_die + 1)
        dice = (rules_of(variant).dice(Attempt(value=points)) for points in inputs)
        for points, (lower, higher) in enumerate(pairwise(dice)):
            if higher.mean < lower.mean:
                yield (
                    f"A higher stat is worse here: {points + 1} rolls {higher}, "
                    f"which on average is less than the {lower} that {points} rolls."
                )
                break
