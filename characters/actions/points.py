"""Changing balances and their ledger. The campaign import is the only other writer of either."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.exceptions import PermissionDenied

from characters.errors import Refused
from characters.models import Character, LedgerEntry, Membership, Pool
from characters.models.pools import REASON_ROOM, tracked
from characters.sheets.sheet import MOST_POINTS
from characters.text import fold
from characters.writes import Write, catch_up, reread, writing

Kind = LedgerEntry.Kind
MOST_AT_ONCE = 999


@dataclass
class Report:
    """What a move did to some pools: a sentence for each, and the ledger lines to undo it by."""

    sentences: list[str] = field(default_factory=list)
    lines: list[LedgerEntry] = field(default_factory=list)

    def __str__(self) -> str:
        return " ".join(self.sentences)

    def change(
        self, write: Write, pool: Pool, amount: int, reason: str, settled: bool = False
    ) -> None:
        """Change a pool as far as its limits allow. The reason may be empty."""
        who, possible = pool.character, _within_limits(pool, amount)
        if possible:
            self.lines.append(post(write, pool, possible, Kind.ADJUSTED, reason, settled))
            if not settled:
                _note_any_fall(write, self.lines[-1])
            limited = "" if possible == amount else ", which is all the pool allowed"
            now = f"{pool.balance}/{pool.maximum}" if pool.maximum else pool.balance
            self.sentences.append(f"{who}: {possible:+} {pool}{limited}. Now {now}.")
        elif amount:
            self.warn(f"{who} stays at {pool.balance} {pool}, the limit.")

    def warn(self, sentence: str) -> None:
        """What did not happen goes first, since a long notice is cut short."""
        self.sentences.insert(0, sentence)

    def undo(self, write: Write, lines: Sequence[LedgerEntry], why: str) -> None:
        """Take back what these lines moved in all, with one line for each pool."""
        LedgerEntry.objects.filter(pk__in=[line.pk for line in lines]).update(settled=True)
        for pool in Pool.objects.in_use().filter(pk__in={line.pool_id for line in lines}):
            own = [line for line in lines if line.pool_id == pool.pk]
            reason = why if own[0].unexplained else f"{why}: {own[0].reason}"[:REASON_ROOM]
            self.change(write, pool, -sum(line.amount for line in own), reason, settled=True)


def post(
    write: Write, pool: Pool, amount: int, kind: Kind, reason: str, settled: bool = False
) -> LedgerEntry:
    """Change a pool by one ledger line. The pool must have been read under the same lock."""
    if problem := change_problem(pool, amount):
        raise Refused(problem)
    pool.balance += amount
    pool.revision = write.revision
    pool.save(update_fields=["balance", "revision"])
    return pool.entries.create(
        pool_name=pool.name,
        kind=kind,
        amount=amount,
        balance=pool.balance,
        reason=reason or "Adjusted by hand",
        unexplained=not reason,
        revision=write.revision,
        settled=settled,
        **write.signature,
    )


def _note_any_fall(write: Write, line: LedgerEntry) -> None:
    if not (scene := write.campaign.scene):
        return
    if not line.pool.limit:
        # A tap back in the same round corrects a slip.
        if line.unexplained:
            scene.falls.filter(round=scene.round, line__pool=line.pool).delete()
        return
    who = Character.objects.get(pk=line.pool.character_id)
    if line.pool == tracked(who.pools.all()):
        shown = write.campaign.show_harm and who.is_named_to_players
        scene.falls.create(line=line, round=scene.round, name=who.name, shown=shown)


def find_pool(character: Character, name: str) -> Pool | None:
    """The pool of this name or, with no name, the tracked one."""
    pools = character.pools.in_use()
    named = (pool for pool in pools if fold(pool.name) == fold(name))
    return next(named, None) if name else tracked(pools)


def require_adjustable(write: Write, pool: Pool) -> None:
    if pool.built_in and not write.member.is_gm:
        raise PermissionDenied(f"Only a GM adjusts {pool.name} by hand.")
    reread(write, pool.character)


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
    clamp: bool = False,
) -> Report:
    """Change a pool by `amount` or, with `is_balance`, to it. Either makes one ledger line.

    Passing a limit is refused. With `clamp` it stops there.
    """
    with writing(member) as write:
        require_adjustable(write, pool)
        report = Report()
        catch_up(pool)
        if pool.removed:
            raise Refused(f"{pool.name} is no longer on the sheet.")
        change = amount - pool.balance if is_balance else amount
        if write.is_repeat(key, pool.pk, amount, is_balance):
            return report
        if write.is_repeat(key, pool.character_id):
            raise Refused("A different change has already gone through under this key.")
        if not clamp and (problem := change_problem(pool, change)):
            raise Refused(problem)
        report.change(write, pool, change, reason)
        return report


def change_pools(
    gm: Membership,
    characters: Sequence[Character],
    pool_name: str,
    amount: int,
    reason: str = "",
) -> Report:
    """Change each one's pool of this name. With no name, do so much harm to each."""
    with writing(gm, as_gm=True) as write:
        report = Report()
        for character in characters:
            if pool := find_pool(character, pool_name):
                change = amount if pool_name else pool.harm(amount)
                report.change(write, pool, change, reason)
            else:
                report.warn(f"{character} has no {pool_name or 'pool'}.")
        return report
