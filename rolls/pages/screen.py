"""What the GM's screen shows beside the log."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import groupby
from typing import Any

from django.db.models import Count, Max, OuterRef, Q, QuerySet, Subquery

from characters.models import Character, Encounter, Pool, SheetChange, Tag, Trait
from characters.models.sheets import CharacterQuerySet
from characters.text import in_order
from rolls.actions import combat
from rolls.actions.orders import Order, terms_of
from rolls.cards import Card
from rolls.cards.entry import EntryCard
from rolls.models import Roll, RollRequest, Webhook
from rolls.models.table import RollRequestQuerySet
from rolls.pages.play import Play
from rolls.pages.request_groups import RequestGroup
from rolls.pages.rows import Gang, Row, gangs_of
from rolls.pages.table import Table
from rolls.rules import rules_of
from rolls.rules.base import Rules, Test

RECENT_CHANGES = 20
CALLS = 3
PLANS = 5
OFF_STAGE_ROWS = 30
_ON_STAGE = Q(npc=False) | Q(on_stage=True)


@cache
def _with_latest_rolls() -> QuerySet[Character]:
    """Characters with the ids of their latest rolls. It is slow to build, so it is kept."""
    own = Roll.objects.filter(character=OuterRef("pk"))
    actions = own.filter(test=Test.STANDARD, against=None)
    return (
        Character.objects.active()
        .select_related("owner")
        .annotate(
            latest_roll=Subquery(own.order_by("-position").values("pk")[:1]),
            latest_test=Subquery(own.holding_the_offer().values("pk")[:1]),
            latest_action=Subquery(actions.order_by("-position").values("pk")[:1]),
        )
    )


@dataclass
class Screen(Table):
    # What is typed on the page so far: the choices for the next roll, and the search off stage.
    choice: Order = field(default_factory=Order)
    search: str = ""
    # The ids of the ticked NPCs, which stay listed whatever the search.
    ticked: frozenset[str] = frozenset()
    # The ids of the requests that the GM is about to answer for a player.
    answering: frozenset[str] = frozenset()
    # The id of the character that the GM has chosen for the panel.
    chosen_id: int | None = None

    @property
    def layout(self) -> str:
        return self.feed.layout(self.feed.member.campaign.rules_revision)

    @cached_property
    def rules(self) -> Rules:
        return rules_of(self.feed.member.campaign.variant)

    @property
    def has_unskilled(self) -> bool:
        return Test.UNSKILLED in self.rules.tests

    def visible(self) -> QuerySet[Character]:
        """The characters that get a row. However many wait off stage, only a few do."""
        others = [*self._listed, self.chosen_id] if self.chosen_id else self._listed
        wanted = _ON_STAGE | Q(pk__in=others) if others else _ON_STAGE
        return _with_latest_rolls().filter(wanted, campaign=self.feed.member.campaign_id)

    # ---- Off stage

    @cached_property
    def _waiting(self) -> CharacterQuerySet:
        return self.feed.member.campaign.characters.filter(retired=False, npc=True, on_stage=False)

    @cached_property
    def off_stage_count(self) -> int:
        return self._waiting.count()

    @cached_property
    def _found(self) -> list[int]:
        """The ids of the NPCs off stage that match the search, A to Z, and copies last."""
        return [
            npc.pk for npc in sorted(self._waiting.cast(self.search), key=lambda npc: npc.is_copy)
        ]

    @cached_property
    def _listed(self) -> list[int]:
        if "off-stage" in self.feed.folded:
            return []
        ticked = [int(pk) for pk in self.ticked if pk.isdecimal() and len(pk) < 19]
        return self._found[:OFF_STAGE_ROWS] + ticked

    @property
    def not_listed(self) -> int:
        return len(set(self._found) - set(self._listed))

    # ---- Rows

    @cached_property
    def _rows(self) -> dict[int, Row]:
        campaign, ids = self.feed.member.campaign, [c.pk for c in self.characters]
        values = _by_character(Trait.objects.filter(character__in=ids))
        pools = _by_character(Pool.objects.in_use().filter(character__in=ids))
        tags = _by_character(Tag.objects.filter(character__in=ids))
        splits = combat.splits_in(campaign) if campaign.game.has_defence else {}
        oldest = {one.character_id: one for one in reversed(self._asked) if not one.roll_id}
        hits = defaultdict(list)
        for hit in self.feed.hits:
            hits[hit.at_id].append(hit)
        rows: dict[int, Row] = {}
        stage: dict[int, Row] = {}
        character: Any
        for character in self.characters:
            character.campaign, pk = campaign, character.pk
            asked = oldest.get(pk)
            is_answered = asked and (not character.owner_id or str(asked.pk) in self.answering)
            rows[pk] = Row(
                character,
                values[pk],
                pools[pk],
                tags[pk],
                latest=self._cards.get(character.latest_roll),
                test=self._cards.get(character.latest_test),
                action=self._cards.get(character.latest_action),
                split=splits.get(pk, []),
                request=asked if is_answered else None,
                choice=self.choice,
                stage=stage,
                hits=hits[pk],
                waiting=asked,
                acted=pk in self.feed.acted,
            )
        stage |= {pk: row for pk, row in rows.items() if row.character.is_named_to_players}
        return rows

    @cached_property
    def _cards(self) -> dict[int | None, Card]:
        """The rolls that the rows and the requests show, by id."""
        characters: list[Any] = self.characters
        tests = {character.latest_test for character in characters}
        ids = {character.latest_roll for character in characters} | tests
        ids |= {character.latest_action for character in characters}
        ids |= {request.roll_id for request in self._asked}
        viewer = self.feed.viewer
        rolls = viewer.rolls_among(ids - {None})
        return {roll.pk: viewer.card(roll, holds_offer=roll.pk in tests) for roll in rolls}

    @cached_property
    def party_rows(self) -> list[Row]:
        return [row for one in self.party if not (row := self._rows[one.pk]).is_unclaimed]

    @cached_property
    def unclaimed_rows(self) -> list[Row]:
        return [row for one in self.party if (row := self._rows[one.pk]).is_unclaimed]

    @cached_property
    def troubled(self) -> list[Row]:
        return [row for row in self.party_rows if row.trouble]

    @property
    def encounters(self) -> Iterable[Encounter]:
        """Those in the running scene that have notes."""
        return self.feed.scene.encounters.exclude(notes="") if self.feed.scene else []

    @cached_property
    def stage_rows(self) -> list[Row]:
        return [self._rows[npc.pk] for npc in self.npcs if npc.on_stage]

    @cached_property
    def gangs(self) -> list[Gang]:
        return gangs_of(self.stage_rows)

    @cached_property
    def off_stage_rows(self) -> list[Row]:
        waiting = sorted(self.npcs, key=lambda npc: (npc.is_copy, in_order(npc.name)))
        return [
            self._rows[npc.pk] for npc in waiting if npc.pk in self._listed and not npc.on_stage
        ]

    @property
    def has_fallen(self) -> bool:
        return any(row.is_down for row in self.stage_rows)

    @property
    def acted_in_words(self) -> str:
        standing = [row for row in self.party_rows + self.stage_rows if not row.is_down]
        acted = sum(row.acted for row in standing)
        if acted == 1:
            return f"1 of {len(standing)} has acted"
        return f"{acted} of {len(standing)} have acted"

    @property
    def pool_names(self) -> list[str]:
        return list(dict.fromkeys(pool.name for row in self.party_rows for pool in row.pools))

    # ---- The panel

    @cached_property
    def chosen(self) -> Row | None:
        """The panel's row. Until the GM chooses, that is the first foe's, or else a player's."""
        first = [gang.rows[0] for gang in self.gangs] + self.party_rows
        return self._rows.get(self.chosen_id or 0) or next(iter(first), None)

    @property
    def chosen_gang(self) -> Gang | None:
        """Those who could all make the panel's roll, if there are several."""
        theirs = (gang for gang in self.gangs if any(row is self.chosen for row in gang.standing))
        return next((gang for gang in theirs if len(gang.standing) > 1), None)

    @cached_property
    def play(self) -> Play | None:
        """The chosen character's roll buttons, from what its row has read already."""
        if not (row := self.chosen):
            return None
        play = Play(self.feed, row.character, self.choice)
        play.rows, play.tags = row.values, row.tags
        play.requests = [row.request] if row.request else []
        play.aimed_at = row.aimed_at.character if row.aimed_at else None
        return play

    # ---- Requests

    @cached_property
    def _requests(self) -> RollRequestQuerySet:
        # An answer stays in its tally after whoever gave it is cleared away.
        counts = Q(character__retired=False) | Q(roll__isnull=False)
        return RollRequest.objects.filter(counts, character__campaign=self.feed.member.campaign_id)

    @cached_property
    def latest_batches(self) -> list[int]:
        batches = self._requests.order_by("-batch").values_list("batch", flat=True)
        return list(batches.distinct()[:CALLS])

    @cached_property
    def _asked(self) -> list[RollRequest]:
        """Every request that still waits for someone, and the latest few if just answered."""
        if not self.latest_batches:
            return []
        waiting = self._requests.waiting().values("batch")
        latest = self._requests.filter(batch__gte=self.latest_batches[-1])
        wanted = Q(batch__in=waiting) | Q(batch__in=latest.just_answered().values("batch"))
        return list(self._requests.filter(wanted, withdrawn=False).select_related("character"))

    @cached_property
    def request_groups(self) -> list[RequestGroup]:
        """The newest first."""
        groups = [list(group) for _, group in groupby(self._asked, lambda request: request.batch)]
        return [
            RequestGroup(group, terms_of(group[0]).in_words(self.rules), self._cards, self._rows)
            for group in reversed(groups)
        ]

    # ---- The rest

    @cached_property
    def _notable(self) -> QuerySet[SheetChange]:
        return SheetChange.objects.filter(character__in=[c.pk for c in self.party], notable=True)

    @property
    def changes(self) -> QuerySet[SheetChange]:
        return self._notable.select_related("character")[:RECENT_CHANGES]

    @property
    def latest_change(self) -> int:
        """The revision of the newest change. Opening their list marks those up to it as seen."""
        return self._new_changes["latest"]

    @property
    def new_changes(self) -> int:
        return self._new_changes["count"]

    @cached_property
    def _new_changes(self) -> dict[str, int]:
        """Those that others have made since this GM last looked."""
        gm = self.feed.member
        new = self._notable.filter(~Q(actor=gm.user_id), revision__gt=gm.changes_seen)
        return new.aggregate(count=Count("pk"), latest=Max("revision", default=0))

    @property
    def plans(self) -> list[EntryCard]:
        """The latest pinned entries that GMs keep to themselves. The Journal has them all."""
        viewer = self.feed.viewer
        own = viewer.entries().filter(pinned=True, private=True, by_gm=True, to=None)
        return viewer.entry_cards(own.exclude(position=None).order_by("-pk")[:PLANS])

    @property
    def discord_warning(self) -> str:
        webhook = Webhook.objects.filter(campaign=self.feed.member.campaign_id).first()
        return webhook.warning if webhook else ""


def _by_character(rows: QuerySet[Any]) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.character_id].append(row)
    return grouped
