"""Taking characters and campaigns away, which has to know about their rolls."""

from django.db import transaction
from django.db.models import QuerySet

from characters.history import recording_edit
from characters.models import Campaign, Character, LedgerEntry, Membership
from characters.web.pacing import give_way
from characters.writes import reread, taking_turns, writing

BATCH = 100


def is_kept(member: Membership, character: Character) -> bool:
    # With the sheets locked, deleting would let a player build afresh with higher values.
    if member.campaign.sheets_locked and not member.is_gm:
        return True
    # Its history says who has been able to read its secrets, and deleting would wipe that out.
    if not member.is_gm and character.was_given:
        return True
    if character.has_history:
        return True
    # A finished session's recap names those who were there and did not roll.
    played = member.campaign.sessions.exclude(last_roll_at=None)[:2]
    ends = [one.last_roll_at for one in played if one.is_finished]
    if not ends or not character.changes.filter(created_at__lte=ends[0]).exists():
        return False
    return not character.npc or character.changes.filter(before__in_party=True).exists()


def remove_character(member: Membership, character: Character) -> bool:
    """Retire a character that has history, and delete one that has none. True if it was deleted."""
    with writing(member) as write:
        reread(write, character)
        if is_kept(member, character):
            with recording_edit(write, character):
                character.retired = True
                character.save(update_fields=["retired"])
            return False
        character.delete()
        return True


def purge_campaign(campaign: Campaign) -> None:
    """Delete in short transactions, so that other tables on SQLite keep playing."""
    lines = LedgerEntry.objects.filter(pool__character__campaign=campaign)
    parts: list[QuerySet] = [
        campaign.rolls.all(),
        lines,
        campaign.sessions.all(),
        campaign.characters.all(),
    ]
    for rows in (*parts, Campaign.objects.filter(pk=campaign.pk)):
        while batch := list(rows.order_by().values_list("pk", flat=True)[:BATCH]):
            give_way()
            with taking_turns(), transaction.atomic():
                rows.model.objects.filter(pk__in=batch).delete()
