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
from rolls.review.recap.story import Scope

_HAND_OVERS = (SheetChange.Kind.NEW_PLAYER, SheetChange.Kind.NO_PLAYER)


@dataclass(frozen=True)
class PartyMember:
    """A snapshot is None where the history does not record it. The recap then says less."""

    character: Character
    name: str
    # False once it has become an NPC, whose present names are hidden from players.
    is_followed: bool
    at_start: SheetSnapshot | None
    at_last_roll: SheetSnapshot | None
    # The id of whoever played it then, if it is theirs still. Otherwise only their name is known.
    player_id: int | None

    @property
    def was_there(self) -> bool:
        return bool(self.at_last_roll and self.at_last_roll.in_party)

    @property
    def throughout(self) -> list[SheetSnapshot]:
        """Its snapshot at the session's last roll and, if it was there by then, at the start."""
        both = (self.at_last_roll, self.at_start) if self.at_last_roll else ()
        return [snapshot for snapshot in both if snapshot and snapshot.in_party]


def party_in(campaign: Campaign, session: GameSession | None) -> list[PartyMember]:
    """Everyone who may have been in the party then. With no session, as they stand now."""
    characters = campaign.characters.unspent().select_related("owner")
    characters = characters.prefetch_related("rows", "tags")
    if session is None:
        now = {one: snapshot_of(one) for one in characters.filter(npc=False)}
        return [PartyMember(one, one.name, True, None, it, one.owner_id) for one, it in now.items()]

    last_roll = session.last_roll_at or session.closed_at
    changes = SheetChange.objects.filter(character=OuterRef("pk"))

    def ended_after(time: datetime) -> Subquery:
        return Subquery(changes.filter(created_at__gt=time).order_by("id").values("before")[:1])

    rolled = session.rolls.filter(character=OuterRef("pk"), npc=False).order_by("-position")
    marked: Any = characters.annotate(
        at_start=ended_after(session.started_at),
        at_last_roll=ended_after(last_roll),
        changed_hands=Exists(changes.filter(created_at__gt=last_roll, kind__in=_HAND_OVERS)),
        rolled_as=Subquery(rolled.values("character_name")[:1]),
        existed=Exists(changes.filter(created_at__lte=last_roll)),
        was_in_party=Exists(changes.filter(before__in_party=True)),
    )
    members = []
    for one in marked.filter(Q(npc=False) | Q(was_in_party=True) | Q(rolled_as__isnull=False)):
        start, last = _snapshot(one, one.at_start), _snapshot(one, one.at_last_roll)
        last = last if one.existed or one.rolled_as else None
        if one.npc and not (one.rolled_as or (last and last.in_party)):
            continue
        name = (one.rolled_as or (last.name if last else "")) if one.npc else one.name
        player_id = None if one.changed_hands else one.owner_id
        members.append(PartyMember(one, name, not one.npc, start, last, player_id))
    return members


def _snapshot(character: Character, ended_later: dict[str, Any] | None) -> SheetSnapshot | None:
    if ended_later is None:
        return snapshot_of(character)
    return SheetSnapshot(**ended_later) if ended_later else None


def left_out(scope: Scope, party: list[PartyMember]) -> list[str]:
    """The players who were there and made no roll that the viewer knows of, as in "Olu (Anselm)".

    A GM's roll for a character is not its player's. Who made a secret roll is secret too, unless
    it had no sheet, and so bears its roller's name.
    """
    known = scope.rolls()
    if not scope.viewer.is_gm:
        known = known.filter(scope.viewer.knows("roller_id") | Q(character=None, off_stage=False))
    ids, played = set(), set()
    names: set[str] = set()
    names_with_no_account: set[str] = set()
    rows = known.values_list("roller", "roller_name", "roller_known_as", "character", "by_gm")
    for roller, name, later_name, character, by_gm in rows.distinct():
        ids.add(roller)
        names |= {name, later_name} - {""}
        if roller is None:
            names_with_no_account |= {name, later_name} - {""}
        if not by_gm:
            played.add(character)

    def has_rolled(one: PartyMember) -> bool:
        called = {snapshot.player for snapshot in one.throughout}
        if one.player_id:
            return one.player_id in ids or bool(called & names_with_no_account)
        return one.character.pk in played or bool(called & names)

    players = defaultdict(list)
    for one in party:
        if one.was_there and (player := one.throughout[0].player):
            players[one.player_id, player].append(one)
    missed: dict[str, list[str]] = defaultdict(list)
    for (_, player), theirs in players.items():
        if not any(map(has_rolled, theirs)):
            missed[player] += (one.name for one in theirs)
    return [f"{player} ({', '.join(sorted(names))})" for player, names in missed.items()]
