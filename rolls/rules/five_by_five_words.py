"""Five by Five in words: its rules in brief, and a roll's target, dice and price."""

from collections.abc import Iterator

from characters.sheets.systems import LADDER
from characters.sheets.variants import DoublesEarn, Variant
from rolls.rules.base import REROLL_PRICE, Attempt, Outcome, Rules, Seen, Sentence, Test

EARNINGS = {
    DoublesEarn.BOTH: "1 Karma and 1 Advancement Point",
    DoublesEarn.KARMA: "1 Karma",
    DoublesEarn.ADVANCEMENT: "1 Advancement Point",
}
REROLL = (
    f"{REROLL_PRICE} Karma rolls a failed test again, once, but never Trouble. "
    "Doubles that are rolled again earn nothing."
)


def reminder(variant: Variant) -> tuple[str, ...]:
    bonus = ", with 1 more for succeeding" if variant.trouble_bonus else ""
    zero = "counts as the step under 2" if variant.zero_buys_critical else "cannot be bought up"
    steps = (
        f"After a roll, pay {variant.karma_per_step} Karma for each ladder step between target and "
        "result to turn a failure into a success, or a Trait's success into a critical. Not on "
        f"doubles or Trouble. A result of 0 {zero}."
    )
    return (
        "Roll two dice and multiply; a 6 counts as 0. At or under the target succeeds, and exactly "
        "on a target of 2 or more is a critical. With no fitting Trait the target is 0, and there "
        "is no critical.",
        "Doubles fail and may be a fumble, but on any test they earn "
        f"{EARNINGS[variant.doubles_earn]}.",
        f"Trouble succeeds only on doubles, and trying it earns 1 Karma{bonus}. "
        "A 0 may be a fumble.",
        *[steps] * variant.buys_steps,
        *[REROLL] * variant.buys_a_reroll,
    )


def explain(roll: Seen, unshifted: int | None, rules: Rules) -> Iterator[Sentence]:
    """`unshifted` is the target that the sheet gave, if that is known."""
    if roll.test is Test.TROUBLE:
        yield from _trouble(roll)
        return
    yield _target(roll, unshifted)
    may_reroll = roll.has_karma and rules.offers_reroll(roll.test, roll.outcome)
    if roll.result is None:
        paid = f", but they pay: {_earnings(roll)}" if _earnings(roll) else ""
        text = f"Doubles fail whatever the target, and the GM may call them a fumble{paid}."
        yield Sentence("doubles", text if may_reroll else f"{text} Karma cannot change doubles.")
    else:
        yield _dice(roll)
        yield from _price(roll, rules)
    if may_reroll and roll.is_reroll:
        yield Sentence("second try", "This is a second try, so it cannot be rolled again.")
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
        lesson, text = "unskilled", "With no Trait that fits, the target is 0"
    elif roll.skill:
        lesson = "skill"
        text = f"{{trait}} {roll.value} with {{skill}} {roll.skill} gives a target of {unshifted}"
    else:
        lesson, text = "target", f"{{trait}} {roll.value} gives a target of {unshifted}"
    if not roll.modifier:
        return Sentence(lesson, f"{text}.")
    way = "easier" if roll.modifier > 0 else "harder"
    shifted = "leaves it at" if roll.target == unshifted else "makes it"
    return Sentence("shift", f"{text}, and {_steps(roll.modifier)} {way} {shifted} {roll.target}.")


def _dice(roll: Seen) -> Sentence:
    product = f"{' × '.join(map(str, roll.faces))} = {roll.result}"
    start = "A 6 counts as 0, and low is good" if roll.result == 0 else "Low is good"
    if roll.outcome == Outcome.CRITICAL:
        end = "exactly on the target, which is a critical"
    elif roll.outcome == Outcome.SUCCESS:
        end = f"{'at' if roll.result == roll.target else 'under'} the target, so it succeeds"
    else:
        end = "over the target, so it fails"
    return Sentence(
        "six" if roll.result == 0 else str(roll.outcome), f"{start}: {product} is {end}."
    )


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
    buys = "a success" if roll.outcome == Outcome.FAILURE else "a critical"
    cost = (
        f"{path} took {offer.cost} Karma, and bought"
        if roll.is_bought
        else f"{path} costs {offer.cost} Karma, and buys"
    )
    rate = rules.variant.karma_per_step
    text = f"Karma pays {rate} for each ladder step to the target: {cost} {buys}."
    yield Sentence(f"buying {buys}", text)


def _trouble(roll: Seen) -> Iterator[Sentence]:
    faces = " and ".join(map(str, roll.faces))
    end = "match" if roll.result is None else "do not match"
    text = f"Trouble has no target: only doubles succeed, and {faces} {end}."
    yield Sentence("trouble", f"{text} Karma cannot change a Trouble test.")
    if roll.result == 0:
        yield Sentence("six", "A 6 counts as 0, and the GM may call a 0 on Trouble a fumble.")
    why = "Trying it pays, and so do doubles" if roll.result is None else "Just trying it pays"
    paid = _earnings(roll) or "that is how Karma is earned"
    yield Sentence(f"trouble {roll.outcome}", f"{why}: {paid}.")


def _earnings(roll: Seen) -> str:
    karma = f"{roll.karma} Karma to mend a later roll"
    advancement = f"{roll.advancement} Advancement to raise a value"
    return ", and ".join([karma] * bool(roll.karma) + [advancement] * bool(roll.advancement))


def _steps(count: int) -> str:
    return f"{abs(count)} step{'' if abs(count) == 1 else 's'}"
