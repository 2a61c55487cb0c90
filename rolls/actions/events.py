"""What every move on a roll has in common: its event, and its lines in the ledger."""

from collections import Counter
from collections.abc import Iterable

from characters.actions import points
from characters.models import LedgerEntry, Pool
from characters.sheets.systems import ADVANCEMENT, KARMA
from characters.writes import Write
from rolls.models import Roll, RollEvent
from rolls.rules.base import REROLL_PRICE


def record(
    write: Write,
    roll: Roll,
    kind: RollEvent.Kind,
    entries: Iterable[LedgerEntry] = (),
    note: str = "",
) -> None:
    event = RollEvent.objects.create(
        roll=roll, kind=kind, revision=write.revision, note=note, **write.signature
    )
    if entries := list(entries):
        event.entries.add(*entries)
    if kind != RollEvent.Kind.ROLLED:
        roll.revision = write.revision
        roll.index_for_search()
        roll.save()
    # A hit's card shows how its defence stands.
    if roll.against_id:
        Roll.objects.filter(pk=roll.against_id).update(revision=write.revision)


def pool_of(roll: Roll, name: str) -> Pool | None:
    """A roll with no sheet has nowhere to put points."""
    pools = Pool.objects.filter(character=roll.character_id, built_in=True, name=name)
    return pools.first() if roll.character_id else None


def earnings(roll: Roll) -> dict[str, int]:
    earned = {KARMA: roll.karma_earned, ADVANCEMENT: roll.advancement_earned}
    return {name: amount for name, amount in earned.items() if amount}


def pay_earnings(write: Write, roll: Roll) -> list[LedgerEntry]:
    why = "Trouble" if roll.target is None else "Doubles"
    return [
        entry
        for name, amount in earnings(roll).items()
        for entry in _pay(write, roll, name, amount, points.Kind.EARNED, why)
    ]


def refund(write: Write, roll: Roll, why: str) -> list[LedgerEntry]:
    spent, roll.spent, roll.outcome = roll.spent, 0, roll.first_outcome
    entries = _pay(write, roll, KARMA, spent, points.Kind.REFUNDED, why) if spent else []
    for entry in entries:
        _settle_debts(write, entry.pool, entry.amount)
    return entries


def restore(write: Write, first: Roll) -> None:
    """With its second try void, a roll stands again, with its earnings and the price refunded."""
    why = "Second try voided"
    entries = _pay(write, first, KARMA, REROLL_PRICE, points.Kind.REFUNDED, why)
    entries += pay_earnings(write, first)
    karma = [entry for entry in entries if entry.pool.name == KARMA]
    if karma:
        _settle_debts(write, karma[-1].pool, sum(entry.amount for entry in karma))
    first.rerolled = False
    record(write, first, RollEvent.Kind.RESTORED, entries, "Its second try was voided")


def take_back_earnings(write: Write, roll: Roll) -> list[LedgerEntry]:
    """Take back what a voided roll earned, as far as the pools allow, and note the rest."""
    pools = {name: pool for name in earnings(roll) if (pool := pool_of(roll, name))}
    if roll.awaits_reveal or not pools:
        return []
    entries = [
        points.post(write, pool, -taken, points.Kind.TAKEN_BACK, reason(roll, "Voided"))
        for name, pool in pools.items()
        if (taken := min(earnings(roll)[name], pool.balance))
    ]
    _note_shortfall(roll, entries)
    return entries


def _settle_debts(write: Write, pool: Pool, refunded: int) -> None:
    """Pay what earlier voids could not take back, so that their order changes no balance."""
    debts = Roll.objects.filter(character=pool.character_id, karma_owed__gt=0)
    for debt in debts.order_by("position"):
        if not (paid := min(debt.karma_owed, refunded)):
            return
        refunded -= paid
        why = reason(debt, "Settled a void")
        void = debt.events.get(kind=RollEvent.Kind.VOIDED)
        void.entries.add(points.post(write, pool, -paid, points.Kind.TAKEN_BACK, why))
        _note_shortfall(debt, list(void.entries.filter(kind=points.Kind.TAKEN_BACK)))
        debt.revision = write.revision
        debt.save(update_fields=["shortfall", "karma_owed", "revision"])


def _note_shortfall(roll: Roll, taken_back: list[LedgerEntry]) -> None:
    taken: Counter[str] = Counter()
    for entry in taken_back:
        taken[entry.pool.name] -= entry.amount
    missing = " and ".join(
        f"{taken[name]} of {earned} {name}"
        for name, earned in earnings(roll).items()
        if taken[name] < earned
    )
    roll.shortfall = missing and f"Took back {missing}; the rest was already spent."
    roll.karma_owed = roll.karma_earned - taken[KARMA]


def _pay(
    write: Write, roll: Roll, name: str, amount: int, kind: points.Kind, why: str
) -> list[LedgerEntry]:
    pool = pool_of(roll, name)
    # A full pool must not cost anyone a roll.
    if pool and (amount := min(amount, points.room_in(pool))):
        return [points.post(write, pool, amount, kind, reason(roll, why))]
    return []


def reason(roll: Roll, why: str) -> str:
    return f"{why}: {roll.label or roll.trait_name or 'Unskilled'}"
