"""Changing balances and their ledger. The campaign import is the only other writer of either."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied

from characters.errors import Refused
from characters.models import Character, LedgerEntry, Membership, Pool
from characters.sheet import MOST_POINTS
from characters.writes import Write, catch_up, reread, writing

Kind = LedgerEntry.Kind
MOST_AT_ONCE = 999
BY_HAND = "Adjusted by hand"


def post(write: Write, pool: Pool, amount: int, kind: Kind, reason: str) -> LedgerEntry:
    """Change a pool by one ledger line. The pool must have been read under the same lock."""
    if problem := change_problem(pool, amount):
        raise Refused(problem)
    pool.balance += amount
    pool.revision = write.revision
    pool.save(update_fields=["balance", "revision"])
    return pool.entries.create(
        kind=kind,
        amount=amount,
        balance=pool.balance,
        reason=reason,
        revision=write.revision,
        **write.signature,
    )


def change_problem(pool: Pool, amount: int) -> str | None:
    if pool.balance + amount < 0:
        return f"That needs {-amount} {pool.name}, and there is only {pool.balance}."
    if amount > room_in(pool):
        return f"{pool.name} cannot go over {pool.balance + room_in(pool)}."
    return None


def room_in(pool: Pool) -> int:
    return (MOST_POINTS if pool.maximum is None else pool.maximum) - pool.balance


def _within_limits(pool: Pool, amount: int) -> int:
    return min(max(amount, -pool.balance), room_in(pool))


def built_in(character: Character, name: str) -> Pool:
    return character.pools.get(built_in=True, name=name)


def adjust_pool(
    member: Membership,
    pool: Pool,
    amount: int,
    key: str = "",
    *,
    reason: str = "",
    is_balance: bool = False,
    key_is_single_use: bool = False,
    clamp: bool = False,
) -> str | None:
    """Change a pool by `amount` or, with `is_balance`, to it. Either makes one ledger line.

    Passing a limit is refused. With `clamp` it stops there, and returns the words for that.
    """
    with writing(member) as write:
        if pool.built_in and not member.is_gm:
            raise PermissionDenied(f"Only a GM adjusts {pool.name} by hand.")
        reread(write, pool.character)
        catch_up(pool)
        if pool.removed:
            raise Refused(f"{pool.name} is no longer on the sheet.")
        change = amount - pool.balance if is_balance else amount
        if write.is_repeat(key, pool.pk, amount, is_balance):
            return None
        if key_is_single_use and write.is_repeat(key, pool.character_id):
            raise Refused("A different change has already gone through under this key.")
        possible = _within_limits(pool, change) if clamp else change
        if possible:
            post(write, pool, possible, Kind.ADJUSTED, reason or BY_HAND)
        if possible == change:
            return None
        return f"{pool.character}: {pool.name} stopped at {pool.balance}, the limit."


def award_points(
    gm: Membership,
    characters: Sequence[Character],
    pool_name: str,
    amount: int,
    reason: str,
    key: str = "",
) -> str:
    """Give or take points as far as each pool allows, and say what happened."""
    with writing(gm, as_gm=True) as write:
        if write.is_repeat(key, [c.pk for c in characters], pool_name, amount, reason):
            return "That had already gone through."
        report = []
        for character in characters:
            if not (pool := character.pools.in_use().filter(name=pool_name).first()):
                report.append(f"{character} has no {pool_name}.")
                continue
            possible = _within_limits(pool, amount)
            if not possible:
                report.append(f"{character} stays at {pool.balance} {pool_name}, the limit.")
                continue
            post(write, pool, possible, Kind.ADJUSTED, reason)
            limited = "" if possible == amount else ", which is all the pool allowed"
            report.append(f"{character}: {possible:+} {pool_name}{limited}.")
        return " ".join(report)
