from django.db import models
from django.utils import timezone

from characters.models import Campaign


class Webhook(models.Model):
    """A campaign's Discord channel. The log is its queue, so a roll does no work for it."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="webhook")
    # "id/token". The host is never taken from a user.
    path = models.CharField(max_length=200)
    thread = models.CharField(max_length=25, blank=True)
    sent_up_to = models.PositiveBigIntegerField()
    wants_test = models.BooleanField(default=False)
    # Also the lease by which one process claims a delivery. Null once Discord refuses for good.
    next_try_at = models.DateTimeField(null=True, default=timezone.now)
    delivered_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return f"Discord for {self.campaign}"
