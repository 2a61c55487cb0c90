"""Whom a character aims at, and which of its rolls are attacks."""

from collections.abc import Iterable
from dataclasses import replace

from characters.errors import Refused
from characters.models import Character, Membership, Trait
from characters.models.pools import harm_among
from characters.sheets.sheet import attacking
from characters.writes import reread, writing
from rolls.actions import combat
from rolls.actions.orders import Order
from rolls.visibility import Viewer


def aim(member: Membership, character: Character, at: int | None, stat: int | None = None) -> None:
    """Keep a target, or none, for the character's next rolls, and any stat to attack it with."""
    with writing(member) as write:
        reread(write, character)
        target = (
            combat.opponents(character).with_id(at, for_a_gm=member.is_gm).first() if at else None
        )
        if at and not target:
            raise Refused("That target is not on stage.")
        if stat and not character.rows.filter(kind=Trait.Kind.TRAIT, pk=stat).exists():
            raise Refused("That stat is no longer on the sheet.")
        character.last_defender = target.pk if target else None
        character.attack_stat = stat or character.attack_stat
        character.aims_at_fallen = bool(target and _is_down(target))
        character.save(update_fields=["last_defender", "aims_at_fallen", "attack_stat"])


def _is_down(character: Character) -> bool:
    pool = harm_among(character.pools.all())
    return bool(pool and pool.limit)


def kept_target(member: Membership, character: Character) -> Character | None:
    """It lapses while it is down, so undoing a fall brings it back."""
    kept = character.last_defender
    target = combat.opponents(character).filter(pk=kept).first() if kept else None
    if target is None or character.aims_at_fallen:
        return target
    # Losing their target would tell a player what the table keeps hidden.
    may_know = member.campaign.show_harm or member.controls(target)
    return None if may_know and _is_down(target) else target


def find_target(member: Membership, character: Character | None, at: int) -> Character:
    target = Viewer.of(member).in_play().with_id(at, for_a_gm=member.is_gm).first()
    if target is None:
        raise Refused("That target is not on stage.")
    if target == character:
        raise Refused(f"{character} can aim only at someone else.")
    return target


def attack_stats(character: Character, rows: Iterable[Trait]) -> list[Trait]:
    """The stat that it has chosen to attack with or, until it has, those that it may."""
    if not character.campaign.game.has_defence:
        return []
    stats = [row for row in rows if row.kind == Trait.Kind.TRAIT]
    return [stat for stat in stats if stat.pk == character.attack_stat] or attacking(stats)


def attack_stat(character: Character, rows: Iterable[Trait]) -> Trait | None:
    """The stat whose roll attacks the kept target. Among several, the picker asks."""
    stats = attack_stats(character, rows)
    return stats[0] if len(stats) == 1 else None


def attack_on(target: Character, order: Order) -> Order:
    """A difficulty that is typed for one roll takes the place of the target's Defence."""
    is_free = order.difficulty is None and order.defender is None
    return replace(order, defender=target.public_id) if is_free else order
