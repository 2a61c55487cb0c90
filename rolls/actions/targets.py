"""Whom a character aims at, and which of its rolls are attacks."""

from collections.abc import Iterable
from dataclasses import replace

from characters.errors import Refused
from characters.models import Character, Membership, Trait
from characters.sheet import attacking
from characters.writes import reread, writing
from rolls.actions import combat
from rolls.actions.orders import Order
from rolls.visibility import Viewer


def aim(member: Membership, character: Character, at: int | None) -> None:
    """Keep a target, or none, for the character's next rolls."""
    with writing(member) as write:
        reread(write, character)
        if at and not combat.opponents(character).filter(pk=at).exists():
            raise Refused("That target is not on stage.")
        character.last_defender = at or None
        character.save(update_fields=["last_defender"])


def attack_with(member: Membership, character: Character, stat_id: int) -> None:
    with writing(member) as write:
        reread(write, character)
        if not character.rows.filter(kind=Trait.Kind.TRAIT, pk=stat_id).exists():
            raise Refused("That stat is no longer on the sheet.")
        character.attack_stat = stat_id
        character.save(update_fields=["attack_stat"])


def kept_target(character: Character) -> Character | None:
    kept = character.last_defender
    return combat.opponents(character).filter(pk=kept).first() if kept else None


def find_target(member: Membership, character: Character | None, at: int) -> Character:
    if character and character.pk == at:
        raise Refused(f"{character} can aim only at someone else.")
    if target := Viewer.of(member).in_play().filter(pk=at).first():
        return target
    raise Refused("That target is not on stage.")


def attack_stats(character: Character, rows: Iterable[Trait]) -> list[Trait]:
    """The stat that it has chosen to attack with or, until it has, those that it may.

    A roll of the first is an attack on its kept target. A system with no Defence has none.
    """
    if not character.campaign.game.has_defence:
        return []
    stats = [row for row in rows if row.kind == Trait.Kind.TRAIT]
    return [stat for stat in stats if stat.pk == character.attack_stat] or attacking(stats)


def attack_on(target: Character, order: Order) -> Order:
    """A difficulty that is typed for one roll takes the place of the target's Defence."""
    is_free = order.difficulty is None and order.defender is None
    return replace(order, defender=target.pk) if is_free else order
