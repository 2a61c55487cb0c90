"""What was recorded, in the order that it happened. Nothing here is inferred."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import accumulate, pairwise
from typing import Generic, TypeVar

from django.db.models import Max, Q, QuerySet

from characters.models import Campaign, Scene
from rolls.cards import Card
from rolls.cards.entry import EntryCard
from rolls.models import Entry, GameSession, Roll
from rolls.review.recap.sentences import Sentence, occasion_of, result_of, sentence
from rolls.rules.base import Outcome
from rolls.visibility import Viewer

# One recap holds the latest events, up to this many and this much of users' Markdown.
MOST_EVENTS = 150
MOST_CHARACTERS = 100_000
_LONG_AGO = datetime.min.replace(tzinfo=UTC)

T = TypeVar("T")


@dataclass(frozen=True)
class Part(Generic[T]):
    """As much of a list as a recap has room for."""

    shown: list[T]
    is_cut: bool


@dataclass
class Event:
    """The start of a session or a scene, an entry, or else some sentences."""

    at: datetime
    # Orders those of one instant. Only rolls and entries keep theirs in a campaign's file.
    position: int = 0
    session: GameSession | None = None
    heading: Sentence | None = None
    entry: EntryCard | None = None
    occasion: Sentence | None = None
    sentences: list[Sentence] = field(default_factory=list)
    ends_a_scene: bool = False
    # Whether the whole table would be told less.
    is_secret: bool = False

    @property
    def html(self) -> list[str]:
        return [one.html for one in self.sentences]

    @property
    def text(self) -> str:
        if self.session:
            return self.session.summary
        return self.entry.text if self.entry else ""


@dataclass(frozen=True)
class Scope:
    """One game session, or with none the whole campaign, as one viewer may see it."""

    campaign: Campaign
    viewer: Viewer
    session: GameSession | None

    @property
    def is_past(self) -> bool:
        return bool(self.session and self.session.is_finished)

    @property
    def start(self) -> datetime:
        """What happens between two sessions belongs to the later."""
        previous = self.session and self.session.previous
        return previous.closed_at if previous else _LONG_AGO

    def before_the_end(self, time: str) -> Q:
        return Q(**{f"{time}__lt": self.session.closed_at}) if self.session else Q()

    def rolls(self) -> QuerySet[Roll]:
        rolls = self.viewer.rolls().filter(voided=False)
        return rolls.filter(session=self.session) if self.session else rolls

    def entries(self) -> QuerySet[Entry]:
        entries = self.viewer.entries().filter(position__isnull=False)
        return entries.filter(session=self.session) if self.session else entries


def story_of(scope: Scope) -> Part[Event]:
    """The latest events, oldest first."""
    events = [*_sessions(scope), *_scenes(scope), *_falls(scope), *_rolls(scope), *_entries(scope)]
    events.sort(key=lambda event: (event.at, event.position), reverse=True)
    lengths = accumulate(len(event.text) for event in events[:MOST_EVENTS])
    kept = sum(length <= MOST_CHARACTERS for length in lengths)
    return Part(_tidied(events[:kept][::-1]), is_cut=kept < len(events))


def _tidied(events: list[Event]) -> list[Event]:
    """Rolls in a row for one thing make one paragraph, and an empty session gets no heading."""
    tidy: list[Event] = []
    for event, following in pairwise([*events, None]):
        if event is None or (event.session and not event.text and _is_a_break(following)):
            continue
        last = tidy[-1] if tidy and event.occasion else None
        if last and (last.occasion, last.is_secret) == (event.occasion, event.is_secret):
            last.sentences += event.sentences
        else:
            tidy.append(event)
    return tidy


def _is_a_break(event: Event | None) -> bool:
    return event is None or event.session is not None


def _sessions(scope: Scope) -> Iterator[Event]:
    if not scope.session:
        latest = list(scope.campaign.sessions.defer("notes")[: MOST_EVENTS + 1])
        starts = [earlier.closed_at for earlier in latest[1:]] + [_LONG_AGO]
        yield from (Event(at, session=one) for one, at in zip(latest, starts, strict=False))


def _scenes(scope: Scope) -> Iterator[Event]:
    scenes = scope.campaign.scenes.filter(scope.before_the_end("started_at"))
    for scene in scenes.exclude(ended_at__lt=scope.start).reverse()[:MOST_EVENTS]:
        name = scope.viewer.name_of(scene) or str(scene)
        words = "{name}, continued" if scene.started_at < scope.start else "{name}"
        heading = sentence(words, name=name)
        yield Event(scene.started_at, heading=heading, is_secret=name != str(scene))
        yield _end_of(scene, scope)


def _end_of(scene: Scene, scope: Scope) -> Event:
    end = scope.session.closed_at if scope.session else datetime.max.replace(tzinfo=UTC)
    rounds = scene.round
    if scene.ended_at and scene.ended_at < end:
        end = scene.ended_at
        words = "The scene ended after {rounds} rounds." if rounds > 1 else "The scene ended."
    elif scope.is_past:
        # A change of round has no time of its own, so this is the last in which anyone rolled.
        rolled = scene.rolls.filter(created_at__lt=end)
        rounds = rolled.aggregate(last=Max("round", default=1))["last"]
        words = "Play stopped with the scene unfinished, in round {rounds}."
    else:
        words = "The scene is still going on, in round {rounds}."
    return Event(end, sentences=[sentence(words, rounds=rounds)], ends_a_scene=True)


def _falls(scope: Scope) -> Iterator[Event]:
    falls = scope.viewer.falls().filter(
        scope.before_the_end("line__created_at"), line__created_at__gte=scope.start
    )
    for fall in falls.select_related("line").order_by("-line")[: MOST_EVENTS + 1]:
        told = sentence("{who} went down in round {round}.", who=fall.name, round=fall.round)
        yield Event(fall.line.created_at, sentences=[told], is_secret=not fall.shown)


def _rolls(scope: Scope) -> Iterator[Event]:
    viewer, table = scope.viewer, Viewer(scope.campaign.pk)
    labelled = viewer.knows("label") & ~Q(label="")
    critical = viewer.knows("outcome") & Q(outcome=Outcome.CRITICAL)
    fumbled = viewer.knows("fumble") & Q(fumble=True)
    bought = viewer.knows("spent") & Q(spent__gt=0)
    standing = scope.rolls().filter(rerolled=False)
    told = standing.filter(labelled | critical | fumbled | bought).order_by("-position")
    cards = viewer.cards(list(told[: MOST_EVENTS + 1]))
    # The table sees only a part of an NPC's public roll.
    npcs = [] if viewer == table else [card.id for card in cards if card.npc]
    in_part = {roll.pk: table.card(roll) for roll in table.rolls_among(npcs)}
    for card in cards:
        event = _roll(card)
        differs = card.id in in_part and _roll(in_part[card.id]) != event
        event.is_secret = card.is_hidden_from_table or differs
        yield event


def _roll(card: Card) -> Event:
    occasion, sentences = occasion_of(card), result_of(card)
    return Event(card.created_at, card.position, occasion=occasion, sentences=sentences)


def _entries(scope: Scope) -> Iterator[Event]:
    latest = scope.entries().order_by("-position")[: MOST_EVENTS + 1]
    for card in scope.viewer.entry_cards(latest):
        yield Event(card.created_at, card.position or 0, entry=card, is_secret=card.private)
