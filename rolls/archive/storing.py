"""What every part of an import shares: short writes, and each record's place in the log."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from django.db import models

from characters.web.pacing import give_way
from characters.writes import taking_turns

BATCH = 100


@dataclass(frozen=True)
class Positions:
    """A file lists rolls and entries apart. In the log they are counted together, from 1."""

    rolls: int
    # For each entry in the log, how many rolls came before it.
    entry_places: list[int]

    @property
    def last(self) -> int:
        return self.rolls + len(self.entry_places)

    def of_roll(self, count: int) -> int:
        """The position of the last of so many rolls."""
        count = min(count, self.rolls)
        return count + bisect_left(self.entry_places, count)

    def of_entry(self, place: int) -> int:
        return self.entry_places[place] + place + 1


def batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    rest = iter(items)
    while batch := list(islice(rest, BATCH)):
        yield batch


def insert(rows: Sequence[models.Model]) -> None:
    for batch in batches(rows):
        give_way()
        with taking_turns():
            type(rows[0])._default_manager.bulk_create(batch)
