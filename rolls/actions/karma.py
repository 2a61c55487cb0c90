"""Spending Karma on a roll, and taking that back."""

from collections.abc import Iterable

from django.db.models import OuterRef, Subquery

from characters.actions import points
from characters.errors import Refused
from characters.models import Character, Membership
from characters.sheets.systems import KARMA
from characters.web.access import require_control
from characters.writes import Write, catch_up, writing
from rolls.actions import events
from rolls.models import Roll, RollEvent
from rolls.rules.base import REROLL_PRICE


def offer_holders(character_ids: Iterable[int | None]) -> set[int]:
    """The id of each character's latest test."""
    latest = Roll.objects.holding_the_offer().filter(character=OuterRef("pk")).values("pk")[:1]
    characters = Character.objects.filter(pk__in=set(filter(None, character_ids)))
    return set(characters.values_list(Subquery(latest), flat=True)) - {None}


def spend_karma(member: Membership, roll: Roll) -> None:
    with writing(member) as write:
        catch_up(roll)
        require_control(member, roll.character)
        # First, because every later refusal says something about the result.
        if roll.awaits_reveal:
            raise Refused("Karma waits until a blind roll is revealed.")
        if roll.spent:
            raise Refused("Karma has already been spent on this roll.")
        if not (offer := roll.offer) or not (pool := events.pool_of(roll, KARMA)):
            raise Refused("Karma cannot change this roll.")
        _require_latest(roll)
        bought = "Bought a critical" if offer.outcome == "critical" else "Bought a success"
        entry = points.post(
            write, pool, -offer.cost, points.Kind.SPENT, events.reason(roll, bought)
        )
        roll.spent, roll.outcome = offer.cost, offer.outcome
        events.record(
            write, roll, RollEvent.Kind.SPENT, [entry], f"{bought} for {offer.cost} Karma"
        )


def undo_spend(member: Membership, roll: Roll) -> None:
    with writing(member) as write:
        catch_up(roll)
        require_control(member, roll.character)
        if roll.spent:
            _require_latest(roll)
            if roll.applied:
                raise Refused("Harm from this roll has been applied. That must be undone first.")
            note = f"Took back the {roll.spent} Karma"
            entries = events.refund(write, roll, "Spend undone")
            events.record(write, roll, RollEvent.Kind.UNDONE, entries, note)


def pay_for_reroll(write: Write, roll: Roll) -> None:
    """Take back what the roll earned, and then the price."""
    # First, because every later refusal says something about the result.
    if roll.awaits_reveal:
        raise Refused("Karma waits until a blind roll is revealed.")
    if roll.rerolled:
        raise Refused("This test has already been rolled again.")
    if not roll.may_reroll or not (pool := events.pool_of(roll, KARMA)):
        raise Refused("Karma cannot have this roll made again.")
    _require_latest(roll)
    if roll.applied:
        raise Refused("Harm from this roll has been applied. That must be undone first.")
    if roll.karma_earned and pool.balance < roll.karma_earned + REROLL_PRICE:
        raise Refused("Doubles cannot pay for their own second try, and there is no other Karma.")
    why, entries = events.reason(roll, "Rolled again"), []
    for name, amount in events.earnings(roll).items():
        earned = events.pool_of(roll, name)
        if earned is None or earned.balance < amount:
            raise Refused(f"The {name} that this roll earned is spent, so the roll stands.")
        entries.append(points.post(write, earned, -amount, points.Kind.TAKEN_BACK, why))
    catch_up(pool)
    entries.append(points.post(write, pool, -REROLL_PRICE, points.Kind.SPENT, why))
    roll.rerolled = True
    events.record(write, roll, RollEvent.Kind.REROLLED, entries, f"For {REROLL_PRICE} Karma")


def _require_latest(roll: Roll) -> None:
    if roll.voided:
        raise Refused("This roll was voided.")
    if roll.pk not in offer_holders([roll.character_id]):
        raise Refused(f"Too late: {roll.character_name} has made another test since.")
