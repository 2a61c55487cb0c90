"""A roll as one viewer may see it, and the words for it. What is hidden is simply absent."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cached_property
from typing import Any

from django.utils import timezone

from characters.models import Visibility
from characters.text import isolated
from rolls.models import FREE
from rolls.rules import RULES
from rolls.rules.base import Offer, Outcome, Rules, Test
from rolls.rules.dice import parse_dice

UNNAMED = "An NPC"
VERDICTS = {"critical": "Critical success", "success": "Success", "failure": "Failure"}
_ATTACK_VERDICTS = {"success": "Hit", "failure": "Miss"}


@dataclass(frozen=True)
class Rung:
    value: int
    is_target: bool
    is_result: bool
    is_crossed: bool

    @property
    def classes(self) -> str:
        flags = {"target": self.is_target, "landed": self.is_result, "crossed": self.is_crossed}
        return " ".join(name for name, applies in flags.items() if applies)


@dataclass(kw_only=True)
class Card:
    id: int
    position: int
    created_at: datetime
    session_id: int
    system: str
    voided: bool
    secret: bool
    scene_id: int | None = None
    round: int | None = None
    opens_round: bool = False

    character_id: int | None = None
    character_name: str = UNNAMED
    colour: int | None = None
    portrait_id: str | None = None
    label: str | None = None
    roller_name: str | None = None
    by_gm: bool = False
    npc: bool = False
    defender_name: str | None = None
    at_name: str | None = None
    # For those who may change the target's pools.
    may_apply: bool = False
    applied: str = ""
    visibility: str | None = None
    revealed: bool = False
    real_dice: bool | None = None
    imported: bool = False
    outcome: str | None = None
    may_fumble: bool | None = None
    fumble: bool | None = None
    ruling_note: str = ""
    void_reason: str = ""

    test: str | None = None
    trait_name: str | None = None
    trait_value: int | None = None
    skill_name: str | None = None
    skill_value: int = 0
    modifier: int | None = None
    tags: list[dict[str, Any]] | None = None
    tags_off: list[int] | None = None
    dice: str | None = None
    faces: list[int] | None = None
    result: int | None = None
    first_outcome: str | None = None
    karma_earned: int | None = None
    advancement_earned: int = 0
    spent: int | None = None
    target_hidden: bool = False
    offer: Offer | None = None
    can_undo: bool = False
    shortfall: str = ""

    target: int | None = None
    level: int | None = None
    rules: Rules = field(init=False)

    def __post_init__(self) -> None:
        self.rules = RULES[self.system]

    @classmethod
    def of(cls, shown: dict[str, Any], *, secret: bool) -> "Card":
        return cls(secret=secret, **{name: shown[name] for name in _FIELDS & shown.keys()})

    @property
    def name(self) -> str:
        return self.character_name

    @property
    def what(self) -> str:
        """What was rolled, such as "Nimble 4 + Lockpicking 2, 1 harder"."""
        if self.test == FREE:
            return f"{self.dice}, tens and units" if self.is_d66 else self.dice or ""
        if self.test == Test.TROUBLE:
            return f"Trouble: {isolated(self.trait_name)}" if self.trait_name else "Trouble"
        parts = ["Unskilled"] if self.test == Test.UNSKILLED else []
        if self.trait_name:
            skill = f" + {isolated(self.skill_name)} {self.skill_value}" if self.skill_name else ""
            parts.append(f"{isolated(self.trait_name)} {self.trait_value}{skill}")
        if self.modifier:
            parts.append(self.rules.modifier_words(self.modifier))
        if self.tags:
            parts.append(f"with {' and '.join(map(isolated, self.tag_names))}")
        return ", ".join(parts)

    @property
    def tag_names(self) -> list[str]:
        return [tag["name"] for tag in self.tags or []]

    @property
    def joiner(self) -> str:
        if self.test != FREE:
            return self.rules.face_joiner
        return "and" if self.is_d66 else "+"

    @property
    def is_d66(self) -> bool:
        return (self.dice or "").startswith("D66")

    @property
    def by_whom(self) -> str:
        """Its roller's name, for the middle of a sentence."""
        return "an NPC" if self.character_name == UNNAMED else self.character_name

    @property
    def thrown(self) -> list[tuple[int, int]]:
        """Each die as (sides, face)."""
        return (
            list(zip(parse_dice(self.dice or "").sides, self.faces, strict=True))
            if self.faces
            else []
        )

    @property
    def bonus(self) -> str:
        bonus = parse_dice(self.dice or "").bonus if self.faces else 0
        return f"{'+' if bonus > 0 else '−'} {abs(bonus)}" if bonus else ""

    @property
    def has_a_blank_six(self) -> bool:
        return self.joiner == "×" and self.result == 0

    @property
    def faces_in_words(self) -> str:
        return f"{f' {self.joiner} '.join(map(str, self.faces or []))} {self.bonus}".strip()

    @property
    def sum_in_words(self) -> str:
        if self.faces is None:
            return ""
        total = ", doubles" if self.result is None else f" = {self.result}"
        return (self.faces_in_words or "no dice") + total

    @property
    def verdict(self) -> str:
        if self.fumble:
            return "Fumble"
        verdict = (_ATTACK_VERDICTS if self.defender_name else VERDICTS).get(self.outcome or "", "")
        return f"{verdict} by {self.level}" if self.level else verdict

    @property
    def in_a_line(self) -> str:
        """What passes over a page whose log is out of sight."""
        who = isolated(self.character_name)
        if self.secret:
            return f"{who} rolled in secret"
        whom = f" → {isolated(self.at_name)}" if self.at_name else ""
        result = self.verdict or ("rolled" if self.result is None else self.result)
        return f"{who}{whom}: {result}" + (f" · {isolated(self.label)}" if self.label else "")

    @property
    def tone(self) -> str:
        """The CSS class of its verdict. An NPC's roll is judged from the party's side."""
        if not self.outcome:
            return ""
        if self.outcome == Outcome.FAILURE:
            return "missed" if self.npc else "failure"
        return "harm" if self.npc else "hit" if self.defender_name else self.outcome

    def aim(self, safe: Callable[[str], str]) -> str:
        """Whom it is aimed at, for a line of plain text."""
        return (
            f"{'attacks' if self.defender_name else '→'} {safe(self.at_name)}"
            if self.at_name
            else ""
        )

    @property
    def amounts(self) -> list[int]:
        """The harm that one tap applies: 1, and a success's level or the total of plain dice."""
        level = self.level if self.outcome != Outcome.FAILURE else None
        other = self.result if self.test == FREE else level
        return [1, other] if other and other > 1 else [1]

    @property
    def margin(self) -> str:
        """The verdict, with the ladder steps by which a test passed or failed."""
        if self.spent:
            return f"{self.verdict} with Karma"
        if self.fumble or not self.steps:
            return self.verdict + (", may be a fumble" if self.awaits_ruling else "")
        return f"{self.verdict} by {self.steps_in_words}"

    @property
    def first_verdict(self) -> str:
        return VERDICTS.get(self.first_outcome or "", "")

    @property
    def goal(self) -> str:
        if self.test in (None, FREE):
            return ""
        if self.defender_name and not self.outcome:
            return "for the GM to judge"
        if self.target_hidden and self.target is None:
            return "against a hidden difficulty"
        goal = self.rules.goal(Test(self.test or ""), self.target)
        return goal and f"needed {goal}"

    @property
    def awaits_reveal(self) -> bool:
        return self.visibility == Visibility.BLIND and not self.revealed

    @property
    def awaits_ruling(self) -> bool:
        return bool(self.may_fumble) and self.fumble is None and not self.voided

    @property
    def is_hidden_from_table(self) -> bool:
        return self.visibility != Visibility.PUBLIC and not self.revealed

    @cached_property
    def when(self) -> str:
        local = timezone.localtime(self.created_at)
        today = local.date() == timezone.localdate()
        return f"{local:%H:%M}" if today else f"{local.day} {local:%b, %H:%M}"

    @property
    def earned(self) -> tuple[int, int] | None:
        """The Karma and Advancement that it has paid, if the viewer may know."""
        if self.karma_earned is None or self.awaits_reveal:
            return None
        return (0, 0) if self.voided else (self.karma_earned, self.advancement_earned)

    @property
    def facts(self) -> list[str]:
        """What has followed from the roll, a sentence each."""
        earned = {"Karma": self.karma_earned, "Advancement": self.advancement_earned}
        earnings = " and ".join(f"{amount} {name}" for name, amount in earned.items() if amount)
        facts = []
        if self.awaits_ruling:
            facts.append("May be a fumble")
        if self.fumble is not None:
            facts += [f"Ruled {'a' if self.fumble else 'no'} fumble", self.ruling_note]
        if self.voided:
            facts += ["Voided", self.void_reason, self.shortfall]
        elif earnings and self.awaits_reveal:
            facts.append(f"Earns {earnings} once revealed")
        elif earnings:
            facts.append(f"Earned {earnings}")
        return [_as_sentence(fact) for fact in facts if fact]

    @property
    def notes(self) -> list[str]:
        """Those of its facts that a GM typed."""
        return [_as_sentence(note) for note in (self.ruling_note, self.void_reason) if note]

    @property
    def marks(self) -> list[str]:
        marks = ["real dice"] if self.real_dice else []
        if self.visibility not in (None, Visibility.PUBLIC):
            marks.append(f"{self.visibility}{', revealed' if self.revealed else ''}")
        if self.by_gm and not self.npc:
            marks.append(f"rolled by GM {isolated(self.roller_name or '')}")
        if self.imported:
            marks.append("imported")
        return marks

    @cached_property
    def ladder(self) -> list[Rung]:
        if self.target is None or self.test == FREE:
            return []
        low, high = sorted((self.target, self.target if self.result is None else self.result))
        crossed = range(low, high + 1) if high > low else ()
        return [
            Rung(value, value == self.target, value == self.result, value in crossed)
            for value in self.rules.ladder
        ]

    @property
    def steps(self) -> int:
        return max(sum(rung.is_crossed for rung in self.ladder) - 1, 0)

    @property
    def steps_in_words(self) -> str:
        return f"{self.steps} step{'' if self.steps == 1 else 's'}"

    @property
    def ladder_in_words(self) -> str:
        target = f"On the ladder the target is {self.target}"
        if self.result is None:
            return f"{target}."
        return f"{target}, and the result {self.result} is {self.steps_in_words} away."

    @property
    def offer_in_words(self) -> str:
        to_succeed = self.offer and self.offer.outcome is Outcome.SUCCESS
        return "to succeed" if to_succeed else "for a critical"


def _as_sentence(text: str) -> str:
    """With a full stop, so that a GM's note does not run into what follows it."""
    return text if text.endswith(tuple(".!?…。！？")) else f"{text}."


_FIELDS = {item.name for item in fields(Card)}
