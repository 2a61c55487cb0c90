"""Which pool of a sheet takes harm, and the one that a campaign's sheets start with."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from characters.sheets import schema
from characters.sheets.sheet import MOST_POINTS, MOST_POOLS, Counts, PoolRow, Sheet, points_name
from characters.sheets.systems import System
from characters.text import fold

USUAL_NAMES = ("wounds", "hit points", "hp", "health")


class HarmPool(schema.Record):
    """The harm pool that a campaign's sheets start with."""

    name: schema.Name = "Wounds"
    maximum: Annotated[int, Field(ge=1, le=MOST_POINTS), schema.AS_WHOLE] | None = 5
    counts: Annotated[Counts, schema.ANY_CASE] = Counts.UP

    def problem(self, system: System) -> str:
        if name := points_name(system, self.name):
            return f"{name} cannot take harm."
        if self.counts == Counts.DOWN and self.maximum is None:
            return "A harm pool that counts down needs a maximum to start from."
        return ""

    def unhurt(self) -> PoolRow:
        start = self.maximum if self.counts == Counts.DOWN else 0
        return PoolRow(**dict(self), balance=start or 0, harm=True)

    def among(self, pools: Sequence[PoolRow]) -> PoolRow | None:
        """The pool that is marked, or else has this one's name, or else a usual one."""
        marked = [pool for pool in pools if pool.harm]
        named = [pool for pool in pools if fold(pool.name) == fold(self.name)]
        usual = [pool for pool in pools if fold(pool.name) in USUAL_NAMES]
        return next(iter(marked + named + usual), None)

    def mark_or_add(self, system: System, sheet: Sheet) -> Sheet:
        """For a new sheet from one of our pages, where its maker sees the result."""
        own = own_pools(system, sheet)
        if self.among(own) or len(own) >= MOST_POOLS:
            return self.mark(system, sheet)
        return sheet.model_copy(update={"pools": [*sheet.pools, self.unhurt()]})

    def mark(self, system: System, sheet: Sheet) -> Sheet:
        """For any new sheet. If no name tells, its first pool takes harm."""
        own = own_pools(system, sheet)
        chosen = self.among(own) or next(iter(own), None)
        pools = [
            pool.model_copy(update={"harm": True}) if pool is chosen else pool
            for pool in sheet.pools
        ]
        return sheet.model_copy(update={"pools": pools})


def own_pools(system: System, sheet: Sheet) -> list[PoolRow]:
    """All but Karma and Advancement."""
    return [pool for pool in sheet.pools if not points_name(system, pool.name)]


def needs_its_mark(system: System, sheet: Sheet, pool: PoolRow) -> bool:
    """Whether a text has to say that this pool takes harm, for any reader to know."""
    is_plain = len(own_pools(system, sheet)) == 1 and fold(pool.name) in USUAL_NAMES
    return pool.harm and not is_plain
