"""A roll explained. It is made from a card, so it cannot tell more than its viewer may know."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.html import format_html
from django.utils.safestring import SafeString

from characters.models import User
from characters.sheets.variants import Variant
from characters.templatetags.users_text import own
from rolls.cards import Card
from rolls.models import FREE
from rolls.rules.base import Seen, Sentence, Test
from rolls.rules.five_by_five_words import how_karma_is_earned


@dataclass
class Explanation:
    card: Card
    # The first Karma offer that can be taken is a lesson, even after some that could not.
    can_afford: bool = False
    # For a player who is short of the price, the rules by which they will earn more.
    short_under: Variant | None = None

    @cached_property
    def _sentences(self) -> list[Sentence]:
        card = self.card
        if card.secret:
            return [Sentence("secret", "This was rolled in secret, and a GM can reveal it.")]
        if card.faces is None:
            text = "The GM rolled this for an NPC, whose dice and numbers the players do not see."
            return [Sentence("npc", text)]
        if card.test == FREE:
            how = f"Plain dice are added up: {card.sum_in_words}."
            if card.is_d66:
                how = f"Plain dice are read as tens and units: {card.sum_in_words}."
            text = f"{how} The table decides what that means."
            return [Sentence("plain dice", text)]
        earning = [how_karma_is_earned(self.short_under)] if self.short_under else []
        return [*card.rules.explain(_seen(card)), *earning]

    @property
    def text(self) -> SafeString:
        names = {"trait": own(self.card.trait_name), "skill": own(self.card.skill_name)}
        return format_html(" ".join(text for _, text in self._sentences), **names)

    def _new_lessons(self, user: User) -> list[str]:
        lessons = [lesson for lesson, _ in self._sentences]
        if self.can_afford:
            lessons.append("spending")
        return [lesson for lesson in lessons if lesson not in user.lessons]

    def is_open_for(self, user: User) -> bool:
        """Whether this is their first roll to show one of its rules."""
        if self.card.test in (None, FREE) or self.card.voided:
            return False
        return self.card.id in user.lessons.values() or bool(self._new_lessons(user))

    def note_as_taught(self, user: User) -> None:
        if lessons := self._new_lessons(user):
            user.lessons |= dict.fromkeys(lessons, self.card.id)
            user.save(update_fields=["lessons"])


def _seen(card: Card) -> Seen:
    test = Test(card.test or "")
    has_a_sheet = bool(card.trait_name) or (test is Test.UNSKILLED and card.modifier is not None)
    karma, advancement = card.earned or (0, 0)
    return Seen(
        test,
        card.faces or [],
        card.result,
        card.first_outcome,
        card.target,
        value=card.trait_value if has_a_sheet else None,
        skill=card.skill_value,
        modifier=card.modifier or 0,
        level=card.level,
        is_attack=bool(card.defender_name),
        is_target_hidden=card.target_hidden,
        karma=karma,
        advancement=advancement,
        is_bought=bool(card.spent),
        has_karma=bool(card.offer or card.spent or (has_a_sheet and not card.voided)),
        is_reroll=bool(card.reroll_of_id),
    )
