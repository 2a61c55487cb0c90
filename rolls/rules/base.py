"""The values that every system's rules take and give."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from characters.errors import BadInput
from characters.sheets.variants import Variant
from rolls.rules.dice import Dice

REROLL_PRICE = 1


class Test(StrEnum):
    __test__ = False  # The game's word, and no business of pytest's.

    STANDARD = "standard"
    UNSKILLED = "unskilled"
    TROUBLE = "trouble"


class Outcome(StrEnum):
    CRITICAL = "critical"
    SUCCESS = "success"
    FAILURE = "failure"


@dataclass(frozen=True)
class Attempt:
    """All that is settled before the dice are thrown. A shift is Five by Five's modifier."""

    test: Test = Test.STANDARD
    value: int = 0
    skill: int = 0
    modifier: int = 0
    difficulty: int | None = None


@dataclass(frozen=True)
class Offer:
    cost: int
    outcome: Outcome


@dataclass(frozen=True)
class Resolution:
    result: int | None
    outcome: Outcome | None
    may_fumble: bool = False
    level: int | None = None
    karma: int = 0
    advancement: int = 0
    offer: Offer | None = None


@dataclass(frozen=True)
class Seen:
    """A roll as it was recorded, with None for whatever its reader may not know."""

    test: Test
    faces: Sequence[int]
    result: int | None
    outcome: str | None
    target: int | None = None
    # The Trait's value. A roll that was made with no sheet has none either.
    value: int | None = None
    skill: int = 0
    modifier: int = 0
    level: int | None = None
    is_attack: bool = False
    is_target_hidden: bool = False
    karma: int = 0
    advancement: int = 0
    # Whether it was a character's, whose Karma could change it.
    has_karma: bool = False
    is_bought: bool = False
    is_reroll: bool = False


class Sentence(NamedTuple):
    """Its `lesson` names the rule that it shows. "{trait}" and "{skill}" stand for their names."""

    lesson: str
    text: str


class Rules(ABC):
    tests: tuple[Test, ...]
    modifier_noun: str
    modifiers: range
    # What a GM may set as the target of a roll with no sheet.
    targets: Sequence[int]
    # Whether a roll from a sheet takes its target from the GM too.
    takes_difficulty: bool
    ladder: tuple[int, ...] = ()
    face_joiner: str

    def __init__(self, variant: Variant) -> None:
        self.variant = variant

    @property
    @abstractmethod
    def reminder(self) -> tuple[str, ...]:
        """The rules in a few lines, for a printed sheet."""

    @abstractmethod
    def dice(self, attempt: Attempt) -> Dice: ...

    @abstractmethod
    def target(self, attempt: Attempt) -> int | None: ...

    @abstractmethod
    def judge(self, attempt: Attempt, faces: Sequence[int]) -> Resolution: ...

    @abstractmethod
    def chance(self, attempt: Attempt) -> Fraction | None:
        """The exact chance to succeed before Karma, if there is anything to succeed at."""

    @abstractmethod
    def goal(self, test: Test, target: int | None) -> str:
        """What succeeds, in a few words."""

    @abstractmethod
    def modifier_words(self, modifier: int) -> str: ...

    def offers_reroll(self, test: str, outcome: str | None) -> bool:
        """Whether Karma can have such a test rolled again."""
        is_failed = outcome == Outcome.FAILURE and test in (Test.STANDARD, Test.UNSKILLED)
        return is_failed and self.variant.buys_a_reroll

    def explain(self, roll: Seen) -> list[Sentence]:
        """Why the roll came out as it did, in two or three sentences of its own numbers."""
        return [Sentence("rules", line) for line in self.reminder[:3]]

    def check(self, attempt: Attempt) -> None:
        if attempt.test not in self.tests:
            raise BadInput(f"This system has no {attempt.test.title()} test.")
        check_range(self.modifier_noun, attempt.modifier, self.modifiers)
        if attempt.difficulty is not None:
            self.check_target(attempt.difficulty)

    def check_target(self, target: int) -> None:
        if self.ladder and target not in self.ladder:
            raise BadInput(f"A target is one of {', '.join(map(str, self.ladder))}.")
        check_range("difficulty", target, self.targets)

    def resolve(self, attempt: Attempt, faces: Sequence[int]) -> Resolution:
        self.check(attempt)
        self.dice(attempt).check(faces)
        return self.judge(attempt, faces)


def check_range(noun: str, value: int, legal: Sequence[int]) -> None:
    if value not in legal:
        raise BadInput(f"A {noun} runs from {legal[0]} to {legal[-1]}.")
