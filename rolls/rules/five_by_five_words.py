"""Five by Five in words: its rules in brief, and a roll's target, dice and price."""

from collections.abc import Iterator

from characters.sheets.systems import LADDER
from characters.sheets.variants import DoublesEarn, Variant
from rolls.rules.base import REROLL_PRICE, Attempt, Outcome, Rules, Seen, Sentence, Test

DOUBLES_EARN = {
    DoublesEarn.BOTH: "On any test, doubles earn 1 Karma and 1 Advancement Point.",
    DoublesEarn.KARMA: "On any test, doubles earn only 1 Karma.",
    DoublesEarn.ADVANCEMENT: "On any test, doubles earn only 1 Advancement Point.",
}
REROLL = (
    f"{REROLL_PRICE} Karma rolls a failed test again, once, but never Trouble. "
    "Doubles that are rolled again earn nothing."
)


def reminder(variant: Variant) -> Iterator[str]:
    yield (
        "Roll two dice and multiply; a 6 counts as 0. At or under the target succeeds, and exactly "
        "on a target of 2 or more is a critical. With no fitting Trait the target is 0, and there "
        "is no critical."
    )
    yield f"Doubles fail and may be a fumble. {DOUBLES_EARN[variant.doubles_earn]}"
    earns = "Trying it earns 1 Karma."
    if variant.trouble_bonus:
        earns = "Trying it earns 1 Karma, with 1 more for succeeding."
    yield f"Trouble succeeds only on doubles, and a 0 may be a fumble. {earns}"
    if variant.buys_steps:
        zero = "A result of 0 cannot be bought up."
        if variant.zero_buys_critical:
            zero = "A result of 0 counts as the step under 2."
        yield (
            f"After a roll, pay {variant.karma_per_step} Karma for each ladder step between target "
            "and result to turn a failure into a success, or a Trait's success into a critical. "
            f"Not on doubles or Trouble. {zero}"
        )
    if variant.buys_a_reroll:
        yield REROLL


def explain(roll: Seen, unshifted: int | None, rules: Rules) -> Iterator[Sentence]:
    """`unshifted` is the target that the sheet gave, if that is known."""
    if roll.test is Test.TROUBLE:
        yield from _trouble(roll)
        return
    yield _target(roll, unshifted)
    may_reroll = roll.has_karma and rules.offers_reroll(roll.test, roll.outcome)
    if roll.result is None:
        yield _doubles(roll, is_final=not may_reroll)
    else:
        yield _dice(roll)
        yield from _price(roll, rules)
    if may_reroll and roll.is_reroll:
        yield Sentence("second try", "This is a second try, and Karma buys no third.")
    elif may_reroll:
        yield Sentence("reroll", REROLL)


def how_karma_is_earned(variant: Variant) -> Sentence:
    if variant.doubles_earn is DoublesEarn.ADVANCEMENT:
        return Sentence("earning", "You earn Karma by trying your Trouble.")
    return Sentence("earning", "You earn Karma by rolling doubles, and by trying your Trouble.")


def _target(roll: Seen, unshifted: int | None) -> Sentence:
    if unshifted is None:
        return Sentence("target", f"The target was {roll.target}.")
    if roll.test is Test.UNSKILLED:
        lesson, text = "unskilled", "With no Trait that fits, the target is 0."
    elif roll.skill:
        lesson = "skill"
        text = f"{{trait}} {roll.value} with {{skill}} {roll.skill} gives a target of {unshifted}."
    else:
        lesson, text = "target", f"{{trait}} {roll.value} gives a target of {unshifted}."
    return Sentence("shift", f"{text} {_shift(roll)}") if roll.modifier else Sentence(lesson, text)


def _shift(roll: Seen) -> str:
    if roll.modifier > 0:
        return f"Made easier by {roll.modifier}, it is {roll.target}."
    return f"Made harder by {-roll.modifier}, it is {roll.target}."


def _doubles(roll: Seen, *, is_final: bool) -> Sentence:
    said = ["Doubles fail whatever the target, and the GM may call them a fumble.", _earnings(roll)]
    if roll.has_karma and is_final:
        said.append("Karma cannot change doubles.")
    return Sentence("doubles", " ".join(filter(None, said)))


def _dice(roll: Seen) -> Sentence:
    product = f"{' × '.join(map(str, roll.faces))} = {roll.result}"
    if roll.outcome == Outcome.CRITICAL:
        text = f"Low is good: {product} is exactly on the target, which is a critical."
    elif roll.outcome != Outcome.SUCCESS:
        text = f"Low is good: {product} is over the target, so it fails."
    elif roll.result == roll.target:
        text = f"Low is good: {product} is at the target, so it succeeds."
    else:
        text = f"Low is good: {product} is under the target, so it succeeds."
    if roll.result == 0:
        return Sentence("six", f"A 6 counts as 0. {text}")
    return Sentence(str(roll.outcome), text)


def _price(roll: Seen, rules: Rules) -> Iterator[Sentence]:
    if not (roll.has_karma and roll.target in LADDER and roll.result in LADDER):
        return
    offer = rules.judge(Attempt(roll.test, difficulty=roll.target), roll.faces).offer
    if offer is None:
        return
    result, target = LADDER.index(roll.result), LADDER.index(roll.target)
    way = 1 if target > result else -1
    rungs = [str(LADDER[place]) for place in range(result, target + way, way)]
    path = " → ".join(rungs) if len(rungs) < 6 else f"{rungs[0]} to {rungs[-1]}"
    if roll.outcome == Outcome.FAILURE:
        lesson = "buying a success"
        offered = f"{path} costs {offer.cost} Karma, and buys a success."
        bought = f"{path} took {offer.cost} Karma, and bought a success."
    else:
        lesson = "buying a critical"
        offered = f"{path} costs {offer.cost} Karma, and buys a critical."
        bought = f"{path} took {offer.cost} Karma, and bought a critical."
    rate = f"Karma pays {rules.variant.karma_per_step} for each ladder step to the target."
    yield Sentence(lesson, f"{rate} {bought if roll.is_bought else offered}")


def _trouble(roll: Seen) -> Iterator[Sentence]:
    first, second = roll.faces
    if roll.result is None:
        text = f"Trouble has no target: only doubles succeed, and {first} and {second} match."
        why = "Trying it pays, and so do doubles."
    else:
        text = (
            f"Trouble has no target: only doubles succeed, and {first} and {second} do not match."
        )
        why = "Just trying it pays."
    yield Sentence("trouble", f"{text} Karma cannot change a Trouble test.")
    if roll.result == 0:
        yield Sentence("six", "A 6 counts as 0, and the GM may call a 0 on Trouble a fumble.")
    paid = _earnings(roll) or "That is how Karma is earned."
    yield Sentence(f"trouble {roll.outcome}", f"{why} {paid}")


def _earnings(roll: Seen) -> str:
    if roll.karma and roll.advancement:
        return (
            f"This earns {roll.karma} Karma to mend a later roll, "
            f"and {roll.advancement} Advancement to raise a value."
        )
    if roll.advancement:
        return f"This earns {roll.advancement} Advancement to raise a value."
    return f"This earns {roll.karma} Karma to mend a later roll." if roll.karma else ""
