"""Defence, and how a defender splits it between attackers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from characters.actions.editing import StaleEdit
from characters.errors import BadInput, Refused
from characters.history import sheet_of
from characters.models import Campaign, Character, Membership, Trait
from characters.models.sheets import CharacterQuerySet
from characters.sheets.sheet import Row, defending
from characters.writes import catch_up, reread, writing
from rolls.actions.sessions import current_session
from rolls.models import DefenceShare


def opponents(character: Character) -> CharacterQuerySet:
    """Those whom this character can attack: the party and the NPCs on stage."""
    return character.campaign.characters.active().named_to_players().exclude(pk=character.pk)


def defence_among(rows: Iterable[Trait]) -> Trait | None:
    return defending([row for row in rows if row.kind == Trait.Kind.TRAIT])


def defence_of(character: Character) -> Row:
    if not character.campaign.game.has_defence:
        raise Refused(f"{character.campaign.game.name} has no Defence.")
    if defence := sheet_of(character, character.rows.all()).defence:
        return defence
    raise Refused(f"{character} has no Defence. Name a stat Defence, or mark one in the editor.")


def splits_in(campaign: Campaign) -> dict[int, list[DefenceShare]]:
    """The shares that stand, by the id of their defender."""
    shares = DefenceShare.objects.standing().filter(defender__campaign=campaign)
    shares = shares.select_related("attacker")
    session = campaign.sessions.first() if shares else None
    splits = defaultdict(list)
    if session and not session.is_over:
        for share in shares:
            splits[share.defender_id].append(share)
    return splits


def split_of(defender: Character) -> list[DefenceShare]:
    return splits_in(defender.campaign)[defender.pk]


def share_against(split: list[DefenceShare], attacker: Character) -> int | None:
    """What an attacker faces under a split, or None if there is no split."""
    left_out = 0 if split else None
    return next((share.share for share in split if share.attacker_id == attacker.pk), left_out)


def defence_against(defender: Character, attacker: Character) -> int:
    share = share_against(split_of(defender), attacker)
    return defence_of(defender).value if share is None else share


def even_shares(defence: int, attackers: Sequence[Character]) -> dict[Character, int]:
    """Whole shares that use up the Defence. The first attackers get what does not divide."""
    return {
        attacker: defence // len(attackers) + (place < defence % len(attackers))
        for place, attacker in enumerate(attackers)
    }


def split_in_words(split: Iterable[DefenceShare]) -> str:
    return shares_in_words({one.attacker: one.share for one in split})


def shares_in_words(shares: Mapping[Character, int]) -> str:
    """A form sends this back, to show which split it started from."""
    in_order = sorted(shares, key=lambda attacker: attacker.public_id)
    return ", ".join(f"{shares[attacker]} vs {attacker}" for attacker in in_order) or "No split"


def require_split_as_opened(defender: Character, opened: str) -> None:
    if opened and opened != (now := split_in_words(split_of(defender))):
        raise StaleEdit(f"The split changed while you were typing. It is now: {now}.")


def split_defence(
    member: Membership, defender: Character, shares: Mapping[Character, int], opened: str = ""
) -> None:
    """Declare a split or, with no shares, clear it."""
    with writing(member) as write:
        reread(write, defender)
        require_split_as_opened(defender, opened)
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
            defender.shares.create(attacker=attacker, share=share, revision=write.revision)
