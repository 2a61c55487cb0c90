"""Who may see a roll, an entry or a counter. Every page, count and export goes through here."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import Any

from django.db.models import (
    BigIntegerField,
    Case,
    CharField,
    Count,
    Exists,
    ExpressionWrapper,
    F,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Value,
    When,
)
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from characters.models import (
    Campaign,
    Character,
    Fall,
    Guise,
    LedgerEntry,
    Membership,
    Pool,
    Scene,
    User,
    Visibility,
)
from characters.models.pools import PoolQuerySet
from characters.models.sheets import CharacterQuerySet
from characters.sheets.sheet import Counts
from characters.web.access import get_member
from rolls.cards import Card
from rolls.cards.entry import EntryCard, Recipient
from rolls.models import FREE, Entry, GameSession, Roll, RollEvent, RollRequest, Share
from rolls.models.rolls import RollQuerySet
from rolls.models.table import RollRequestQuerySet


class Sight(IntEnum):
    """How much of a roll a viewer may see."""

    NOTHING = 0  # A secret: only that it happened.
    OUTCOME = 1  # An NPC's roll, unless it was made in the open.
    DICE = 2  # A roll against a hidden difficulty.
    ALL = 3


class Harm(StrEnum):
    """What Show harm tells of a character."""

    UNHURT = "unhurt"
    HURT = "hurt"
    DOWN = "down"


_SHOWN_FROM = {
    Sight.NOTHING: "id position created_at session_id system voided scene_id round opens_round",
    Sight.OUTCOME: "label roller_id roller_name by_gm npc defender_name visibility revealed "
    "real_dice imported outcome may_fumble fumble ruling_note void_reason label_key at_name "
    "at_off_stage against_id defence reroll_of_id rerolled",
    Sight.DICE: "test trait_pk trait_name trait_value skill_name skill_value modifier dice faces "
    "result first_outcome karma_earned advancement_earned spent target_hidden trait_key "
    "skill_pk tags tags_off tag_key rule_changes",
    Sight.ALL: "target level chance",
}
NEEDS = {field: sight for sight, fields in _SHOWN_FROM.items() for field in fields.split()}
# These say who rolled, and are hidden from players if that was an NPC off stage.
NAME_FIELDS = ("character_id", "known_id", "character_name", "name_key", "colour", "portrait_id")
# The rolls that players take for their character's as it is now. To them, an NPC under another name
# is another character.
_AS_IT_IS_NOW = Q(character__npc=False) | Q(character__name=F("character_name"))
# These tell of a sheet or its pools, so an NPC's stay hidden even on a roll made in the open.
_SHEET_FIELDS = {
    *("trait_pk", "trait_name", "trait_value", "skill_name", "skill_value", "trait_key"),
    *("skill_pk", "modifier", "tags", "tags_off", "tag_key", "karma_earned", "advancement_earned"),
}
# Whoever may read an entry sees all of these.
_ENTRY_FIELDS = (
    *("id", "position", "created_at", "session_id", "scene_id", "round", "writer_name", "by_gm"),
    *("character_name", "colour", "portrait_id"),
    *("text", "picture_id", "private", "pinned", "edited"),
)
_NO_SECRET = Q(visibility=Visibility.PUBLIC) | Q(revealed=True)


@dataclass(frozen=True)
class Viewer:
    campaign_id: int
    # With no user this is the table as a whole, as in Discord or a player-safe export.
    user_id: int | None = None
    is_gm: bool = False

    @classmethod
    def of(cls, member: Membership) -> "Viewer":
        return cls(member.campaign_id, member.user_id, member.is_gm)

    def rolls(self) -> RollQuerySet:
        """The campaign's rolls, each marked with how much of it this viewer may see."""
        return _marked_rolls(self).all()

    def rolls_among(self, ids: Iterable[Any]) -> RollQuerySet:
        """The same for a few rolls, which are found by their ids however long the log is."""
        return _marked_rolls(self, by_id=True).filter(pk__in=ids)

    def hits(self, scene_id: int) -> RollQuerySet:
        """The hits of the running scene that wait for this viewer, in no order."""
        waiting = Roll.objects.filter(scene=scene_id).waiting_hits()
        hits = self.rolls_among(waiting.values("pk")).filter(self.knows("outcome"))
        return hits if self.is_gm else hits.filter(at__owner=self.user_id or 0)

    def entries(self) -> QuerySet[Entry]:
        """The entries that the viewer may read. For a GM, that includes handouts not yet shown."""
        return _readable_entries(self).filter(removed_at=None)

    def removed_entries(self) -> QuerySet[Entry]:
        """Those that the viewer may bring back."""
        theirs = Q(removed_by_gm=False, writer=self.user_id or 0)
        removed = _readable_entries(self).exclude(removed_at=None)
        return removed.filter(theirs | Q(removed_by_gm=True) if self.is_gm else theirs)

    def entry_card(self, entry: Entry) -> EntryCard:
        """The entry must come from `entries()` or `removed_entries()`."""
        is_mine = entry.writer_id is not None and entry.writer_id == self.user_id
        to = [one for one in entry.to.all() if self.is_gm or not one.npc]
        return EntryCard(
            **{name: getattr(entry, name) for name in _ENTRY_FIELDS},
            character_id=entry.known_id,
            to=[Recipient(self.id_of(one), one.name) for one in to],
            may_edit=is_mine or self.is_gm,
            may_show=is_mine or (self.is_gm and entry.by_gm),
        )

    def entry_cards(self, entries: Iterable[Entry]) -> list[EntryCard]:
        return list(map(self.entry_card, entries))

    def counters(self) -> PoolQuerySet:
        """The counters that the viewer may see, removed ones included."""
        counters = Pool.objects.filter(campaign=self.campaign_id)
        return counters if self.is_gm else counters.filter(secret=False)

    def counter_lines(self) -> QuerySet[LedgerEntry]:
        """Their ledger. What happened to one while it was for the GMs stays with them."""
        lines = LedgerEntry.objects.filter(pool__in=self.counters())
        return lines if self.is_gm else lines.filter(secret=False)

    def requests(self) -> RollRequestQuerySet:
        """The requests that the whole table may know of: public ones, to characters it knows."""
        asked = RollRequest.objects.filter(
            character__campaign=self.campaign_id, visibility=Visibility.PUBLIC, withdrawn=False
        )
        # An answer stays in its tally after whoever gave it has left. Name them from its card.
        known = Q(roll=None, character__in=self._named()) | Q(roll__off_stage=False)
        return asked.filter(known).select_related("character")

    def _named(self) -> CharacterQuerySet:
        return Character.objects.active().named_to_players().filter(campaign=self.campaign_id)

    def in_play(self) -> CharacterQuerySet:
        """The characters that the viewer knows to be in play, and so may aim at."""
        everyone = Character.objects.active().filter(campaign=self.campaign_id)
        return everyone if self.is_gm else self._named()

    def taking_part(self) -> CharacterQuerySet:
        """The party and the stage. A prepared character joins once it is claimed or rolled for."""
        rolled = Roll.objects.filter(character=OuterRef("pk"))
        return self._named().filter(Q(claimable=False) | Exists(rolled))

    def id_of(self, character: Character) -> int:
        """The id that the viewer knows a character by. Its rolls have that as `known_id`."""
        return character.pk if self.is_gm else character.public_id

    def name_of(self, scene: Scene) -> str:
        """What the viewer calls a scene, if anything. Only GMs get its encounter's name."""
        return (self.is_gm and scene.gm_name) or scene.name

    def acted(self, scene: Scene) -> set[int]:
        """The ids of those who have acted in this round. A secret test counts, and no defence.

        Show only those of characters that the viewer knows.
        """
        tests = scene.rolls.filter(self._knows_whose(), round=scene.round, voided=False)
        actions = tests.filter(against=None).exclude(test=FREE)
        latest = dict(actions.order_by("position").values_list("character", "position"))
        ticks = scene.ticks.filter(round=scene.round).values_list("character", "acted", "revision")
        by_hand = {pk: acted for pk, acted, revision in ticks if revision > latest.get(pk, 0)}
        return {pk for pk in latest.keys() | by_hand.keys() if pk and by_hand.get(pk, True)}

    def harm(self, campaign: Campaign) -> dict[int, Harm]:
        """Unhurt, hurt or down, for the party and the stage by id, if the viewer may know."""
        if not (campaign.show_harm or self.is_gm):
            return {}
        states = dict.fromkeys(self._named().values_list("pk", flat=True), Harm.UNHURT)
        own = Pool.objects.filter(character__in=self._named(), harm=True)
        # With no maximum, a pool that counts down is whole at the most that it has held.
        lines = LedgerEntry.objects.filter(pool=OuterRef("pk")).order_by("-balance")
        whole = Coalesce("maximum", Subquery(lines.values("balance")[:1]))
        pool: Any
        for pool in own.annotate(whole=whole):
            is_hurt = pool.balance != (pool.whole if pool.counts == Counts.DOWN else 0)
            standing = Harm.HURT if is_hurt else Harm.UNHURT
            states[pool.character_id] = Harm.DOWN if pool.limit else standing
        return states

    def falls(self) -> QuerySet[Fall]:
        """Who went down in scenes, as far as the viewer could see that."""
        falls = Fall.objects.filter(scene__campaign=self.campaign_id, line__settled=False)
        return falls if self.is_gm else falls.filter(shown=True)

    def controls(self, owner_id: int | None) -> bool:
        return self.is_gm or (owner_id is not None and owner_id == self.user_id)

    def knows(self, field: str) -> Q:
        """The rolls whose field may be filtered on. A match on any other would give it away."""
        if self.is_gm:
            return Q()
        if field in NAME_FIELDS:
            return Q(off_stage=False)
        seen = Q(sight__gte=NEEDS[field].value)
        return seen & Q(npc=False) if field in _SHEET_FIELDS else seen

    def knows_as(self, characters: Iterable[int]) -> Q:
        """The rolls that the viewer knows these characters by, under their present names."""
        return self._knows_whose() & Q(character__in=characters)

    def _knows_whose(self) -> Q:
        return Q() if self.is_gm else self.knows("character_id") & _AS_IT_IS_NOW

    def knows_with(self, roll: Roll) -> Q:
        """The rolls that the viewer knows to be by the same character as this one."""
        same = self.knows("character_id") & Q(character=roll.character_id)
        if self.is_gm:
            return same
        return same & (Q(character__npc=False) | Q(character_name=roll.character_name))

    def knows_aim(self) -> Q:
        """The rolls that the viewer knows to be aimed at someone, whom they name."""
        return self.knows("at_name") & ~Q(at_name="") & Q(at_off_stage=False)

    def _mask(self, row: Mapping[str, Any]) -> dict[str, Any]:
        named = self.is_gm or not row["off_stage"]
        shown = {name: row[name] for name in row if NEEDS.get(name, 9) <= row["sight"]}
        if row["npc"] and not self.is_gm:
            shown = {name: value for name, value in shown.items() if name not in _SHEET_FIELDS}
        return shown | {name: row[name] for name in NAME_FIELDS if named and name in row}

    def card(self, roll: Roll, *, holds_offer: bool = False) -> Card:
        """What this viewer may see of a roll, which must come from `rolls()`."""
        shown = self._mask(vars(roll) | {"character_id": roll.known_id})
        controls = self.controls(roll.owner_id)
        if roll.sight >= Sight.DICE:
            # The offer is for those in control: its lapse would tell of a later secret test.
            shown["offer"] = roll.offer if holds_offer and controls else None
            shown["may_reroll"] = holds_offer and controls and roll.may_reroll
            shown["can_undo"] = holds_offer and controls and roll.spent > 0
            # A shortfall tells how much was in a pool, which only they may know.
            shown["shortfall"] = roll.shortfall if controls else ""
        if self._knows_harm(roll):
            shown |= {"applied": roll.applied, "dismissed": roll.dismissed}
            shown["may_apply"] = not (roll.voided or roll.rerolled or roll.at_retired)
            # The harm would have to be taken back first.
            shown["can_undo"] = shown.get("can_undo", False) and not roll.applied
        return Card.of(shown, secret=roll.sight == Sight.NOTHING)

    def _knows_harm(self, roll: Roll) -> bool:
        return bool(roll.at_id) and roll.sight > Sight.NOTHING and self.controls(roll.at_owner_id)

    def cards(self, rolls: list[Roll]) -> list[Card]:
        return [self.card(roll) for roll in rolls]

    def tally(self, rolls: QuerySet[Roll], *fields: str) -> Iterator[tuple[dict[str, Any], int]]:
        """Count rolls by these fields. A field is missing from a group that may not show it."""
        for row in (
            rolls.values(*fields, "sight", "off_stage", "npc").annotate(count=Count("*")).order_by()
        ):
            yield self._mask(row), row["count"]

    def is_news(self, roll: Roll, cursor: int) -> bool:
        """Whether to send a changed roll. That a secret one changed would hint at a spend."""
        return roll.position > cursor or roll.voided or roll.sight > Sight.NOTHING

    def story(self, roll: Roll) -> list[RollEvent]:
        return [event for event in roll.events.all() if self.may_tell(roll, event)]

    def may_tell(self, roll: Roll, event: RollEvent) -> bool:
        if event.kind in RollEvent.HARM:
            return self._knows_harm(roll)
        return roll.sight >= NEEDS["spent" if event.kind in RollEvent.KARMA else "outcome"]


# Building this query takes twice as long as running it, so it is kept. Its results never are.
@lru_cache(maxsize=512)
def _marked_rolls(viewer: Viewer, *, by_id: bool = False) -> RollQuerySet:
    allowed = _NO_SECRET
    if viewer.user_id:
        mine = Q(roller=viewer.user_id) | Q(character__owner=viewer.user_id)
        allowed |= Q(visibility=Visibility.PRIVATE) & mine
    if_allowed = Case(
        When(npc=True, in_the_open=False, then=Sight.OUTCOME.value),
        When(target_hidden=True, then=Sight.DICE.value),
        default=Sight.ALL.value,
    )
    for_players = Case(When(allowed, then=if_allowed), default=Sight.NOTHING.value)
    defences = Roll.objects.filter(Q() if viewer.is_gm else allowed, against=OuterRef("pk"))
    latest_defence = defences.filter(voided=False).order_by("-position").values("outcome")[:1]
    marks = {
        "sight": Value(Sight.ALL.value) if viewer.is_gm else for_players,
        "owner_id": F("character__owner"),
        "at_owner_id": F("at__owner"),
        "at_retired": F("at__retired"),
        "defence": Case(When(at__isnull=False, then=Subquery(latest_defence))),
    }
    # SQLite would rather read a campaign's whole index than look up a list of ids. A sum has none.
    campaign = ExpressionWrapper(F("campaign") + 0, BigIntegerField()) if by_id else F("campaign")
    rolls = Roll.objects.alias(of=campaign).filter(of=viewer.campaign_id)
    return rolls.annotate(**marks, **_whose(viewer))


@lru_cache(maxsize=512)
def _readable_entries(viewer: Viewer) -> QuerySet[Entry]:
    entries = Entry.objects.filter(campaign=viewer.campaign_id)
    if not viewer.is_gm:
        user = viewer.user_id or 0
        sent = Entry.to.through.objects.filter(entry=OuterRef("pk"), character__owner=user)
        readable = Q(private=False) | Q(writer=user) | Exists(sent)
        entries = entries.filter(readable, position__isnull=False)
    return entries.annotate(**_whose(viewer)).defer("text_key").prefetch_related("to")


def sessions_seen(campaign_id: int) -> QuerySet[GameSession]:
    """The game sessions in which the whole table saw a roll that stands, or an entry."""
    rolls = Roll.objects.filter(_NO_SECRET, session=OuterRef("pk"), voided=False)
    entries = Entry.objects.filter(session=OuterRef("pk"), private=False, removed_at=None)
    return GameSession.objects.filter(Exists(rolls) | Exists(entries), campaign=campaign_id)


def _whose(viewer: Viewer) -> dict[str, Any]:
    """The id and face of a roll's or an entry's character. Both stay with the name on it."""
    guise = Guise.objects.filter(character=OuterRef("character"), name=OuterRef("character_name"))
    known_id: Any
    is_as_now: Any
    is_met: Any
    if viewer.is_gm:
        known_id = F("character")
        is_as_now = is_met = _AS_IT_IS_NOW | ~Exists(guise)
        pictured = guise
    else:
        known_id = Case(
            When(
                _AS_IT_IS_NOW,
                then=Coalesce("character__alias", "character", output_field=BigIntegerField()),
            ),
            default=Subquery(guise.values("number")),
        )
        is_as_now, is_met = _AS_IT_IS_NOW, _AS_IT_IS_NOW & Q(character__portrait_met=True)
        pictured = guise.filter(portrait_met=True)
    return {
        "known_id": known_id,
        "colour": Case(
            When(is_as_now, then="character__colour"),
            default=Subquery(guise.values("colour")),
            output_field=IntegerField(),
        ),
        "portrait_id": Case(
            When(is_met, then="character__portrait"),
            default=Subquery(pictured.values("portrait")),
            output_field=CharField(),
        ),
    }


def may_see_portrait(digest: str, user_id: int | None, link_code: str = "") -> bool:
    """A GM sees any in their campaigns, and everyone else those that the players have met."""
    seats = Membership.objects.filter(user=user_id or 0)
    met = Q(campaign__in=seats.values("campaign"))
    if link_code:
        met |= Q(campaign__display_code=link_code)
    run = Q(campaign__in=seats.filter(is_gm=True).values("campaign"))
    cast = Character.objects.filter(campaign__deleted_at=None)
    left = Q(character__in=cast.filter(run)) | Q(character__in=cast.filter(met), portrait_met=True)
    return (
        cast.filter(run | (met & Q(portrait_met=True)), portrait=digest).exists()
        or Guise.objects.filter(left, portrait=digest).exists()
        or _is_on_a_shared_roll(digest, link_code)
        or _is_on_an_entry(digest, user_id, link_code)
    )


def _is_on_an_entry(digest: str, user_id: int | None, display_code: str) -> bool:
    holders = Campaign.objects.undeleted().filter(entries__picture=digest)
    viewers = list(
        map(Viewer.of, Membership.objects.filter(user=user_id or 0, campaign__in=holders))
    )
    if display_code:
        viewers += [Viewer(one.pk) for one in holders.filter(display_code=display_code)]
    return any(viewer.entries().filter(picture=digest).exists() for viewer in viewers)


def _is_on_a_shared_roll(digest: str, code: str) -> bool:
    shared = Share.objects.filter(
        code=code,
        roll__off_stage=False,
        roll__campaign__allow_sharing=True,
        roll__campaign__deleted_at=None,
    )
    return any(
        Viewer(campaign).rolls().get(pk=roll).portrait_id == digest
        for campaign, roll in shared.values_list("roll__campaign", "roll")
    )


def get_roll(user: User, roll_id: int) -> tuple[Membership, Roll]:
    roll = get_object_or_404(Roll.objects.only("campaign"), pk=roll_id)
    member = get_member(user, roll.campaign_id)
    return member, get_object_or_404(Viewer.of(member).rolls(), pk=roll_id)


def get_entry(user: User, entry_id: int, *, removed: bool = False) -> tuple[Membership, Entry]:
    """With `removed`, one that the user may bring back will do too."""
    entry = get_object_or_404(Entry.objects.only("campaign"), pk=entry_id)
    member = get_member(user, entry.campaign_id)
    viewer = Viewer.of(member)
    found = viewer.removed_entries().filter(pk=entry_id).first() if removed else None
    return member, found or get_object_or_404(viewer.entries(), pk=entry_id)
