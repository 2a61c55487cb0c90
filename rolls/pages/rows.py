"""One character's row on the GM's screen."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from characters.models import Character, Pool, Tag, Trait
from characters.systems import KARMA
from rolls.actions import combat
from rolls.actions.orders import Order, applied_tags, total_modifier
from rolls.cards import Card
from rolls.models import DefenceShare, RollRequest
from rolls.rules import RULES
from rolls.rules.base import Attempt, Offer, Outcome


@dataclass
class Row:
    character: Character
    # Its Traits, Skills and Trouble.
    values: list[Trait]
    pools: list[Pool]
    tags: list[Tag]
    # Its latest roll, and the latest test, which is the one that Karma can still change.
    latest: Card | None
    test: Card | None
    split: list[DefenceShare]
    # The request that its next roll answers. One to a character with a player waits for them.
    request: RollRequest | None
    choice: Order
    # The rows of those whom it can attack, with its own among them.
    stage: list["Row"]

    def _of_kind(self, kind: Trait.Kind) -> list[Trait]:
        return [value for value in self.values if value.kind == kind]

    @cached_property
    def traits(self) -> list[Trait]:
        return self._of_kind(Trait.Kind.TRAIT)

    @cached_property
    def skills(self) -> list[Trait]:
        return self._of_kind(Trait.Kind.SKILL)

    @property
    def trouble(self) -> Trait | None:
        return next(iter(self._of_kind(Trait.Kind.TROUBLE)), None)

    def buttons(self) -> Iterator[tuple[Trait, str]]:
        """Each Trait, with the sides of its dice for the real-dice pad."""
        campaign = self.character.campaign
        rules, own = RULES[campaign.system], (self.request or self.choice).modifier
        modifier = total_modifier(campaign, own, applied_tags(self.tags, self.choice))
        for trait in self.traits:
            sides = rules.dice(Attempt(value=trait.value, modifier=modifier)).sides
            yield trait, ",".join(map(str, sides))

    @property
    def chips(self) -> list[Tag]:
        return [tag for tag in self.tags if tag.modifier]

    @cached_property
    def pools_in_sight(self) -> list[Pool]:
        """Its own pools, and a player's Karma. The others are rarely needed, so they are folded."""
        return [
            pool
            for pool in self.pools
            if not pool.built_in or (pool.name == KARMA and not self.character.npc)
        ]

    @property
    def pools_folded(self) -> list[Pool]:
        return [pool for pool in self.pools if pool not in self.pools_in_sight]

    @cached_property
    def limits(self) -> list[str]:
        """Such as "Wounds full", for each pool that is at its limit."""
        return [f"{pool.name} {pool.limit}" for pool in self.pools if pool.limit]

    @cached_property
    def offer(self) -> Offer | None:
        """What Karma would buy on its latest test, if it has enough."""
        offer = self.test.offer if self.test else None
        karma = (pool.balance for pool in self.pools if pool.built_in and pool.name == KARMA)
        return offer if offer and offer.cost <= next(karma, 0) else None

    @property
    def can_buy_success(self) -> bool:
        return self.offer is not None and self.offer.outcome is Outcome.SUCCESS

    @cached_property
    def defence(self) -> Trait | None:
        return combat.defence_among(self.values)

    @cached_property
    def split_in_words(self) -> str:
        return combat.split_in_words(self.split)

    @cached_property
    def opponents(self) -> list["Row"]:
        """Those whom it can attack and be attacked by, the other side first."""
        others = [row for row in self.stage if row is not self]
        return sorted(others, key=lambda row: row.character.npc == self.character.npc)

    def aims(self) -> Iterator[tuple[Character, int | None]]:
        """Each defender, with the share of its split that this character faces."""
        for row in self.opponents:
            yield row.character, combat.share_against(row.split, self.character)

    def shares(self) -> Iterator[tuple[Character, int | None]]:
        """Each attacker, with the share that this character has declared against it."""
        declared = {share.attacker_id: share.share for share in self.split}
        for row in self.opponents:
            yield row.character, declared.get(row.character.pk)
