"""What the ledger says of one game session, or of the whole campaign."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import accumulate
from typing import Any

from django.db.models import Max, Min, Q, QuerySet, Sum

from characters.models import Character, LedgerEntry, Pool
from characters.sheets.systems import KARMA
from rolls.charts import StepChart, step_chart
from rolls.models import GameSession
from rolls.pages import ledger
from rolls.pages.ledger import LedgerLine

Kind = LedgerEntry.Kind
_TAKEN_OR_GIVEN_BACK = (Kind.TAKEN_BACK, Kind.REFUNDED)


@dataclass(frozen=True)
class KarmaAccount:
    pool: Pool
    start: int
    earned: int
    awarded: int
    spent: int
    chart: StepChart | None
    first_at: datetime | None
    last_at: datetime | None
    # Lines for a roll that came after that roll's session. The figures include them.
    late: list[LedgerLine] = field(default_factory=list)

    @property
    def left(self) -> int:
        return self.start + self.earned + self.awarded - self.spent


@dataclass
class Ledgers:
    """Give it only characters whose pools the viewer may see."""

    characters: list[Character]
    session: GameSession | None

    @cached_property
    def _pools(self) -> dict[int, Pool]:
        pools = Pool.objects.filter(character__in=self.characters).select_related("character")
        return {
            pool.pk: pool
            for pool in pools.order_by("character", "removed", "-built_in", "position", "id")
        }

    @cached_property
    def _all_lines(self) -> QuerySet[LedgerEntry]:
        return LedgerEntry.objects.filter(pool__in=self._pools)

    @cached_property
    def _lines(self) -> QuerySet[LedgerEntry]:
        return ledger.during(self._all_lines, self.session) if self.session else self._all_lines

    @cached_property
    def _closing(self) -> dict[int, int]:
        """Each pool's balance at the end."""
        if not self.session:
            return {pk: pool.balance for pk, pool in self._pools.items()}
        lines = self._all_lines.filter(ledger.up_to(self.session))
        return dict(lines.values_list("pool").annotate(Sum("amount")).order_by())

    def changes(self, most: int) -> list[LedgerEntry]:
        """The latest awards, wounds and advances, oldest first."""
        built_in = [pk for pk, pool in self._pools.items() if pool.built_in and pool.name != KARMA]
        listed = Q(kind=Kind.ADJUSTED) | Q(kind=Kind.SPENT, pool__in=built_in)
        # A tap with no reason tells no story.
        entries = list(self._lines.filter(listed, unexplained=False)[:most])[::-1]
        for entry in entries:
            entry.pool = self._pools[entry.pool_id]
        return entries

    def karma(self, present: set[int]) -> list[KarmaAccount]:
        """An account for each character that was present, or whose Karma changed all the same."""
        pools = [pool for pool in self._pools.values() if pool.built_in and pool.name == KARMA]
        entries = self._lines.filter(pool__in=pools)
        lines, late, corrections = defaultdict(list), defaultdict(list), set()
        if self.session:
            is_earlier = Q(session_number__lt=self.session.number)
            after = Q(roll_id__isnull=False, created_at__gt=self.session.closed_at)
            for entry in ledger.with_sessions(entries).filter(is_earlier | after).order_by("id"):
                late[entry.pool_id].append(LedgerLine(entry, entry.roll_id))
                if (
                    entry.session_number < self.session.number
                    and entry.kind in _TAKEN_OR_GIVEN_BACK
                ):
                    corrections.add(entry.pk)
        for pk, pool_id, kind, amount in entries.order_by("id").values_list(
            "pk", "pool", "kind", "amount"
        ):
            # What an earlier session earned or spent cannot be taken off this one's figures.
            lines[pool_id].append((Kind.ADJUSTED if pk in corrections else kind, amount))
        spans = entries.values_list("pool").annotate(Min("created_at"), Max("created_at"))
        times = {pool_id: span for pool_id, *span in spans.order_by()}
        accounts = [
            self._account(pool, lines[pool.pk], times.get(pool.pk, [None, None]), late[pool.pk])
            for pool in pools
        ]
        return [one for one in accounts if one.chart or one.pool.character_id in present]

    def _account(
        self, pool: Pool, lines: list[Any], span: list[Any], late: list[LedgerLine]
    ) -> KarmaAccount:
        sums: Counter[str] = Counter()
        for kind, amount in lines:
            sums[kind] += amount
        moves = [amount for kind, amount in lines if kind != Kind.OPENING]
        start = self._closing.get(pool.pk, 0) - sum(moves)
        balances = list(accumulate(moves, initial=start))
        return KarmaAccount(
            pool,
            start,
            earned=sums[Kind.EARNED] + sums[Kind.TAKEN_BACK],
            awarded=sums[Kind.ADJUSTED],
            spent=-sums[Kind.SPENT] - sums[Kind.REFUNDED],
            chart=step_chart(balances) if moves else None,
            first_at=span[0],
            last_at=span[1],
            late=late,
        )
