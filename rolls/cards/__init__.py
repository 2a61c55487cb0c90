"""A roll as one viewer may see it, in the words that pages, files and Discord share.

What is hidden is simply absent. Captions that only pages use are in templatetags/cards.py.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from datetime import datetime
from functools import cached_property
from typing import Any

from characters.models import Visibility
from characters.sheets.variants import Variant
from characters.text import isolated
from rolls.cards.ladder import Rung, rungs
from rolls.cards.throw import Throw
from rolls.models import FREE
from rolls.rules import rules_of
from rolls.rules.base import REROLL_PRICE, Offer, Rules, Test

# What players read in place of the name of an NPC off stage.
UNNAMED = "An NPC"
VERDICTS = {"critical": "Critical success", "success": "Success", "failure": "Failure"}
_ATTACK_VERDICTS = {"success": "Hits", "failure": "Misses"}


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
    # Whether the viewer may know who rolled.
    is_named: bool = False
    colour: int | None = None
    portrait_id: str | None = None
    label: str | None = None
    roller_name: str | None = None
    by_gm: bool = False
    npc: bool = False
    defender_name: str | None = None
    at_name: str | None = None
    # The id of the hit that it defends against.
    against_id: int | None = None
    # For a hit, the outcome of the latest defence against it, which is empty if that had none.
    defence: str | None = None
    # The id of the test that it is the second try of, and whether one stands in its own place.
    reroll_of_id: int | None = None
    rerolled: bool = False
    # For those who may change the pools of whoever it is aimed at.
    may_apply: bool = False
    applied: str = ""
    dismissed: bool | None = None
    visibility: str | None = None
    revealed: bool = False
    real_dice: bool | None = None
    imported: bool = False
    outcome: str | None = None
    may_fumble: bool | None = None
    fumble: bool | None = None
    ruling_note: str = ""
    void_reason: str = ""

    rule_changes: dict[str, Any] | None = None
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
    may_reroll: bool = False
    can_undo: bool = False
    shortfall: str = ""

    target: int | None = None
    level: int | None = None

    is_entry = False

    @classmethod
    def of(cls, shown: dict[str, Any], *, secret: bool) -> "Card":
        known = {name: shown[name] for name in _FIELDS & shown.keys()}
        return cls(secret=secret, is_named="character_name" in shown, **known)

    @cached_property
    def rules(self) -> Rules:
        return rules_of(Variant.of(self.system, self.rule_changes))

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
    def is_d66(self) -> bool:
        return (self.dice or "").startswith("D66")

    @property
    def by_whom(self) -> str:
        """Its roller's name, for the middle of a sentence."""
        return self.character_name if self.is_named else "an NPC"

    @cached_property
    def throw(self) -> Throw:
        plain = "and" if self.is_d66 else "+"
        joiner = plain if self.test == FREE else self.rules.face_joiner
        return Throw(self.dice or "", self.faces or [], joiner, self.result)

    @property
    def faces_in_words(self) -> str:
        return self.throw.faces_in_words

    @property
    def sum_in_words(self) -> str:
        return "" if self.faces is None else self.throw.sum_in_words

    @cached_property
    def ladder(self) -> list[Rung]:
        if self.target is None or self.test == FREE:
            return []
        return list(rungs(self.rules.ladder, self.target, self.result))

    @property
    def verdict(self) -> str:
        if self.fumble:
            return "Fumble"
        verdict = (_ATTACK_VERDICTS if self.defender_name else VERDICTS).get(self.outcome or "", "")
        return f"{verdict} by {self.level}" if self.level else verdict

    def aim(self, safe: Callable[[str], str]) -> str:
        """Whom it is aimed at, for a line of plain text."""
        if self.against_id:
            return "defends"
        return (
            f"{'attacks' if self.defender_name else '→'} {safe(self.at_name)}"
            if self.at_name
            else ""
        )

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
        return bool(self.may_fumble) and self.fumble is None and self.stands

    @property
    def stands(self) -> bool:
        return not (self.voided or self.rerolled)

    @property
    def karma_to_reroll(self) -> int:
        """What must be in hand for a second try. Doubles cannot pay for their own."""
        return REROLL_PRICE + (self.karma_earned or 0)

    @property
    def is_hidden_from_table(self) -> bool:
        return self.visibility != Visibility.PUBLIC and not self.revealed

    @property
    def earned(self) -> tuple[int, int] | None:
        """The Karma and Advancement that it has paid, if the viewer may know."""
        if self.karma_earned is None or self.awaits_reveal:
            return None
        return (self.karma_earned, self.advancement_earned) if self.stands else (0, 0)


_FIELDS = {item.name for item in fields(Card)}
