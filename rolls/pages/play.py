"""Everything on the play page. Each part is worked out only if a template asks for it."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from characters.errors import Refused
from characters.models import Character, Pool, Tag, Trait, Visibility
from characters.models.pools import harm_among, karma_among
from characters.prepared import Prepared
from rolls.actions import aiming, combat
from rolls.actions.orders import (
    Order,
    Terms,
    applied_tags,
    find_rows,
    repeat_of,
    rows_of,
    settle_terms,
    tags_of,
)
from rolls.cards import Card
from rolls.models import FREE, DefenceShare, Roll, RollRequest
from rolls.models.rolls import RollQuerySet
from rolls.pages.explaining import Explanation
from rolls.pages.feed import Feed, Hit
from rolls.pages.ledger import LedgerLine, ledger_lines, linked
from rolls.rules import rules_of
from rolls.rules.base import Outcome, Rules, Test

RECENT_LEDGER_LINES = 5

_pools = Prepared(lambda character: Pool.objects.in_use().filter(character=character))
_requests = Prepared(lambda character: RollRequest.objects.waiting().filter(character=character))


@dataclass(frozen=True)
class Button:
    test: Test
    trait: Trait | None
    needs: str
    sides: str
    chance: Fraction | None
    is_attack: bool = False

    @property
    def name(self) -> str:
        return self.trait.name if self.trait else self.test.title()

    @property
    def standard(self) -> Trait | None:
        return self.trait if self.test is Test.STANDARD else None

    @property
    def field(self) -> str:
        """The name under which the button's `value` is sent."""
        return "trait" if self.standard else "test"

    @property
    def value(self) -> str:
        return str(self.standard.pk if self.standard else self.test)


@dataclass(frozen=True)
class Again:
    """The button that repeats a roll."""

    roll_id: int
    name: str
    sides: str


@dataclass
class Play:
    feed: Feed
    character: Character
    # What is chosen on the page so far, and what is wrong with that.
    choice: Order = field(default_factory=Order)
    problem: str = ""
    # The ids of the requests that the player has marked "Later".
    put_off: frozenset[str] = frozenset()

    @cached_property
    def rules(self) -> Rules:
        return rules_of(self.character.campaign.variant)

    @property
    def controls(self) -> bool:
        return self.feed.member.controls(self.character)

    @property
    def can_roll(self) -> bool:
        return self.controls and not self.character.retired

    @property
    def layout(self) -> str:
        character = self.character
        state = (
            character.name,
            character.npc,
            character.claimable,
            character.claimable and character.has_secrets,
            character.retired,
            character.is_copy,
            character.campaign.rules_revision,
        )
        return self.feed.layout(state)

    @cached_property
    def rows(self) -> list[Trait]:
        return rows_of(self.character)

    @property
    def skills(self) -> list[Trait]:
        return [row for row in self.rows if row.kind == Trait.Kind.SKILL]

    @property
    def rows_to_read(self) -> list[Trait]:
        """For someone who has them all as roll buttons, only those with more to say."""
        rows = [row for row in self.rows if row.description or not self.can_roll]
        return sorted(rows, key=lambda row: row.list_order)

    @cached_property
    def tags(self) -> list[Tag]:
        return tags_of(self.character)

    @property
    def chips(self) -> list[Tag]:
        return [tag for tag in self.tags if tag.modifier]

    @property
    def gear(self) -> list[Tag]:
        """The tags that modify nothing, and so are no chips."""
        return [tag for tag in self.tags if not tag.modifier]

    @cached_property
    def pools(self) -> list[Pool]:
        return _pools.all(self.character.pk) if self.controls else []

    @property
    def pools_of_use(self) -> list[Pool]:
        return [pool for pool in self.pools if pool.is_of_use_to(self.character)]

    @cached_property
    def harm_pool(self) -> Pool | None:
        return harm_among(self.pools)

    @property
    def karma_pool(self) -> Pool | None:
        return karma_among(self.pools_of_use)

    @property
    def karma(self) -> int:
        return self.karma_pool.balance if self.karma_pool else 0

    @property
    def ledger(self) -> list[LedgerLine]:
        return linked(list(ledger_lines(self.character)[:RECENT_LEDGER_LINES]), self.feed.viewer)

    @cached_property
    def requests(self) -> list[RollRequest]:
        if self.character.owner_id != self.feed.member.user_id:
            return _requests.all(self.character.pk)
        return [
            asked for asked in self.feed.waiting_requests if asked.character_id == self.character.pk
        ]

    @property
    def request(self) -> RollRequest | None:
        """The request that the next roll answers."""
        if self.is_defending:
            return None
        return next((asked for asked in self.requests if str(asked.pk) not in self.put_off), None)

    @cached_property
    def hits(self) -> list[Hit]:
        return self.feed.hits_on(self.character)

    @property
    def is_defending(self) -> bool:
        """Whether the next roll is a defence."""
        return any(hit.card.id == self.choice.against for hit in self.hits)

    @property
    def hit_fills_the_tray(self) -> bool:
        """Whether the first waiting hit takes the place of the latest result, or stands above it.

        It does if that result is older, and has no button for Karma.
        """
        if not (self.hits and self.tray):
            return bool(self.hits)
        is_older = self.tray[0].position < self.hits[0].card.position
        return is_older and not (self.has_karma_button or self.tray[-1].can_undo)

    @property
    def can_spend(self) -> bool:
        return bool(self.tray and self.tray[-1].offer) and not self.karma_short

    @property
    def can_reroll(self) -> bool:
        holder = self.tray[-1] if self.tray else None
        return bool(holder and holder.may_reroll and holder.karma_to_reroll <= self.karma)

    @property
    def has_karma_button(self) -> bool:
        return self.can_spend or self.can_reroll

    @property
    def rules_are_new(self) -> bool:
        """Whether the campaign's rules have changed since the character last rolled."""
        changed = self.character.campaign.rules_revision
        return bool(changed) and changed > (self.latest_roll.position if self.latest_roll else 0)

    @cached_property
    def aimed_at(self) -> Character | None:
        return aiming.kept_aim(self.feed.member, self.character)

    @property
    def has_acted(self) -> bool:
        return self.character.pk in self.feed.acted

    @property
    def defence(self) -> Trait | None:
        return combat.defence_among(self.rows)

    @cached_property
    def split(self) -> list[DefenceShare]:
        return combat.split_of(self.character)

    def _settled(self, order: Order) -> Terms:
        try:
            terms = settle_terms(self.feed.member, self.character, order, self.request)
        except Refused as refusal:
            self.problem = str(refusal)
            terms = Terms("", order.modifier, None, order.visibility)
        return replace(terms, tags=applied_tags(self.tags, order))

    @cached_property
    def terms(self) -> Terms:
        return self._settled(self.choice)

    @cached_property
    def _attack_stat(self) -> Trait | None:
        is_aiming = self.aimed_at and not self.is_defending
        return aiming.attack_stat(self.character, self.rows) if is_aiming else None

    @cached_property
    def attack_terms(self) -> Terms:
        """The terms for the stat that attacks whoever is aimed at."""
        if self.aimed_at and self._attack_stat:
            return self._settled(aiming.attack_on(self.aimed_at, self.choice))
        return self.terms

    def _knows_difficulty(self, terms: Terms) -> bool:
        return self.feed.member.is_gm or not terms.hide_difficulty

    @property
    def knows_difficulty(self) -> bool:
        return self._knows_difficulty(self.terms)

    @property
    def faces_no_share(self) -> bool:
        """Whether the defender's split leaves this attack against 0, and the roller may know."""
        terms = self.attack_terms
        if not (terms.defender and self._knows_difficulty(terms) and terms.difficulty == 0):
            return False
        return bool(combat.split_of(terms.defender))

    @property
    def terms_in_words(self) -> str:
        return self.terms.in_words(self.rules, self.knows_difficulty)

    @property
    def buttons(self) -> list[Button]:
        skill = next((row for row in self.skills if row.pk == self.choice.skill), None)
        of_kind = {kind: [row for row in self.rows if row.kind == kind] for kind in Trait.Kind}
        buttons = [self._button(Test.STANDARD, row, skill) for row in of_kind[Trait.Kind.TRAIT]]
        if Test.UNSKILLED in self.rules.tests:
            buttons.append(self._button(Test.UNSKILLED))
        return buttons + [self._button(Test.TROUBLE, row) for row in of_kind[Trait.Kind.TROUBLE]]

    def _button(self, test: Test, trait: Trait | None = None, skill: Trait | None = None) -> Button:
        rules, terms = (
            self.rules,
            self.attack_terms if trait and trait == self._attack_stat else self.terms,
        )
        attempt = terms.attempt(self.character.campaign, test, trait, skill)
        dice = rules.dice(attempt)
        # Where the sheet gives the target the dice are always the same, and the other way round.
        needs = str(dice) if rules.takes_difficulty else rules.goal(test, rules.target(attempt))
        chance = rules.chance(attempt) if self._knows_difficulty(terms) else None
        sides = ",".join(map(str, dice.sides))
        return Button(test, trait, needs, sides, chance, is_attack=bool(terms.defender))

    @cached_property
    def latest_roll(self) -> Roll | None:
        for roll in self.feed.rolls:
            if roll.character_id == self.character.pk and self.feed.changed(roll.position):
                return roll
        return self._rolls().order_by("-position").first()

    @cached_property
    def tray(self) -> list[Card]:
        """The latest roll and, under it, an earlier test on which Karma can still be moved."""
        latest, viewer = self.latest_roll, self.feed.viewer
        if latest is None:
            return []
        if not (latest.voided or latest.awaits_reveal or latest.test == FREE):
            return [viewer.card(latest, holds_offer=True)]
        cards = [viewer.card(latest)]
        holder = self._rolls().holding_the_offer().first()
        if holder and (holder.offer or holder.spent or holder.may_reroll):
            cards.append(viewer.card(holder, holds_offer=True))
        return cards

    @cached_property
    def lesson(self) -> Explanation | None:
        """The latest roll explained, if it is the viewer's first of its kind."""
        if not self.tray:
            return None
        card = self.tray[0]
        is_for_sale = card.may_reroll or (card.offer and card.outcome == Outcome.FAILURE)
        explanation = Explanation(
            card,
            can_afford=bool(card.offer and not self.karma_short),
            short_under=self.rules.variant if is_for_sale and not self.has_karma_button else None,
        )
        return explanation if explanation.is_open_for(self.feed.member.user) else None

    @cached_property
    def again(self) -> Again | None:
        """The latest test that the viewer could see, if the sheet can still make it."""
        card = self.tray[0] if self.tray and not self.request else None
        if card and card.test in (None, FREE):
            earlier = self._rolls().holding_the_offer().first()
            card = self.feed.viewer.card(earlier) if earlier else None
        # Only the GM can ask again for a roll against a hidden difficulty.
        if not (card and card.test) or (card.target_hidden and not card.defender_name):
            return None
        # A defence was for its one hit.
        if card.against_id:
            return None
        order = repeat_of(card, self.tags, self.choice)
        try:
            trait, skill = find_rows(self.character, self.rows, order)
        except Refused:
            return None
        tags = applied_tags(self.tags, order)
        terms = replace(self.terms, modifier=order.modifier, tags=tags)
        dice = self.rules.dice(terms.attempt(self.character.campaign, order.test, trait, skill))
        rolled = [trait, skill] if order.test is Test.STANDARD else [order.test.title()]
        words = [
            " + ".join(str(part) for part in rolled if part),
            Terms("", order.modifier, order.difficulty, Visibility.PUBLIC).in_words(self.rules),
            *(tag.name for tag in tags if not tag.is_on and tag.name in card.tag_names),
            *(
                f"without {tag}"
                for tag in self.tags
                if tag.is_on and tag.pk in (card.tags_off or [])
            ),
        ]
        return Again(card.id, ", ".join(filter(None, words)), ",".join(map(str, dice.sides)))

    @property
    def karma_short(self) -> int:
        offer = self.tray[-1].offer
        return max(offer.cost - self.karma, 0) if offer else 0

    def _rolls(self) -> RollQuerySet:
        return self.feed.viewer.rolls().filter(character=self.character)
