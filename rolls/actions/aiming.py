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
    """Keep whom the character's next rolls aim at, if anyone, and any stat to attack with."""
    with writing(member) as write:
        reread(write, character)
        other = (
            combat.opponents(character).with_id(at, for_a_gm=member.is_gm).first() if at else None
        )
        if at and not other:
            raise Refused("That character is not on stage.")
        if stat and not character.rows.filter(kind=Trait.Kind.TRAIT, pk=stat).exists():
            raise Refused("That stat is no longer on the sheet.")
        character.last_defender = other.pk if other else None
        character.attack_stat = stat or character.attack_stat
        character.aims_at_fallen = bool(other and _is_down(other))
        character.save(update_fields=["last_defender", "aims_at_fallen", "attack_stat"])


def _is_down(character: Character) -> bool:
    pool = harm_among(character.pools.all())
    return bool(pool and pool.limit)


def kept_aim(member: Membership, character: Character) -> Character | None:
    """Whom it aims at. That lapses while they are down, so undoing a fall brings it back."""
    kept = character.last_defender
    other = combat.opponents(character).filter(pk=kept).first() if kept else None
    if other is None or character.aims_at_fallen:
        return other
    # Losing their aim would tell a player what the table keeps hidden.
    may_know = member.campaign.show_harm or member.controls(other)
    return None if may_know and _is_down(other) else other


def find_in_play(member: Membership, character: Character | None, at: int) -> Character:
    other = Viewer.of(member).in_play().with_id(at, for_a_gm=member.is_gm).first()
    if other is None:
        raise Refused("That character is not on stage.")
    if other == character:
        raise Refused(f"{character} can aim only at someone else.")
    return other


def attack_stats(character: Character, rows: Iterable[Trait]) -> list[Trait]:
    """The stat that it has chosen to attack with or, until it has, those that it may."""
    if not character.campaign.game.has_defence:
        return []
    stats = [row for row in rows if row.kind == Trait.Kind.TRAIT]
    return [stat for stat in stats if stat.pk == character.attack_stat] or attacking(stats)


def attack_stat(character: Character, rows: Iterable[Trait]) -> Trait | None:
    """The stat whose roll attacks whoever is aimed at. Among several, the picker asks."""
    stats = attack_stats(character, rows)
    return stats[0] if len(stats) == 1 else None


def attack_on(other: Character, order: Order) -> Order:
    """A difficulty that is typed for one roll takes the place of their Defence."""
    is_free = order.difficulty is None and order.defender is None
    return replace(order, defender=other.public_id) if is_free else order
