"""The players' characters as they stood during a game session, whatever has changed since."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, Subquery

from characters.history import snapshot_of
from characters.models import Campaign, Character, SheetChange
from characters.sheets.sheet import SheetSnapshot
from rolls.models import GameSession
from rolls.visibility import Viewer


@dataclass(frozen=True)
class PartyMember:
    """A snapshot is None where the history does not record it. The recap then says less."""

    character: Character
    name: str
    # False once it has become an NPC, whose present names are hidden from players.
    is_followed: bool
    at_start: SheetSnapshot | None
    at_last_roll: SheetSnapshot | None
    at_end: SheetSnapshot | None

    @property
    def was_there(self) -> bool:
        return bool(self.at_last_roll and self.at_last_roll.in_party)

    @property
    def throughout(self) -> list[SheetSnapshot]:
        """Its snapshot at the session's last roll and, if it was there by then, at the start."""
        both = (self.at_last_roll, self.at_start) if self.at_last_roll else ()
        return [snapshot for snapshot in both if snapshot and snapshot.in_party]


def party_in(campaign: Campaign, viewer: Viewer, session: GameSession | None) -> list[PartyMember]:
    """Everyone who may have been in the party then. With no session, as they stand now."""
    characters = campaign.characters.unspent().select_related("owner")
    characters = characters.prefetch_related("rows", "tags")
    if session is None:
        now = {one: snapshot_of(one) for one in characters.filter(npc=False)}
        return [PartyMember(one, one.name, True, None, it, it) for one, it in now.items()]

    last_roll = session.last_roll_at or session.closed_at
    changes = SheetChange.objects.filter(character=OuterRef("pk"))

    def ended_after(time: datetime) -> Subquery:
        return Subquery(changes.filter(created_at__gt=time).order_by("id").values("before")[:1])

    rolled = session.rolls.filter(character=OuterRef("pk"), npc=False).order_by("-position")
    marked: Any = characters.annotate(
        at_start=ended_after(session.started_at),
        at_last_roll=ended_after(last_roll),
        at_end=ended_after(session.closed_at),
        rolled_as=Subquery(rolled.values("character_name")[:1]),
        existed=Exists(changes.filter(created_at__lte=last_roll)),
        was_in_party=Exists(changes.filter(before__in_party=True)),
    )
    members = []
    for one in marked.filter(Q(npc=False) | Q(was_in_party=True) | Q(rolled_as__isnull=False)):
        start, last, end = (
            _snapshot(one, it) for it in (one.at_start, one.at_last_roll, one.at_end)
        )
        last = last if one.existed or one.rolled_as else None
        if one.npc and not (one.rolled_as or (last and last.in_party)):
            continue
        followed = viewer.is_gm or not one.npc
        name = one.name if followed else one.rolled_as or (last.name if last else "")
        members.append(PartyMember(one, name, followed, start, last, end))
    return members


def _snapshot(character: Character, ended_later: dict[str, Any] | None) -> SheetSnapshot | None:
    if ended_later is None:
        return snapshot_of(character)
    return SheetSnapshot(**ended_later) if ended_later else None


def left_out(party: list[PartyMember], rolled: set[int], people: set[str]) -> list[str]:
    """The players who were there and rolled nothing, as in "Anselm (Olu)".

    `rolled` holds the ids of the characters with rolls, and `people` the names on any roll.
    """
    active = people | {
        it.player for one in party if one.character.pk in rolled for it in one.throughout
    }
    idle = defaultdict(list)
    for one in party:
        player = one.throughout[0].player if one.was_there else ""
        if player and not active & {it.player for it in one.throughout if it.player}:
            idle[player].append(one.name)
    return [f"{' and '.join(names)} ({player})" for player, names in idle.items()]
