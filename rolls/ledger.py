"""A character's ledger with each line tied to its roll, which `characters` cannot know."""

from dataclasses import dataclass

from django.db.models import QuerySet

from characters.models import Character, LedgerEntry
from rolls.models import GameSession, RollEvent


@dataclass(frozen=True)
class LedgerLine:
    entry: LedgerEntry
    roll_id: int | None


def ledger_lines(character: Character) -> QuerySet[LedgerEntry]:
    return LedgerEntry.objects.filter(pool__character=character).select_related("pool")


def linked(entries: list[LedgerEntry]) -> list[LedgerLine]:
    ties = RollEvent.entries.through.objects.filter(ledgerentry__in=entries)
    rolls = dict(ties.values_list("ledgerentry", "rollevent__roll"))
    return [LedgerLine(entry, rolls.get(entry.pk)) for entry in entries]


def before(entries: QuerySet[LedgerEntry], session: GameSession) -> QuerySet[LedgerEntry]:
    """A session's lines start where the last one's end, so an award before its first roll is in."""
    previous = session.campaign.sessions.filter(number__lt=session.number).first()
    if previous is None:
        return entries.none()
    return entries.filter(created_at__lt=min(previous.ends_at, session.started_at))


def during(entries: QuerySet[LedgerEntry], session: GameSession) -> QuerySet[LedgerEntry]:
    sessions = session.campaign.sessions
    if previous := sessions.filter(number__lt=session.number).first():
        entries = entries.filter(created_at__gte=min(previous.ends_at, session.started_at))
    if following := sessions.filter(number__gt=session.number).last():
        return entries.filter(created_at__lt=min(session.ends_at, following.started_at))
    return entries.filter(created_at__lt=session.ends_at) if session.last_roll_at else entries
