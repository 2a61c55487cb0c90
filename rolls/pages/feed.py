"""What every live page has: the cards that changed after its cursor, and its layout."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from django.contrib.staticfiles.storage import staticfiles_storage
from django.db.models import F, QuerySet
from django.utils import timezone

from characters.models import Character, Membership, Pool, Scene
from characters.prepared import Prepared
from rolls.cards import Card
from rolls.cards.entry import EntryCard
from rolls.models import Entry, GameSession, Roll, RollRequest, SeatClaim
from rolls.models.rolls import SUCCESSES
from rolls.models.table import SESSION_GAP
from rolls.pages.announcements import Announcement, announcements
from rolls.visibility import Harm, Viewer, sessions_seen

# A live page keeps this many cards. The log page has the rest.
LIVE_CARDS = 30

_own = Prepared(
    lambda campaign, user: Character.objects.only("retired").filter(campaign=campaign, owner=user)
)
_party = Prepared(
    lambda campaign: Character.objects.party().only("name", "owner").filter(campaign=campaign)
)
_waiting = Prepared(
    lambda campaign, user: (
        RollRequest.objects.waiting()
        .filter(character__campaign=campaign, character__owner=user, character__retired=False)
        .annotate(character_name=F("character__name"))
    )
)
_played = Prepared(
    lambda campaign: sessions_seen(campaign).defer("notes").filter(last_roll_at__isnull=False)[:2]
)
_rolled_since = Prepared(
    lambda campaign, user, since: Roll.objects.only("id").filter(
        campaign=campaign, roller=user, created_at__gt=since
    )[:1]
)


@lru_cache(maxsize=512)
def _changed_rolls(viewer: Viewer) -> Prepared[Roll]:
    latest = viewer.rolls().order_by("-revision")
    return Prepared(lambda cursor: latest.filter(revision__gt=cursor)[: LIVE_CARDS + 1])


@lru_cache(maxsize=512)
def _hits_and_defences(viewer: Viewer) -> Prepared[Roll]:
    def build(scene: int) -> QuerySet[Roll]:
        hits = viewer.hits(scene).values("pk")
        defences = Roll.objects.filter(against__in=hits, voided=False).values("pk")
        return viewer.rolls_among(hits.union(defences, all=True))

    return Prepared(build)


class Hit(NamedTuple):
    """A hit that waits for the viewer."""

    card: Card
    at_id: int | None
    # Whether it hit the viewer's own character.
    is_mine: bool
    # The latest defence against it that the viewer can see.
    defence: Card | None

    @property
    def is_warded_off(self) -> bool:
        return self.defence is not None and self.defence.outcome in SUCCESSES


def changed_rolls(viewer: Viewer, cursor: int) -> list[Roll]:
    """The rolls made or changed after `cursor`, newest first, up to one more than a page keeps."""
    return sorted(_changed_rolls(viewer).all(cursor), key=lambda roll: -roll.position)


def newest_first(items: Iterable[Card | EntryCard]) -> list[Card | EntryCard]:
    return sorted(items, key=lambda item: item.position or 0, reverse=True)


def layout_of(*parts: object) -> str:
    """The scripts and styles count too, so that an upgrade reloads every open page."""
    assets = getattr(staticfiles_storage, "manifest_hash", "")
    return str(zlib.crc32(ascii((assets, parts)).encode()))


@dataclass
class Feed:
    """The rolls that a live page needs after `cursor` or, with no cursor, the latest ones.

    Load the member's campaign before any other row. Its revision becomes the next cursor, so a
    write that lands in between is sent twice and never skipped.
    """

    member: Membership
    cursor: int | None = None
    # The ids of the page's closed folds. An update leaves out what they hide, until they open.
    folded: frozenset[str] = frozenset()
    size = LIVE_CARDS

    @property
    def revision(self) -> int:
        return self.member.campaign.revision

    @cached_property
    def viewer(self) -> Viewer:
        return Viewer.of(self.member)

    def changed(self, revision: int) -> bool:
        return self.cursor is None or revision > self.cursor

    @cached_property
    def _changed(self) -> tuple[list[Roll], list[Entry]] | None:
        """The rolls and entries after the cursor, or None if the page needs its whole log."""
        if self.cursor is None or self.changed(self.member.campaign.log_revision):
            return None
        rolls, entries = changed_rolls(self.viewer, self.cursor), []
        if not self._were_all_rolls(rolls):
            changed = self._entries.filter(revision__gt=self.cursor)
            entries = list(changed.order_by("-revision")[: self.size + 1])
        return None if len(rolls) + len(entries) > self.size else (rolls, entries)

    @property
    def _entries(self) -> QuerySet[Entry]:
        return self.viewer.entries().exclude(position=None)

    @property
    def _writes(self) -> range:
        """The revisions that this update covers. What has landed since is left to the next."""
        return range((self.cursor or 0) + 1, self.revision + 1)

    def _were_all_rolls(self, rolls: list[Roll]) -> bool:
        """Each write raises the revision by one. If all were rolls, there is no other news."""
        return sum(roll.position in self._writes for roll in rolls) == len(self._writes)

    @property
    def is_whole(self) -> bool:
        """Whether `items` is the whole log, so that a page drops whatever else it has."""
        return self._changed is None

    @cached_property
    def rolls(self) -> list[Roll]:
        if self._changed is None:
            return list(self.viewer.rolls().order_by("-position")[: self.size])
        return [roll for roll in self._changed[0] if self.viewer.is_news(roll, self.cursor or 0)]

    @cached_property
    def items(self) -> list[Card | EntryCard]:
        """The cards of the rolls and the entries, newest first."""
        latest = self._entries.order_by("-position")[: self.size]
        entries = latest if self._changed is None else self._changed[1]
        both: list[Card | EntryCard] = [
            *self.viewer.cards(self.rolls),
            *self.viewer.entry_cards(entries),
        ]
        return newest_first(both)[: self.size]

    @cached_property
    def party(self) -> list[Character]:
        """Those whom an entry can be sent to or written as."""
        return _party.all(self.member.campaign_id)

    @property
    def own_characters(self) -> list[Character]:
        return [one for one in self.party if one.owner_id == self.member.user_id]

    @cached_property
    def counters(self) -> list[Pool]:
        return list(self.viewer.counters().in_use())

    @cached_property
    def waiting_requests(self) -> list[RollRequest]:
        """The requests that wait for the viewer's own characters."""
        return list(_waiting.all(self.member.campaign_id, self.member.user_id))

    @cached_property
    def hits(self) -> list[Hit]:
        """The hits that wait for the viewer, oldest first."""
        viewer, scene_id = self.viewer, self.member.campaign.scene_id
        found = _hits_and_defences(viewer).all(scene_id) if scene_id else []
        rolls = sorted(found, key=lambda roll: roll.position)
        defences = {card.against_id: card for card in viewer.cards(rolls) if card.against_id}
        return [
            Hit(
                viewer.card(roll),
                roll.at_id,
                is_mine=roll.at_owner_id == viewer.user_id,
                defence=defences.get(roll.pk),
            )
            for roll in rolls
            if roll.at_id
        ]

    @property
    def next_own_hits(self) -> list[Hit]:
        """The oldest on each of the viewer's own characters."""
        return list({hit.at_id: hit for hit in reversed(self.hits) if hit.is_mine}.values())

    def hits_on(self, character: Character) -> list[Hit]:
        return [hit for hit in self.hits if hit.at_id == character.pk]

    @cached_property
    def last_time(self) -> GameSession | None:
        """The last finished game session, until the viewer dismisses it or rolls."""
        member = self.member
        # So that a roll's own reply makes no query for this.
        latest = self.rolls[0] if self.cursor is not None and self.rolls else None
        is_ours = latest and (latest.position, latest.roller_id) == (self.revision, member.user_id)
        if latest and is_ours and timezone.now() - latest.created_at < SESSION_GAP:
            return None
        played = _played.all(member.campaign_id)
        for one in played:
            one.campaign = member.campaign
        session = next((one for one in played if one.is_finished), None)
        if session is None or session.pk == member.last_time_seen:
            return None
        has_rolled = _rolled_since.first(member.campaign_id, member.user_id, session.last_roll_at)
        return None if has_rolled else session

    @property
    def scene(self) -> Scene | None:
        return self.member.campaign.scene

    @property
    def scene_name(self) -> str:
        return self.viewer.name_of(self.scene) if self.scene else ""

    @cached_property
    def acted(self) -> set[int]:
        return self.viewer.acted(self.scene) if self.scene else set()

    @cached_property
    def harm(self) -> dict[int, Harm]:
        return self.viewer.harm(self.member.campaign) if self.member.campaign.show_harm else {}

    @property
    def claims(self) -> list[SeatClaim]:
        """Those who wait for this GM to confirm who they are."""
        if not self.member.is_gm:
            return []
        claims = SeatClaim.objects.filter(member__campaign=self.member.campaign_id, refused=False)
        return list(claims.select_related("member__user"))

    @cached_property
    def announcements(self) -> list[str]:
        if self.cursor is None or self._were_all_rolls(self.rolls):
            return []
        found = announcements(self.viewer, self.rolls, self.cursor)
        found.append(Announcement(self.member.campaign.rules_revision, "The rules have changed."))
        return [text for revision, text in found if revision in self._writes]

    def layout(self, *of_the_page: object) -> str:
        """A digest of all that an update cannot patch. When it changes, the page is reloaded.

        A member's own characters are part of it. They decide the tabs, and which of the cards
        already on the page may be seen in full.
        """
        member, campaign = self.member, self.member.campaign
        own = _own.all(campaign.pk, member.user_id)
        characters = [(c.pk, c.retired) for c in own]
        return layout_of(campaign.name, member.is_gm, member.seat_revision, characters, of_the_page)
