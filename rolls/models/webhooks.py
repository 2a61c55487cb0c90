from django.db import models
from django.utils import timezone

from characters.models import Campaign


class Webhook(models.Model):
    """A campaign's Discord channel. The log is its queue, so a roll does no work for it."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    # "id/token". The host is never taken from a user.
    path = models.CharField(max_length=200)
    thread = models.CharField(max_length=25, blank=True)
    # This server's address as the GM reached it, for links where no public address is set.
    origin = models.CharField(max_length=200, blank=True)
    sent_up_to = models.PositiveBigIntegerField()
    wants_test = models.BooleanField(default=False)
    # Also the lease by which one process claims a delivery. Null once Discord refuses for good.
    next_try_at = models.DateTimeField(null=True, default=timezone.now)
    delivered_at = models.DateTimeField(null=True)
    # Why the last try failed, and how many have failed in a row.
    error = models.CharField(max_length=200, blank=True)
    failures = models.PositiveIntegerField(default=0)
    # A batch that Discord rejected goes again line by line, up to this revision.
    singly_up_to = models.PositiveBigIntegerField(default=0)
    # A message that got no answer may have been posted. It reached this revision.
    unanswered_up_to = models.PositiveBigIntegerField(default=0)
    # Lines that were given up. The GMs are warned until one of them dismisses it.
    rejected = models.PositiveIntegerField(default=0)
    unconfirmed = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Discord for {self.campaign}"

    @property
    def warning(self) -> str:
        if self.error:
            return "Delivery to Discord is failing."
        return (
            "Some rolls may be missing from Discord." if self.rejected or self.unconfirmed else ""
        )
