"""Giving a returning guest their old seat, or someone their rolls after an import.

A seat moves to the member who asked. No login is touched, so nobody is signed in as anyone else.
"""

from typing import Any

from django.db.models import Q, QuerySet, Value
from django.db.models.functions import Coalesce, NullIf

from characters.actions.membership import set_owner
from characters.errors import Refused
from characters.models import Campaign, Character, Membership, SheetChange, User, Visibility
from characters.text import searchable
from characters.writes import Write, writing
from rolls.models import FREE, Entry, SeatClaim

_PLAYER = Coalesce(NullIf("roller_known_as", Value("")), "roller_name")


def guest_seats(campaign: Campaign) -> list[Membership]:
    """The seats that can move. An account has its password to come back with."""
    players = campaign.members.filter(is_gm=False).select_related("user")
    return [seat for seat in players if seat.user.is_guest]


def _imported_rolls(campaign: Campaign, for_a_gm: bool) -> QuerySet[Any]:
    rolls = campaign.rolls.filter(imported=True, roller=None).annotate(player=_PLAYER)
    # A GM's rolls, for others or with no sheet, include private ones that their roller may read.
    with_no_sheet = Q(character=None) & ~Q(test=FREE, visibility=Visibility.PUBLIC)
    return rolls if for_a_gm else rolls.exclude(Q(by_gm=True) | Q(npc=True) | with_no_sheet)


def _imported_entries(campaign: Campaign, for_a_gm: bool) -> QuerySet[Entry]:
    entries = campaign.entries.filter(imported=True, writer=None)
    return entries if for_a_gm else entries.filter(by_gm=False)


def imported_names(campaign: Campaign, for_a_gm: bool = False) -> list[str]:
    rolls = _imported_rolls(campaign, for_a_gm).exclude(player="")
    players = (
        campaign.characters.unspent().exclude(played_by="").values_list("played_by", flat=True)
    )
    writers = _imported_entries(campaign, for_a_gm).values_list("writer_name", flat=True)
    names = {*rolls.values_list("player", flat=True).distinct(), *writers.distinct(), *players}
    return sorted(names, key=lambda name: (searchable(name), name))


def claim_seat(member: Membership, name: str, seat: Membership | None) -> None:
    with writing(member) as write:
        if seat and (seat == member or seat not in guest_seats(write.campaign)):
            raise Refused(f"{name}'s seat cannot be moved. Ask your GM.")
        # A new row, so that a GM who was shown the last claim cannot confirm this one by mistake.
        SeatClaim.objects.filter(member=member).delete()
        SeatClaim.objects.create(member=member, name=name, seat=seat)


def withdraw_claim(member: Membership) -> None:
    with writing(member):
        SeatClaim.objects.filter(member=member).delete()


def answer_claim(gm: Membership, claim_id: int, confirmed: bool) -> None:
    with writing(gm, as_gm=True) as write:
        waiting = SeatClaim.objects.filter(member__campaign=write.campaign, refused=False)
        claim = waiting.filter(pk=claim_id).first()
        if claim is None:
            raise Refused("That has been answered already, or taken back.")
        if not confirmed:
            waiting.filter(pk=claim_id).update(refused=True)
            return
        claim.delete()
        # Others who say the same are now asking for this member's seat, which holds it all.
        rivals = waiting.filter(Q(seat=claim.seat) if claim.seat else Q(seat=None, name=claim.name))
        if claim.member in guest_seats(write.campaign):
            rivals.update(seat=claim.member)
        else:
            rivals.update(refused=True)
        # A guest takes the name only now, so that a mistaken claim leaves no second Ann behind.
        if (user := claim.member.user).is_unnamed:
            user.take_name(claim.name)
        if claim.seat and claim.seat not in guest_seats(write.campaign):
            raise Refused(
                f"{claim.seat} has a password or is a GM now, so that seat stays where it is."
            )
        if claim.seat:
            _move_seat(write, claim.seat, claim.member)
        else:
            _return_rolls(write, claim.name, claim.member)
        # Their open pages reload, since old cards may now be theirs to read.
        Membership.objects.filter(pk=claim.member_id).update(seat_revision=write.revision)


def take_over_campaigns(guest: User, account: User) -> None:
    """Give an account the campaigns that no GM can reach, now that it has ended a guest's login.

    A player there is not made their GM, since the browser may only have been lent to them.
    """
    for seat in guest.memberships.stranded():
        with writing(seat, even_deleted=True) as write:
            members = write.campaign.members
            new, is_new = members.get_or_create(user=account, defaults={"is_gm": True})
            if is_new:
                _move_seat(write, seat, new)


def _move_seat(write: Write, old: Membership, new: Membership) -> None:
    for character in write.campaign.characters.filter(owner=old.user_id):
        set_owner(write, character, new.user)
    write.campaign.rolls.filter(roller=old.user_id).update(roller=new.user_id)
    write.campaign.entries.filter(writer=old.user_id).update(writer=new.user_id)
    new.visibility = Visibility.most_secret(old.visibility, new.visibility)
    new.real_dice, new.rolls_seen = old.real_dice, old.rolls_seen
    new.discord_id = new.discord_id or old.discord_id
    new.save(update_fields=["visibility", "real_dice", "rolls_seen", "discord_id"])
    old.delete()


def _return_rolls(write: Write, name: str, member: Membership) -> None:
    """Give back the imported rolls and entries of that name, and the free characters it played."""
    free = write.campaign.characters.filter(owner=None, npc=False, claimable=False)
    played = [one for one in free if name == (one.played_by or _last_roller(one))]
    for character in played:
        set_owner(write, character, member.user)
    theirs = _imported_rolls(write.campaign, member.is_gm).filter(player=name)
    written = _imported_entries(write.campaign, member.is_gm).filter(writer_name=name)
    if not (theirs.update(roller=member.user_id) + written.update(writer=member.user_id) or played):
        raise Refused(f"{name} has no characters or rolls left to give back. Choose No.")


def _last_roller(character: Character) -> str:
    """Before version 3, a file told who played a character only by its rolls."""
    kinds = SheetChange.Kind
    handed_to = character.changes.filter(kind__in=[kinds.NEW_PLAYER, kinds.NO_PLAYER]).first()
    last = character.rolls.filter(by_gm=False).order_by("-position").first()
    is_free = handed_to and handed_to.kind == kinds.NO_PLAYER
    return last.roller_name if last and last.imported and not is_free else ""
