"""Defence, and how a defender splits it between attackers."""

from collections.abc import Mapping

from django.db.models import QuerySet

from characters.errors import BadInput, Refused
from characters.history import sheet_of
from characters.models import Character, Membership
from characters.sheet import Row
from characters.writes import catch_up, reread, writing
from rolls.actions.sessions import current_session
from rolls.models import DefenceShare


def opponents(character: Character) -> QuerySet[Character]:
    """Those whom this character can attack: the party and the NPCs on stage."""
    return character.campaign.characters.active().named_to_players().exclude(pk=character.pk)


def defence_of(character: Character) -> Row:
    if not character.campaign.game.has_defence:
        raise Refused(f"{character.campaign.game.name} has no Defence.")
    if defence := sheet_of(character, character.rows.all()).defence:
        return defence
    raise Refused(f"{character} has no Defence. Name a stat Defence, or mark one in the editor.")


def split_of(defender: Character) -> list[DefenceShare]:
    current = defender.shares.filter(defence_revision=defender.defence_revision)
    shares = list(current.select_related("attacker"))
    session = defender.campaign.sessions.first() if shares else None
    return shares if session and not session.is_over else []


def defence_against(defender: Character, attacker: Character) -> int:
    if shares := split_of(defender):
        return next((share.share for share in shares if share.attacker_id == attacker.pk), 0)
    return defence_of(defender).value


def split_defence(member: Membership, defender: Character, shares: Mapping[Character, int]) -> None:
    """Declare a split or, with no shares, clear it."""
    with writing(member) as write:
        reread(write, defender)
        defender.shares.all().delete()
        if not shares:
            return
        defence, total = defence_of(defender), sum(shares.values())
        if total > defence.value:
            raise BadInput(f"The shares come to {total}, and {defence.name} is {defence.value}.")
        # Opens the session that the split will end with.
        current_session(write)
        for attacker, share in shares.items():
            catch_up(attacker)
            defender.shares.create(
                attacker=attacker, share=share, defence_revision=defender.defence_revision
            )
