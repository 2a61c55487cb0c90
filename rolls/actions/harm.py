"""Applying a roll's harm or dismissing it, and undoing any change to a pool."""

from collections import defaultdict
from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db.models import F, Q, QuerySet
from django.shortcuts import get_object_or_404

from characters.actions import points
from characters.actions.points import Report
from characters.errors import BadInput, Refused
from characters.models import Character, LedgerEntry, Membership
from characters.models.pools import REASON_ROOM
from characters.writes import Write, writing
from rolls.actions import events
from rolls.models import Roll, RollEvent
from rolls.models.rolls import applied_in_words
from rolls.visibility import Viewer


def aimed_at(member: Membership, roll: Roll) -> Character:
    """Whom a roll from `Viewer.rolls()` is aimed at, for someone who may apply its harm."""
    card = Viewer.of(member).card(roll)
    if card.may_apply and roll.at:
        roll.at.campaign = member.campaign
        return roll.at
    # Every refusal of a secret roll is the same, since its aim is part of the secret.
    if card.voided and not card.secret:
        raise Refused("This roll was voided.")
    if card.rerolled:
        raise Refused("This test was rolled again. Apply its second try.")
    if roll.at_retired and member.is_gm:
        raise Refused(f"The {roll.at} that this roll was aimed at has left play.")
    if member.is_gm or not (card.secret or card.at_name):
        raise Refused("This roll is aimed at nobody.")
    raise PermissionDenied("Only a GM or its player applies harm to a character that is in play.")


def apply_harm(
    member: Membership,
    roll: Roll,
    amount: int,
    pool_name: str = "",
    key: str = "",
    *,
    seen: str | None = None,
) -> Report:
    """Move a pool of whoever is aimed at toward its bad end. A negative amount heals.

    A page sends what its card showed as applied, so that two people do not apply one hit twice.
    """
    with writing(member) as write:
        roll = get_object_or_404(Viewer.of(member).rolls(), pk=roll.pk)
        character, report = aimed_at(member, roll), Report()
        if write.is_repeat(key, roll.pk, amount, pool_name):
            return report
        if write.is_repeat(key, "apply", roll.pk):
            raise Refused("A different amount has already gone through under this key.")
        if roll.applied and seen not in (None, roll.applied):
            raise Refused(f"Already applied to {character}: {roll.applied}. Nothing was added.")
        pool = points.find_pool(character, pool_name) if pool_name else None
        if pool_name and (not pool or pool.built_in):
            raise BadInput(f"{character} has no pool of its own called {pool_name}.")
        pool = pool or points.harm_pool_of(write, character)
        # Whoever plays the character reads its ledger, so this says only what the table knows.
        table = Viewer(roll.campaign_id)
        card = table.card(table.rolls().get(pk=roll.pk))
        if amount > 0:
            reason = "Harm" if card.secret else f"Harm from {card.by_whom}"
        else:
            reason = "Healing" if card.secret else f"Healing from {card.by_whom}"
        report.change(write, pool, pool.harm_of(amount), reason)
        roll.dismissed = False
        _record(write, roll, RollEvent.Kind.APPLIED, report.lines)
        return report


def dismiss_hit(member: Membership, roll: Roll) -> None:
    """Let a hit pass with no harm. A second time changes nothing."""
    with writing(member) as write:
        roll = get_object_or_404(Viewer.of(member).rolls(), pk=roll.pk)
        character = aimed_at(member, roll)
        if roll.applied:
            raise Refused(f"Already applied to {character}: {roll.applied}. Undo that first.")
        if roll.dismissed:
            return
        if not is_waiting(write, roll):
            raise Refused("That is not a hit that waits.")
        roll.dismissed = True
        events.record(write, roll, RollEvent.Kind.DISMISSED)


def is_waiting(write: Write, roll: Roll) -> bool:
    is_now = roll.scene_id is not None and roll.scene_id == write.campaign.scene_id
    return is_now and Roll.objects.waiting_hits().filter(pk=roll.pk).exists()


def hit_to_defend(write: Write, defender: Character, hit_id: int, *, even_late: bool) -> Roll:
    """A tap on a page stays a defence `even_late`, when the hit has stopped waiting meanwhile."""
    viewer = Viewer.of(write.member)
    hit = viewer.rolls().filter(viewer.knows("outcome"), pk=hit_id, at=defender).first()
    if hit is None or not (even_late or is_waiting(write, hit)):
        raise Refused(f"No such hit waits for {defender}.")
    return hit


def standing_lines(roll: Roll) -> QuerySet[LedgerEntry]:
    """The lines that were applied from a roll and have not been undone, newest first."""
    applied = LedgerEntry.objects.filter(events__roll=roll, events__kind=RollEvent.Kind.APPLIED)
    return applied.filter(settled=False).select_related("pool")


def _record(write: Write, roll: Roll, kind: RollEvent.Kind, lines: list[LedgerEntry]) -> None:
    # A roll may move several pools, whose names could outrun an event's note.
    events.record(write, roll, kind, lines, applied_in_words(lines)[:REASON_ROOM])
    roll.applied = applied_in_words(standing_lines(roll).reverse())
    roll.save(update_fields=["applied"])


def take_back_harm(write: Write, roll: Roll) -> None:
    """For a void: take back what the roll really moved, as far as the pools allow."""
    report = Report()
    report.undo(write, list(standing_lines(roll)), "Voided")
    _record(write, roll, RollEvent.Kind.REVERTED, report.lines)


def undo_applied(member: Membership, roll: Roll, seen: str | None) -> Report:
    """Take back all the harm from a roll, unless that is no longer what its card showed."""
    with writing(member) as write:
        roll = get_object_or_404(Viewer.of(member).rolls(), pk=roll.pk)
        character = aimed_at(member, roll)
        if roll.applied and seen not in (None, roll.applied):
            raise Refused(f"Applied to {character} by now: {roll.applied}. Nothing was undone.")
        return _undo(write, [line.pk for line in standing_lines(roll)])


def undo_changes(member: Membership, line_ids: Sequence[int]) -> Report:
    """Take back these ledger lines with new ones. A second undo changes nothing more."""
    with writing(member) as write:
        return _undo(write, line_ids)


def _undo(write: Write, line_ids: Sequence[int]) -> Report:
    lines = LedgerEntry.objects.of_campaign(write.campaign)
    if not write.member.is_gm:
        in_sight = Q(pool__character=None, pool__secret=False, secret=False)
        lines = lines.filter(in_sight | Q(pool__character__owner=write.member.user_id))
    named = lines.filter(pk__in=line_ids).annotate(roll_id=F("events__roll"))
    by_roll = defaultdict(list)
    for line in named.select_related("pool"):
        points.require_adjustable(write, line.pool)
        if line.can_undo:
            by_roll[line.roll_id].append(line)
    report = Report([] if by_roll else ["There is nothing left to undo."])
    for roll_id, own in by_roll.items():
        done = len(report.lines)
        report.undo(write, own, "Undone")
        if roll_id:
            roll = Roll.objects.get(pk=roll_id)
            _record(write, roll, RollEvent.Kind.REVERTED, report.lines[done:])
    return report
