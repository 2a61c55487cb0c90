"""A d20 system, added just as docs/architecture.md says."""

from characters.sheets.systems import SYSTEMS, Scale, System
from rolls.rules import RULES
from rolls.rules.dice import Dice
from rolls.rules.dicex import AgainstDifficulty

KEY = "twenty"
SYSTEM = System(KEY, "Twenty", traits=Scale("ability", "score", range(11), (("Might", 3),)))


class Twenty(AgainstDifficulty):
    modifier_noun = "bonus"
    modifiers = range(-5, 6)
    reminder = ("Roll a D20 and add the ability.",)

    def dice(self, attempt):
        return Dice((20,), attempt.value + attempt.modifier)


def install(put=dict.__setitem__):
    put(SYSTEMS, KEY, SYSTEM)
    put(RULES, KEY, Twenty)
