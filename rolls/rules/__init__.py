"""Faces in, outcome out: no Django, no I/O and no randomness."""

from rolls.rules.base import Rules
from rolls.rules.dicex import Dicex, Rollover
from rolls.rules.five_by_five import RankedTraits, TraitAndSkill

RULES: dict[str, Rules] = {
    "five-by-five": TraitAndSkill(),
    "five-by-five-ranked": RankedTraits(),
    "dicex": Dicex(),
    "rollover": Rollover(),
}
