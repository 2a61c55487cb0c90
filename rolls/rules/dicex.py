"""Dicex and its foil Rollover, from Captain Anorak's Guide to Gaming. Only their dice differ."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from rolls.rules.base import Attempt, Outcome, Resolution, Rules, Seen, Sentence, Test
from rolls.rules.dice import Dice

_JUDGING = (
    "An output at or over the difficulty succeeds. The difference is the success or failure level.",
    "In combat the defender's Defence is the difficulty. It can be split between attackers.",
)


class AgainstDifficulty(Rules):
    tests = (Test.STANDARD,)
    modifier_noun = "modifier"
    modifiers = range(-99, 100)
    targets = range(1000)
    takes_difficulty = True
    face_joiner = "+"

    def target(self, attempt: Attempt) -> int | None:
        return attempt.difficulty

    def judge(self, attempt: Attempt, faces: Sequence[int]) -> Resolution:
        output = self.dice(attempt).total(faces)
        if attempt.difficulty is None:
            return Resolution(output, None)
        outcome = Outcome.SUCCESS if output >= attempt.difficulty else Outcome.FAILURE
        return Resolution(output, outcome, level=abs(output - attempt.difficulty))

    def chance(self, attempt: Attempt) -> Fraction | None:
        if attempt.difficulty is None:
            return None
        return self.dice(attempt).chance_of_at_least(attempt.difficulty)

    def goal(self, test: Test, target: int | None) -> str:
        return "" if target is None else f"{target} or more"

    def modifier_words(self, modifier: int) -> str:
        return f"{self.modifier_noun} {modifier:+}"

    def explain(self, roll: Seen) -> list[Sentence]:
        chosen = [] if roll.value is None else [self._how_chosen(roll, roll.value)]
        return [*chosen, *_judgement(roll)]

    def _how_chosen(self, roll: Seen, value: int) -> Sentence:
        dice = self.dice(Attempt(value=value, modifier=roll.modifier))
        return Sentence("dice", f"{_stat(roll)} rolls {dice}.")


def _stat(roll: Seen) -> str:
    if roll.modifier:
        return f"{{trait}} {roll.value} with {roll.modifier:+}"
    return f"{{trait}} {roll.value}"


def _judgement(roll: Seen) -> Iterator[Sentence]:
    rolled, output = sum(roll.faces), f"The output is {roll.result}."
    if roll.faces and (added := (roll.result or 0) - rolled):
        output = f"The dice show {rolled}, and {added:+} makes an output of {roll.result}."
    if roll.target is None and not roll.is_target_hidden:
        yield Sentence("output", f"{output} With no difficulty, the GM judges it.")
    elif roll.target is None:
        yield Sentence("hidden", f"{output} It has to reach a number that only the GM knows.")
    elif roll.is_attack:
        yield Sentence("Defence", f"{output} It has to reach the Defence of {roll.target}.")
    else:
        yield Sentence("difficulty", f"{output} It has to reach the difficulty of {roll.target}.")
    if roll.target is not None:
        yield Sentence(str(roll.outcome), _level(roll))


def _level(roll: Seen) -> str:
    if roll.outcome == Outcome.FAILURE:
        return f"High is good, and it is {roll.level} short, which is its failure level."
    if roll.level:
        return f"High is good, and the {roll.level} to spare is its success level."
    return "High is good, and to reach it exactly is a success."


class Dicex(AgainstDifficulty):
    @property
    def reminder(self) -> tuple[str, ...]:
        sides, per_die = self.variant.sides, self.variant.points_per_die
        small = (
            f"{points} rolls {self.dice(Attempt(value=points))}" for points in range(1, per_die)
        )
        return (
            f"Add modifiers to the stat. Roll a D{sides} for each full {per_die} points and add "
            f"the rest. Under that, {', '.join(small)}.",
            *_JUDGING,
        )

    def dice(self, attempt: Attempt) -> Dice:
        points = max(attempt.value + attempt.modifier, 0)
        if 0 < points < self.variant.points_per_die:
            return Dice((3,), points - 2)
        count, remainder = divmod(points, self.variant.points_per_die)
        return Dice((self.variant.sides,) * count, remainder)

    def _how_chosen(self, roll: Seen, value: int) -> Sentence:
        points, per_die = max(value + roll.modifier, 0), self.variant.points_per_die
        dice, die = self.dice(Attempt(value=points)), f"D{self.variant.sides}"
        start = f"{_stat(roll)} is an input of {points}."
        if points < per_die:
            text = f"{start} Under {per_die} is too little for a {die}, so it rolls {dice}."
            return Sentence("small dice", text)
        text = f"{start} Each full {per_die} is a {die}, so it rolls {dice}."
        if dice.bonus:
            text = (
                f"{start} Each full {per_die} is a {die}, and the {dice.bonus} left over is added, "
                f"so it rolls {dice}."
            )
        return Sentence("modifier" if roll.modifier else "dice", text)


class Rollover(AgainstDifficulty):
    @property
    def reminder(self) -> tuple[str, ...]:
        return (f"Roll {self.variant.dice}, and add the stat and any modifiers.", *_JUDGING)

    def dice(self, attempt: Attempt) -> Dice:
        count, sides = map(int, self.variant.dice.split("D"))
        return Dice((sides,) * count, attempt.value + attempt.modifier)

    def _how_chosen(self, roll: Seen, value: int) -> Sentence:
        text = f"The dice are always {self.variant.dice}, and {_stat(roll)} is added to them."
        return Sentence("rollover", text)
