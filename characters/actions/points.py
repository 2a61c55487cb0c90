"""Changing balances and their ledger. The campaign import is the only other writer of either."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.core.exceptions import PermissionDenied

from characters.actions.replay import replay
from characters.errors import Refused
from characters.history import recording_edit
from characters.models import Character, Fall, LedgerEntry, Membership, Pool
from characters.models.pools import REASON_ROOM
from characters.sheets.harm import own_pools
from characters.sheets.sheet import MOST_POINTS, MOST_POOLS, Counts, PoolRow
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
        self, write: Write, pool: Pool, amount: int, reason: str, *, sets_balance: bool = False
    ) -> None:
        """Change a pool as far as its limits allow. The reason may be empty.

        A change that moves nothing still gets a line, since it counts if an earlier one is undone.
        """
        possible = _within_limits(pool, amount)
        if possible or (amount and not pool.built_in):
            asked = None if possible == amount else amount
            line = post(
                write, pool, possible, Kind.ADJUSTED, reason, asked=asked, sets_balance=sets_balance
            )
            self.lines.append(line)
        if possible:
            _note_any_fall(write, line)
            self._tell(line, is_limited=possible != amount)
        elif amount:
            self.warn(_unmoved(pool, is_limited=True))

    def _tell(self, line: LedgerEntry, is_limited: bool) -> None:
        pool = line.pool
        change = f"{line.amount:+} {pool}."
        if is_limited:
            change = f"{line.amount:+} {pool}, which is all the pool allowed."
        now = f"{pool.balance}/{pool.maximum}" if pool.maximum else pool.balance
        whose = f"{pool.character}: " if pool.character_id else ""
        self.sentences.append(f"{whose}{change} Now {now}.")

    def warn(self, sentence: str) -> None:
        """What did not happen goes first, since a long notice is cut short."""
        self.sentences.insert(0, sentence)

    def undo(self, write: Write, lines: Sequence[LedgerEntry], why: str) -> None:
        """Take these lines back, with one new line for each pool that this moves."""
        for pool in Pool.objects.in_use().filter(pk__in={line.pool_id for line in lines}):
            own = [line for line in lines if line.pool_id == pool.pk]
            reason = why if own[0].unexplained else f"{why}: {own[0].reason}"[:REASON_ROOM]
            if pool.built_in:
                wanted = -sum(line.amount for line in own)
            else:
                replayed = replay(pool, without=[line.pk for line in own])
                wanted = replayed.balance - pool.balance
                _mend_falls(pool, own, replayed.falls)
            if possible := _within_limits(pool, wanted):
                line = post(write, pool, possible, Kind.ADJUSTED, reason, asked=0, settled=True)
                self.lines.append(line)
                self._tell(line, is_limited=possible != wanted)
            else:
                self.warn(_unmoved(pool, is_limited=False))
        undone = LedgerEntry.objects.filter(pk__in=[line.pk for line in lines])
        undone.update(settled=True, asked=0, sets_balance=False)


def _unmoved(pool: Pool, *, is_limited: bool) -> str:
    stays = f"{pool} stays at {pool.balance}."
    if pool.character_id:
        stays = f"{pool.character} stays at {pool.balance} {pool}."
    return f"{stays} That is the limit." if is_limited else stays


def post(
    write: Write, pool: Pool, amount: int, kind: Kind, reason: str, **facts: Any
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
        secret=pool.secret,
        **facts,
        **write.signature,
    )


def _note_any_fall(write: Write, line: LedgerEntry) -> None:
    if not (line.pool.harm and (scene := write.campaign.scene)):
        return
    if line.pool.limit:
        who = Character.objects.get(pools=line.pool)
        shown = write.campaign.show_harm and who.is_named_to_players
        scene.falls.create(line=line, round=scene.round, name=who.name, shown=shown)
    elif line.unexplained:
        # A tap back in the same round corrects a slip.
        scene.falls.filter(round=scene.round, line__pool=line.pool).delete()


def _mend_falls(pool: Pool, undone: list[LedgerEntry], falls: list[int]) -> None:
    """A fall that an undo prevents goes, or passes to a later line that now brings it about."""
    since = min(line.pk for line in undone)
    noted = list(Fall.objects.filter(line__pool=pool, line__gte=since, line__settled=False))
    taken = {fall.line_id for fall in noted}
    untold = [pk for pk in falls if pk > since and pk not in taken]
    for fall in (fall for fall in noted if fall.line_id not in falls):
        if untold:
            fall.line_id = untold.pop(0)
            fall.save(update_fields=["line"])
        else:
            fall.delete()


def find_pool(character: Character, name: str) -> Pool | None:
    return next((pool for pool in character.pools.in_use() if fold(pool.name) == fold(name)), None)


def add_pool(write: Write, character: Character, row: PoolRow, position: int, why: str) -> Pool:
    counts = row.counts or Counts.guess(row.balance, row.maximum)
    pool = character.pools.create(
        name=row.name, maximum=row.maximum, counts=counts, harm=row.harm, position=position
    )
    if row.balance:
        post(write, pool, row.balance, Kind.OPENING, why)
    return pool


def harm_pool_of(write: Write, character: Character) -> Pool:
    """A sheet that has none gets the campaign's now."""
    if pool := character.pools.filter(harm=True).first():
        return pool
    usual = write.campaign.harm_pool
    with recording_edit(write, character, "(For its first harm.)", by_the_rules=True) as sheet:
        own = own_pools(write.campaign.game, sheet)
        if named := usual.among(own):
            character.pools.filter(pk=named.pk or 0).update(harm=True)
        elif len(own) < MOST_POOLS:
            add_pool(write, character, usual.unhurt(), len(own), "Added to the sheet")
        else:
            raise Refused(f"{character} has no room for {usual.name}. Edit which pool takes harm.")
    return character.pools.get(harm=True)


def require_adjustable(write: Write, pool: Pool) -> None:
    if pool.built_in and not write.member.is_gm:
        raise PermissionDenied(f"Only a GM adjusts {pool.name} by hand.")
    if pool.character:
        reread(write, pool.character)
    elif not (write.member.is_gm or pool.is_open_to_players):
        raise PermissionDenied("Only a GM changes that counter.")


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
        catch_up(pool)
        require_adjustable(write, pool)
        report = Report()
        if pool.removed:
            raise Refused(f"{pool.name} has been removed.")
        change = amount - pool.balance if is_balance else amount
        if write.is_repeat(key, pool.pk, amount, is_balance):
            return report
        if write.is_repeat(key, pool.character_id or f"counter {pool.pk}"):
            raise Refused("A different change has already gone through under this key.")
        if not clamp and (problem := change_problem(pool, change)):
            raise Refused(problem)
        report.change(write, pool, change, reason, sets_balance=is_balance)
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
            if not pool_name:
                harm_pool = harm_pool_of(write, character)
                report.change(write, harm_pool, harm_pool.harm_of(amount), reason)
            elif pool := find_pool(character, pool_name):
                report.change(write, pool, amount, reason)
            else:
                report.warn(f"{character} has no {pool_name}.")
        return report
