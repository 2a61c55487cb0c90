"""The roster of the GM's screen: a row for each character, and the copies that stand together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from characters.models import Character, Pool, Tag, Trait
from characters.models.pools import harm_among, karma_among
from characters.text import in_order, numbered
from rolls.actions import aiming, combat
from rolls.actions.orders import Order, applied_tags, total_modifier
from rolls.cards import Card
from rolls.models import DefenceShare, RollRequest
from rolls.pages.feed import Hit
from rolls.rules import rules_of
from rolls.rules.base import Attempt, Offer, Outcome


class Pairing(NamedTuple):
    """What one roll button rolls."""

    trait: Trait
    skill: Trait | None

    def __str__(self) -> str:
        return " + ".join(f"{row.name} {row.value}" for row in self if row)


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
    # Its latest test with a Trait that was no defence.
    action: Card | None
    split: list[DefenceShare]
    # The request that its next roll answers. One to a character with a player waits for them,
    # unless the GM ticks it.
    request: RollRequest | None
    choice: Order
    # The rows of those whom it can aim at, by id.
    stage: Mapping[int, "Row"]
    # The hits that wait on it, oldest first.
    hits: list[Hit]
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
        return [value for value in self.values if value.description]

    @property
    def is_unclaimed(self) -> bool:
        """Prepared for a player, and not yet claimed, rolled for, asked to roll or hit."""
        return self.character.claimable and not (self.latest or self.waiting or self.hits)

    @cached_property
    def kept_skill(self) -> Trait | None:
        return next((row for row in self.skills if row.pk == self.character.last_skill), None)

    @cached_property
    def last_rolled(self) -> Trait | None:
        name = self.action.trait_name if self.action else None
        return next((trait for trait in self.traits if trait.name == name), None)

    @cached_property
    def usual(self) -> Pairing | None:
        """What it last rolled or, until it has, its attacking stat or its best Trait."""
        if not self.traits:
            return None
        attacks = aiming.attack_stats(self.character, self.traits)
        best = max(attacks or self.traits, key=lambda trait: trait.value)
        return Pairing(self.last_rolled or best, self.kept_skill)

    @property
    def sides(self) -> str:
        """The sides of its usual roll's dice, for the real-dice pad."""
        campaign, own = self.character.campaign, (self.request or self.choice).modifier
        modifier = total_modifier(campaign, own, applied_tags(self.tags, self.choice))
        attempt = Attempt(value=self.usual.trait.value if self.usual else 0, modifier=modifier)
        return ",".join(map(str, rules_of(campaign.variant).dice(attempt).sides))

    @property
    def conditions(self) -> list[Tag]:
        """The tags that bear on the moment. A player's lasting gear is in the panel."""
        return [tag for tag in self.tags if tag.is_on or tag.until or self.character.npc]

    @cached_property
    def karma(self) -> Pool | None:
        return karma_among(self.pools)

    @cached_property
    def pools_in_sight(self) -> list[Pool]:
        """Its own pools, and a player's Karma."""
        own = [pool for pool in self.pools if not pool.built_in]
        return [*own, self.karma] if self.karma and not self.character.npc else own

    @property
    def other_pools(self) -> list[Pool]:
        of_use = (pool for pool in self.pools if pool.is_of_use_to(self.character))
        return [pool for pool in of_use if pool not in self.pools_in_sight]

    @cached_property
    def harm_pool(self) -> Pool | None:
        return harm_among(self.pools)

    @property
    def is_down(self) -> bool:
        return bool(self.harm_pool and self.harm_pool.limit)

    @cached_property
    def offer(self) -> Offer | None:
        """What Karma would buy on its latest test, if it has enough."""
        offer = self.test.offer if self.test else None
        return offer if offer and self.karma and offer.cost <= self.karma.balance else None

    @property
    def can_reroll(self) -> bool:
        test, karma = self.test, self.karma
        return bool(test and karma and test.may_reroll and test.karma_to_reroll <= karma.balance)

    @property
    def can_buy_success(self) -> bool:
        return self.offer is not None and self.offer.outcome is Outcome.SUCCESS

    @cached_property
    def defence(self) -> Trait | None:
        return combat.defence_among(self.values)

    @cached_property
    def aimed_at(self) -> "Row | None":
        row = self.stage.get(self.character.last_defender or 0)
        return None if row and row.is_down and not self.character.aims_at_fallen else row

    @property
    def faces_no_share(self) -> bool:
        return bool(
            self.aimed_at and combat.share_against(self.aimed_at.split, self.character) == 0
        )


@dataclass
class Gang:
    """The NPCs on stage whose names differ only by a number. It may be one alone."""

    rows: list[Row]

    @property
    def name(self) -> str:
        return numbered(self.rows[0].character.name)[0]

    @cached_property
    def standing(self) -> list[Row]:
        return [row for row in self.rows if not row.is_down]

    @property
    def ids(self) -> str:
        """Those who are standing, as a `GangForm` takes them."""
        return ",".join(str(row.character.pk) for row in self.standing)

    @cached_property
    def lead(self) -> Row | None:
        """One whose usual roll is that of most who have rolled. All of them roll as it does."""
        able = [row for row in self.standing if row.usual]
        asked = [row for row in able if row.last_rolled] or able
        votes = Counter(str(row.usual) for row in asked)
        return max(asked, key=lambda row: votes[str(row.usual)], default=None)


def gangs_of(rows: Iterable[Row]) -> list[Gang]:
    """Those who stand alone come first, since they are most often the leaders."""
    by_name = defaultdict(list)
    for row in sorted(rows, key=lambda row: in_order(row.character.name)):
        by_name[in_order(row.character.name)[0]].append(row)
    return sorted(map(Gang, by_name.values()), key=lambda gang: len(gang.rows) > 1)
