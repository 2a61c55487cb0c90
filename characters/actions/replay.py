"""Where a pool would be had some changes never been made."""

from collections.abc import Collection
from typing import NamedTuple

from characters.models import Pool
from characters.sheets.sheet import MOST_POINTS, Counts


class Replayed(NamedTuple):
    balance: int
    # The ids of the lines that took it to its bad end.
    falls: list[int]


def replay(pool: Pool, without: Collection[int]) -> Replayed:
    """Go through the ledger again but for these lines, each as it was asked for.

    Wounds 0/5 that were hit for 4 and then for 3 stand at 5, and at 3 without the first hit.
    """
    maximum = MOST_POINTS if pool.maximum is None else pool.maximum
    bad_end = 0 if pool.counts == Counts.DOWN else pool.maximum
    balance, falls = 0, []
    lines = pool.entries.exclude(pk__in=without).order_by("id")
    for line in lines.values_list("id", "amount", "asked", "sets_balance", "balance", named=True):
        asked = line.amount if line.asked is None else line.asked
        # The maximum may have changed since. A line that stopped short tells what it was.
        stopped_short = asked > max(line.amount, 0)
        most = line.balance if stopped_short else max(maximum, line.balance)
        after = line.balance if line.sets_balance else min(max(balance + asked, 0), most)
        if after == bad_end != balance:
            falls.append(line.id)
        balance = after
    return Replayed(min(balance, maximum), falls)
