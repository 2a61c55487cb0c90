"""One character's row on the GM's screen."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from characters.models import Character, Pool, Tag, Trait
from characters.models.pools import tracked
from characters.sheets.systems import KARMA
from rolls.actions import combat, targets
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
    # The request that its next roll answers. One to a character with a player waits for them,
    # unless the GM ticks it.
    request: RollRequest | None
    choice: Order
    # The rows of those whom it can aim at, by id.
    stage: Mapping[int, "Row"]
    waiting: RollRequest | None = None
    acted: bool = False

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

    @property
    def described(self) -> list[Trait]:
        """What a GM needs to play it: its Trouble, and whatever has a description."""
        described = [value for value in self.traits + self.skills if value.description]
        return [self.trouble, *described] if self.trouble else described

    @property
    def pools_of_use(self) -> list[Pool]:
        return [pool for pool in self.pools if pool.is_of_use_to(self.character)]

    @property
    def is_unclaimed(self) -> bool:
        """Prepared for a player, and not yet claimed, rolled for or asked to roll."""
        return self.character.claimable and not (self.latest or self.waiting)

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

    @property
    def plain_tags(self) -> list[Tag]:
        """Those that modify nothing, such as "Flying". A player's lasting gear is in the menu."""
        return [tag for tag in self.tags if (tag.until or self.character.npc) and not tag.modifier]

    @cached_property
    def pools_in_sight(self) -> list[Pool]:
        """Its own pools, and a player's Karma. The rest are in its menu."""
        karma = [pool for pool in self.pools if pool.built_in and pool.name == KARMA]
        own = [pool for pool in self.pools if not pool.built_in]
        return own if self.character.npc else own + karma

    @cached_property
    def tracked(self) -> Pool | None:
        return tracked(self.pools)

    @property
    def is_down(self) -> bool:
        return bool(self.tracked and self.tracked.limit)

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
    def target(self) -> "Row | None":
        row = self.stage.get(self.character.last_defender or 0)
        return None if row and row.is_down and not self.character.aims_at_fallen else row

    @cached_property
    def attack_stat(self) -> Trait | None:
        """The stat whose roll attacks its target."""
        return targets.attack_stat(self.character, self.values) if self.target else None

    @property
    def faces_no_share(self) -> bool:
        return bool(self.target and combat.share_against(self.target.split, self.character) == 0)
