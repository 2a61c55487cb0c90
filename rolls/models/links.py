from django.db import models

from characters import text
from characters.models import Membership
from characters.models.campaigns import new_link_code
from rolls.models.rolls import Roll


class Share(models.Model):
    """The link by which people with no account see a roll. Deleting it revokes that link."""

    roll = models.OneToOneField(Roll, models.CASCADE, related_name="share")
    code = models.CharField(max_length=30, unique=True, default=new_link_code)

    def __str__(self) -> str:
        return f"Link to {self.roll}"


class SeatClaim(models.Model):
    """A member's word that they are someone who played here before, until a GM confirms it."""

    member = models.OneToOneField(Membership, models.CASCADE, related_name="claim")
    name = models.CharField(max_length=text.NAME_LENGTH)
    # The guest's seat. With none, the claim is to the imported rolls that bear the name.
    seat = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")
    # A refused claim stays until its member chooses again, so that they are told.
    refused = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.member} is {self.name}"
