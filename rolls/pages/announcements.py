"""What others have just done to a roll, a counter or the viewer's own characters, a line each."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.text import Truncator

from characters.models import LedgerEntry, SheetChange
from characters.text import isolated
from rolls.cards import Card
from rolls.models import Roll, RollEvent
from rolls.visibility import Viewer

_MOST = 5
_LENGTH = 160
_Kind = RollEvent.Kind


class Announcement(NamedTuple):
    revision: int
    text: str


def announcements(viewer: Viewer, rolls: list[Roll], cursor: int) -> list[Announcement]:
    """The latest few after `cursor`, oldest first. `rolls` are those that have changed."""
    found = sorted(
        [*_endings(viewer, rolls, cursor), *_counters(viewer, cursor), *_own_sheets(viewer, cursor)]
    )
    return [Announcement(at, Truncator(text).chars(_LENGTH)) for at, text in found[-_MOST:]]


def _endings(viewer: Viewer, rolls: list[Roll], cursor: int) -> Iterator[Announcement]:
    # A roll that is new to the page is announced by its card, ending and all.
    known = {roll.pk: roll for roll in rolls if roll.position <= cursor < roll.revision}
    events = RollEvent.objects.filter(roll__in=known, revision__gt=cursor)
    # A second try tells of itself, and so does its void.
    events = events.exclude(kind__in=(*RollEvent.HARM, _Kind.REROLLED, _Kind.RESTORED))
    for roll_id, event in {event.roll_id: event for event in events}.items():
        roll = known[roll_id]
        card = viewer.card(roll)
        if event.actor_id != viewer.user_id and (card.voided or not card.secret):
            label = f" · {isolated(card.label)}" if card.label else ""
            yield Announcement(
                event.revision, _ending(card, event, viewer.may_tell(roll, event)) + label
            )


def _ending(card: Card, event: RollEvent, may_tell: bool) -> str:
    who = isolated(card.character_name)
    if card.voided:
        return f"A roll by {isolated(card.by_whom)} was voided. {card.void_reason}".strip()
    if not may_tell:
        return f"{who}: now {card.verdict}"
    if event.kind == _Kind.SPENT:
        return f"{who} spent {card.spent} Karma: {card.verdict}"
    if event.kind == _Kind.UNDONE:
        return f"{who} took the Karma back: {card.verdict}"
    if event.kind == _Kind.REVEALED:
        return f"Revealed: {who}: {card.verdict or card.sum_in_words or 'rolled'}"
    return f"{who}: {event.note}"


def _counters(viewer: Viewer, cursor: int) -> Iterator[Announcement]:
    lines = viewer.counter_lines().filter(pool__revision__gt=cursor, revision__gt=cursor)
    others = lines.filter(kind=LedgerEntry.Kind.ADJUSTED).exclude(actor=viewer.user_id)
    for line in others.exclude(amount=0).select_related("pool")[:_MOST]:
        name, by, why = map(isolated, (line.pool, line.actor_name, line.reason))
        now = f"{line.balance} of {line.pool.maximum}" if line.pool.maximum else line.balance
        told = by if line.unexplained else f"{by}: {why}"
        yield Announcement(line.revision, f"{name}: {line.amount:+}, now {now} · {told}")


def _own_sheets(viewer: Viewer, cursor: int) -> Iterator[Announcement]:
    # The table as a whole owns nothing, and having no user must not match having no owner.
    if viewer.user_id is None:
        return
    lines = LedgerEntry.objects.filter(
        pool__character__campaign=viewer.campaign_id,
        pool__character__owner=viewer.user_id,
        pool__revision__gt=cursor,
        revision__gt=cursor,
        kind=LedgerEntry.Kind.ADJUSTED,
    )
    for line in lines.exclude(actor=viewer.user_id).select_related("pool__character")[:_MOST]:
        who, pool, by, why = map(
            isolated, (line.pool.character, line.pool, line.actor_name, line.reason)
        )
        change = f"{who}: {line.amount:+} {pool}, now {line.balance}"
        told = by if line.unexplained else f"{by}: {why}"
        yield Announcement(line.revision, f"{change} · {told}")
    changes = SheetChange.objects.filter(
        character__campaign=viewer.campaign_id, character__owner=viewer.user_id, revision__gt=cursor
    )
    for edit in changes.exclude(actor=viewer.user_id).select_related("character")[:_MOST]:
        who, what, by = map(isolated, (edit.character, edit.summary.rstrip("."), edit.actor_name))
        yield Announcement(edit.revision, f"{who}: {what} · {by}")
