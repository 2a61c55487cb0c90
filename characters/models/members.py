from functools import cached_property

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from characters.models.accounts import User
from characters.models.campaigns import Campaign, Visibility
from characters.models.sheets import Character


class MembershipQuerySet(models.QuerySet["Membership"]):
    def undeleted(self) -> "MembershipQuerySet":
        """Without the seats in deleted campaigns, which are kept for when those come back."""
        return self.filter(campaign__deleted_at=None)

    def with_a_way_in(self, without_login: str | None = None) -> "MembershipQuerySet":
        """The seats whose users have a password, a token or a login. This reads every login."""
        logins = Session.objects.filter(expire_date__gt=timezone.now()).exclude(
            pk=without_login or ""
        )
        signed_in = {login.get_decoded().get(SESSION_KEY) for login in logins.iterator()} - {None}
        has_one = (
            ~models.Q(user__password__startswith=UNUSABLE_PASSWORD_PREFIX)
            | models.Q(user__in=signed_in)
            | models.Q(user__tokens__isnull=False)
        )
        return self.filter(has_one, user__is_active=True)

    def stranded(self, without_login: str | None = None) -> "list[Membership]":
        """The GMs' seats in lasting campaigns that no GM could reach, once that login has ended."""
        lasting = self.filter(is_gm=True, campaign__expires_at=None).select_related(
            "campaign", "user"
        )
        if not (seats := list(lasting.order_by("campaign_id"))):
            return []
        gms = Membership.objects.filter(is_gm=True, campaign__in=lasting.values("campaign"))
        reached = set(gms.with_a_way_in(without_login).values_list("campaign", flat=True))
        return [seat for seat in seats if seat.campaign_id not in reached]

    def restorable(self) -> "MembershipQuerySet":
        """The GMs' seats in the deleted campaigns that can still be brought back."""
        return self.filter(is_gm=True, campaign__in=Campaign.objects.restorable())


class Membership(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    is_gm = models.BooleanField("GM", default=False)
    # How this member last chose to roll, so that a reload never makes a secret roll public.
    visibility = models.CharField(max_length=7, choices=Visibility, default=Visibility.PUBLIC)
    real_dice = models.BooleanField(default=False)
    # The campaign's revision when a GM last moved someone's old rolls to this seat.
    seat_revision = models.PositiveBigIntegerField(default=0, editable=False)
    # The campaign's revision when the log was last on this member's screen.
    rolls_seen = models.PositiveBigIntegerField(null=True, editable=False)
    # The campaign's revision when this GM last opened the list of changed values.
    changes_seen = models.PositiveBigIntegerField(default=0, editable=False)
    # The id of the game session whose "Last time…" this member has dismissed.
    last_time_seen = models.BigIntegerField(null=True, editable=False)
    # Whom Discord mentions when a request waits for this member.
    discord_id = models.CharField(max_length=20, blank=True, editable=False)

    objects = MembershipQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def own_character(self) -> Character | None:
        return self.campaign.characters.filter(owner=self.user_id, retired=False).first()

    @property
    def may_add_character(self) -> bool:
        """With locked sheets a player gets one character, or they could upload a better copy."""
        locked = self.campaign.sheets_locked and not self.is_gm
        return not (locked and self.campaign.characters.filter(owner=self.user_id).exists())

    @property
    def needs_a_password(self) -> bool:
        """Whether a lost cookie would leave a lasting campaign with no GM."""
        if not (self.is_gm and self.user.is_guest) or self.campaign.expires_at:
            return False
        return self.gms == 1

    @cached_property
    def gms(self) -> int:
        """How many GMs its campaign has. A list of seats annotates this instead."""
        return self.campaign.members.filter(is_gm=True).count()

    def controls(self, character: Character) -> bool:
        """Whether this member may play the character and see its pools, ledger and notes."""
        return self.is_gm or character.owner_id == self.user_id
