"""Faces in, outcome out: no Django, no I/O and no randomness."""

from characters.sheets.variants import Variant
from rolls.rules.base import Rules
from rolls.rules.dicex import Dicex, Rollover
from rolls.rules.five_by_five import RankedTraits, TraitAndSkill

RULES: dict[str, type[Rules]] = {
    "five-by-five": TraitAndSkill,
    "five-by-five-ranked": RankedTraits,
    "dicex": Dicex,
    "rollover": Rollover,
}


def rules_of(variant: Variant) -> Rules:
    """Take the variant from a campaign for a new roll, and from the roll for an old one."""
    return RULES[variant.system](variant)
