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
    """Give the viewer, if there may be harm among them: a secret roll's target is secret too."""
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
    """The lines of this session and the earlier ones, among those marked by `with_sessions`.

    A roll's lines belong to its session, however late they come. Any other line belongs to the
    session that was open then or, between two sessions, to the later.
    """
    if session is None:
        return Q(pk=None)
    by_time = Q(session_number=None, created_at__lt=session.closed_at)
    return Q(session_number__isnull=False, session_number__lte=session.number) | by_time


def before(entries: QuerySet[LedgerEntry], session: GameSession) -> QuerySet[LedgerEntry]:
    return with_sessions(entries).filter(up_to(session.previous))


def during(entries: QuerySet[LedgerEntry], session: GameSession) -> QuerySet[LedgerEntry]:
    return with_sessions(entries).filter(up_to(session)).exclude(up_to(session.previous))
