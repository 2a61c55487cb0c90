"""Deleting a campaign in two steps, and bringing it back between them."""

from django.http import Http404
from django.utils import timezone

from characters.errors import Refused
from characters.models import Campaign, Membership
from characters.models.campaigns import KEPT_FOR
from characters.writes import taking_turns, writing


def delete_campaign(gm: Membership) -> None:
    """Put a campaign out of everyone's reach, with all that it holds left as it is."""
    with writing(gm, as_gm=True) as write:
        write.campaign.deleted_at = write.now
        write.campaign.save(update_fields=["deleted_at"])


def restore_campaign(gm: Membership) -> bool:
    """Bring a campaign back. True if its GMs' accounts are gone, so that `gm` is now its GM."""
    with writing(gm, as_gm=True, even_deleted=True) as write:
        campaign = write.campaign
        if not campaign.deleted_at:
            return False
        if not Campaign.objects.restorable().filter(pk=campaign.pk).update(deleted_at=None):
            raise Http404
        campaign.deleted_at = None
        if campaign.members.filter(is_gm=True).exists():
            return False
        campaign.members.update_or_create(user=gm.user, defaults={"is_gm": True})
        return True


def require_deleted(campaign: Campaign) -> None:
    if not campaign.deleted_at:
        raise Refused(f"{campaign} is in use. Only a deleted campaign can be deleted for good.")


def delete_for_good(gm: Membership) -> None:
    """End the time in which a deleted campaign can come back. Housekeeping then purges its rows."""
    with writing(gm, as_gm=True, even_deleted=True) as write:
        require_deleted(write.campaign)
        write.campaign.members.all().delete()
        write.campaign.expires_at = write.now
        write.campaign.save(update_fields=["expires_at"])


def expire_long_deleted() -> None:
    """Mark for purging those that nobody brought back in time.

    One statement, which waits for each row's lock, so that one brought back just now is spared.
    """
    now = timezone.now()
    overdue = Campaign.objects.filter(deleted_at__lte=now - KEPT_FOR, expires_at=None)
    with taking_turns():
        overdue.update(expires_at=now)
