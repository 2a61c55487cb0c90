"""Plain dice as players type them: perhaps with a chat command before, and a label after."""

import re

from characters.errors import BadInput
from characters.text import LABEL_LENGTH, one_line
from rolls.rules.dice import ACCEPTED, NOTATION_LENGTH, Dice, TensAndUnits, parse_dice

TYPED_LENGTH = NOTATION_LENGTH + LABEL_LENGTH

_TERM = r"(?:\d* ?[dwｄ](?: ?(?:\d+|[%％]))?|\d+)"
# A space that could also begin the term would double the time of a refusal with every term.
_SIGN = r" ?+[-+−–＋－] ?+"
_TYPED = re.compile(
    rf"(?:(?:[/!]?roll|[/!]r) ?)?(?P<open>[(\[{{]{{1,2}} ?)?"
    rf"(?P<dice>(?:{_SIGN})?{_TERM}(?:(?:{_SIGN}){{1,2}}{_TERM})*)(?(open) ?[)\]}}]{{1,2}})"
    r"(?:(?: ?(?P<mark>[#:]) ?| (?=[^\W\d]|[\"“'(]))(?P<label>.+))?",
    re.IGNORECASE,
)
# Words that ask for dice to be kept, rerolled or counted. As a label they would hide a wrong sum.
_MECHANICS = re.compile(
    r"^(?:[kdwx][hl]?|rr?|ro|ie?|e|cs|mi|ma)(?: ?[<>=]?\d+)?(?: |$)|^(?:[kd][hl]?|r[ro]?)[<>=]?\d"
    r"|^(?:plus|minus|times|and|or) \w?\d|\b(?:explod|re-?roll|(?:dis)?adv(?:antage)?\b(?! of))"
    r"|\b(?:keep|drop|take) (?:the )?(?:high|low|best|worst|\d)|^\(?(?:high|low)est\b"
    r"|\b(?:high|low)est(?: die| dice)?\)?$|\b(?:best|worst|top|highest|lowest) (?:of )?\d",
    re.IGNORECASE,
)
# More dice, or a number with a sign, as in "1d20 attack +5".
_REST_OF_A_SUM = re.compile(r"(?:[+＋]|(?<!\w)[-−–－]) ?\d+\b|\b\d*d\d+\b", re.IGNORECASE)


def read_typed(typed: str, label: str = "") -> tuple[Dice, str]:
    """The dice, and the label with any words that followed them."""
    match = _TYPED.fullmatch(one_line(typed)) if len(typed) <= TYPED_LENGTH else None
    if not match or _MECHANICS.search(match["label"] or ""):
        raise BadInput(ACCEPTED)
    if match["mark"] != "#" and _REST_OF_A_SUM.search(match["label"] or ""):
        raise BadInput(
            "Put the whole sum before the words, as in 1d20+5 attack. "
            "If the numbers are part of the label, put # before it."
        )
    dice = parse_dice(match["dice"])
    if dice.sides == (66,):
        dice = TensAndUnits(bonus=dice.bonus)
    elif 66 in dice.sides:
        raise BadInput("A d66 is two D6, read as tens and units. Roll one at a time.")
    label = ": ".join(filter(None, [label, match["label"]]))
    if len(label) > LABEL_LENGTH:
        raise BadInput(f"A label holds up to {LABEL_LENGTH} characters.")
    return dice, label
