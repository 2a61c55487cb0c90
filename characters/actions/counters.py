"""The campaign's own pools: a purse, a countdown, the lead in a chase. `points` changes them."""

from typing import Any

from characters.actions import points
from characters.errors import BadInput, Refused
from characters.models import Campaign, Membership, Pool
from characters.models.pools import MOST_COUNTERS
from characters.sheets.counters import CounterRow, PlannedCounter
from characters.text import fold
from characters.writes import Write, catch_up, writing


def add_counter(gm: Membership, row: CounterRow) -> Pool:
    with writing(gm, as_gm=True) as write:
        if row.problem:
            raise BadInput(row.problem)
        _require_a_place(write.campaign, row.name)
        counter = write.campaign.counters.create(
            name=row.name,
            maximum=row.maximum,
            secret=row.visibility == "private",
            players_may_change=row.players_may_change,
            revision=write.revision,
        )
        if row.value:
            points.post(write, counter, row.value, points.Kind.OPENING, "At the start")
        return counter


def _named(campaign: Campaign, name: str) -> Pool | None:
    return next((one for one in campaign.counters.in_use() if fold(one.name) == fold(name)), None)


def _require_a_place(campaign: Campaign, name: str, counter: Pool | None = None) -> None:
    if _named(campaign, name) not in (None, counter):
        raise Refused(f"There is a counter called {name} already.")
    if campaign.counters.in_use().exclude(pk=counter.pk if counter else 0).count() >= MOST_COUNTERS:
        raise Refused(f"A campaign holds up to {MOST_COUNTERS} counters. Remove some.")


def edit_counter(gm: Membership, counter: Pool, changes: dict[str, Any]) -> None:
    """Set any of `name`, `maximum`, `secret`, `players_may_change` and `removed`."""
    with writing(gm, as_gm=True) as write:
        catch_up(counter)
        vars(counter).update(changes)
        if not counter.removed:
            _require_a_place(write.campaign, counter.name, counter)
        if counter.maximum is not None and counter.balance > counter.maximum:
            raise BadInput(f"{counter} holds {counter.balance}, which is over {counter.maximum}.")
        counter.revision = write.revision
        counter.save(update_fields=[*changes, "revision"])


def bring_counter(write: Write, planned: PlannedCounter) -> None:
    """For an encounter that starts. One of that name that is there already stays as it stands."""
    if not _named(write.campaign, planned.name):
        counter = add_counter(write.member, CounterRow(**dict(planned)))
        counter.ends_with_scene = True
        counter.save(update_fields=["ends_with_scene"])
