"""A Five by Five roll explained: its target, its dice, and what Karma can do about it."""

from collections.abc import Iterator

from characters.sheets.systems import LADDER
from rolls.rules.base import HouseRules, Outcome, Seen, Sentence, Test


def explain(roll: Seen, unshifted: int | None) -> Iterator[Sentence]:
    """`unshifted` is the target that the sheet gave, if that is known."""
    if roll.test is Test.TROUBLE:
        yield from _trouble(roll)
        return
    yield _target(roll, unshifted)
    if roll.result is None:
        paid = f", but they pay: {_earnings(roll)}" if _earnings(roll) else ""
        text = f"Doubles fail whatever the target, and the GM may call them a fumble{paid}."
        yield Sentence("doubles", f"{text} Karma cannot change doubles.")
        return
    yield _dice(roll)
    if roll.has_price and roll.target in LADDER and roll.result in LADDER:
        yield _price(roll, LADDER.index(roll.result), LADDER.index(roll.target))


def how_karma_is_earned(house_rules: HouseRules) -> Sentence:
    if house_rules.doubles_earn_karma:
        return Sentence("earning", "You earn Karma by rolling doubles, and by trying your Trouble.")
    return Sentence("earning", "You earn Karma by trying your Trouble.")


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


def _price(roll: Seen, result: int, target: int) -> Sentence:
    steps, way = abs(result - target), 1 if target > result else -1
    rungs = [str(LADDER[place]) for place in range(result, target + way, way)]
    path = " → ".join(rungs) if steps < 5 else f"{rungs[0]} to {rungs[-1]}"
    buys = "a success" if roll.outcome == Outcome.FAILURE else "a critical"
    cost = (
        f"{path} took {steps} Karma, and bought"
        if roll.is_bought
        else f"{path} costs {steps} Karma, and buys"
    )
    text = f"Karma pays 1 for each ladder step to the target: {cost} {buys}."
    return Sentence(f"buying {buys}", text)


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
