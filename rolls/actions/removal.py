"""Taking characters and campaigns away, which has to know about their rolls."""

from django.db import transaction
from django.db.models import QuerySet

from characters.errors import Refused
from characters.history import recording_edit
from characters.models import Campaign, Character, LedgerEntry, Membership
from characters.web.pacing import give_way
from characters.writes import reread, taking_turns, writing

BATCH = 100


def remove_character(member: Membership, character: Character) -> None:
    """Retire a character, so that it can be brought back."""
    with writing(member) as write:
        reread(write, character)
        with recording_edit(write, character):
            character.retired = True
            character.save(update_fields=["retired"])


def why_not_deleted(member: Membership, character: Character) -> str:
    """What keeps this member from deleting the character for good, if anything does."""
    if not character.retired:
        return "This character is in play. Only a retired character can be deleted for good."
    # With the sheets locked, deleting would let a player build afresh with higher values.
    if member.campaign.sheets_locked and not member.is_gm:
        return "The sheets are locked, so only a GM can delete a character for good."
    # Its history says who has been able to read its secrets, and deleting would wipe that out.
    if not member.is_gm and character.was_given:
        return "This character was not built by its player, so only a GM can delete it for good."
    if character.has_history:
        return "A character that has rolls or ledger lines, or is in an encounter, stays retired."
    if _is_in_a_recap(member.campaign, character):
        return "A character that is named in a session's recap stays retired."
    return ""


def _is_in_a_recap(campaign: Campaign, character: Character) -> bool:
    """A finished session's recap names those who were there and did not roll."""
    played = campaign.sessions.exclude(last_roll_at=None)[:2]
    ends = [one.last_roll_at for one in played if one.is_finished]
    if not ends or not character.changes.filter(created_at__lte=ends[0]).exists():
        return False
    return not character.npc or character.changes.filter(before__in_party=True).exists()


def delete_character(member: Membership, character: Character) -> None:
    with writing(member) as write:
        reread(write, character)
        if reason := why_not_deleted(member, character):
            raise Refused(reason)
        character.delete()


def purge_campaign(campaign: Campaign) -> None:
    """Delete in short transactions, so that other tables on SQLite keep playing."""
    parts: list[QuerySet] = [
        campaign.rolls.all(),
        campaign.entries.all(),
        LedgerEntry.objects.of_campaign(campaign),
        campaign.sessions.all(),
        campaign.characters.all(),
    ]
    for rows in (*parts, Campaign.objects.filter(pk=campaign.pk)):
        while batch := list(rows.order_by().values_list("pk", flat=True)[:BATCH]):
            give_way()
            with taking_turns(), transaction.atomic():
                rows.model.objects.filter(pk__in=batch).delete()
