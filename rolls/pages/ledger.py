"""A character's ledger with each line tied to its roll, which `characters` cannot know."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery

from characters.models import Character, LedgerEntry
from rolls.models import GameSession, RollEvent
from rolls.visibility import Viewer


@dataclass(frozen=True)
class LedgerLine:
    entry: LedgerEntry
    roll_id: int | None


def ledger_lines(character: Character) -> QuerySet[LedgerEntry]:
    return LedgerEntry.objects.filter(pool__character=character).select_related("pool")


def linked(entries: list[LedgerEntry], viewer: Viewer | None = None) -> list[LedgerLine]:
    """Give the viewer, if there may be harm among them: a secret roll's aim is secret too."""
    ties = RollEvent.entries.through.objects.filter(ledgerentry__in=entries)
    if viewer and not viewer.is_gm:
        known = viewer.rolls().filter(viewer.knows("at_name"), pk=OuterRef("rollevent__roll"))
        ties = ties.filter(Exists(known))
    rolls = dict(ties.values_list("ledgerentry", "rollevent__roll"))
    return [LedgerLine(entry, rolls.get(entry.pk)) for entry in entries]


def with_sessions(entries: QuerySet[LedgerEntry]) -> QuerySet[Any]:
    """Mark each line with its roll's id and that roll's session number, if it has a roll."""
    tie = RollEvent.entries.through.objects.filter(ledgerentry=OuterRef("pk"))
    return entries.annotate(
        roll_id=Subquery(tie.values("rollevent__roll")[:1]),
        session_number=Subquery(tie.values("rollevent__roll__session__number")[:1]),
    )


def up_to(session: GameSession | None) -> Q:
    """The lines of this session and the earlier ones.

    Each session has one unbroken stretch of a pool's ledger, so it starts and ends on balances that
    the pool really had. Between two sessions a line belongs to the later, unless a roll of the
    earlier moves that pool again before play goes on, as with a void the morning after.
    """
    if session is None:
        return Q(pk=None)
    in_the_break = Q(created_at__lt=session.following.started_at) if session.following else Q()
    later = LedgerEntry.objects.filter(
        in_the_break, pool=OuterRef("pool"), pk__gte=OuterRef("pk"), events__isnull=False
    )
    return Q(created_at__lt=session.closed_at) | (in_the_break & Q(Exists(later)))


def during(entries: QuerySet[LedgerEntry], session: GameSession) -> QuerySet[LedgerEntry]:
    return entries.filter(up_to(session)).exclude(up_to(session.previous))
