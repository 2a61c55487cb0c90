from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import get_random_string

from characters.errors import BadInput
from characters.fields import LineField
from characters.models.accounts import User
from characters.sheets.harm import HarmPool
from characters.sheets.sheet import MOST_POINTS, Counts
from characters.sheets.systems import DEFAULT_SYSTEM, SYSTEMS, System
from characters.sheets.variants import Variant
from characters.text import NAME_LENGTH

# In play, and with the retired. Thirty copies a week come to under 16,000 in ten years.
MOST_CHARACTERS = 2_000
MOST_EVER = 50_000
# How long a deleted campaign can be brought back.
KEPT_FOR = timedelta(days=30)


def new_invite_code() -> str:
    # No look-alike letters, since someone will read it out across a table.
    return get_random_string(14, "abcdefghjkmnpqrstuvwxyz23456789")


def new_link_code() -> str:
    """The secret of a link that needs no account. It has no sign that Markdown would format."""
    return get_random_string(24)


def system_choices() -> dict[str, str]:
    return {key: system.name for key, system in SYSTEMS.items()}


class Visibility(models.TextChoices):
    """From the least secret to the most."""

    PUBLIC = "public"
    PRIVATE = "private"
    BLIND = "blind"

    @classmethod
    def most_secret(cls, *choices: str) -> str:
        return max(choices, key=cls.values.index)


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def undeleted(self) -> "CampaignQuerySet":
        return self.filter(deleted_at=None)

    def restorable(self) -> "CampaignQuerySet":
        """The deleted ones that can still be brought back."""
        now = timezone.now()
        return self.filter(deleted_at__gt=now - KEPT_FOR).exclude(expires_at__lte=now)


class Campaign(models.Model):
    class HarmCounts(models.TextChoices):
        UP = Counts.UP.value, "Up from 0, like Wounds"
        DOWN = Counts.DOWN.value, "Down from its maximum, like Hit Points"

    name = LineField(max_length=NAME_LENGTH)
    system = models.CharField(max_length=30, choices=system_choices, default=DEFAULT_SYSTEM)
    invite_code = models.CharField(max_length=30, unique=True, default=new_invite_code)
    # The secret in the address of the table's display, and whether that shows the invite.
    display_code = models.CharField(
        max_length=30, null=True, blank=True, unique=True, editable=False
    )
    display_invite = models.BooleanField(default=False, editable=False)
    # Raised by every write, under this row's lock. Unlike an id it follows the order of commits.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # The revision at which the log on every page was outdated, by a new face or a withdrawn entry.
    log_revision = models.PositiveBigIntegerField(default=0, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    # When its rows go. Set on a demo, and on a campaign that is half imported or deleted for good.
    expires_at = models.DateTimeField(null=True, editable=False)
    # While this is set, nobody can reach it. Nothing else changes, so that it can come back whole.
    deleted_at = models.DateTimeField(null=True, editable=False)
    # The scene that is running. Kept here, so that a table with none makes no query for it.
    scene = models.OneToOneField(
        "Scene", models.SET_NULL, null=True, editable=False, related_name="+"
    )

    allow_real_dice = models.BooleanField(
        "Players may enter real dice",
        default=True,
        help_text="Such rolls are always marked in the log.",
    )
    sheets_locked = models.BooleanField(
        "Lock the sheets",
        default=False,
        help_text="Players can then raise a value only with Advancement Points, or by asking a GM.",
    )
    open_rolls = models.BooleanField(
        default=False,
        help_text="Players see the dice, target and level of public rolls by or against an NPC "
        "on stage. Its sheet and pools stay hidden.",
    )
    show_harm = models.BooleanField(
        default=False,
        help_text="Everyone sees whether each of the party and the stage is unhurt, hurt or down. "
        "The numbers stay hidden.",
    )
    manual_sessions = models.BooleanField(
        default=False,
        help_text="A session ends only when a GM starts the next, and not after six hours "
        "without a roll. For play by post.",
    )
    allow_sharing = models.BooleanField(
        "Rolls may be shared",
        default=True,
        help_text="By a link that needs no account. Turning this off shuts every such link.",
    )
    harm_name = LineField(
        "Harm pool",
        max_length=NAME_LENGTH,
        default=HarmPool().name,
        help_text="New sheets start with it, and hits land on it.",
    )
    harm_maximum = models.PositiveIntegerField(
        "Its maximum",
        null=True,
        blank=True,
        default=HarmPool().maximum,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_POINTS)],
    )
    harm_counts = models.CharField(
        "It counts", max_length=4, choices=HarmCounts, default=HarmCounts.UP
    )
    rule_changes = models.JSONField(
        "Rules",
        default=dict,
        blank=True,
        help_text='What differs from the standard, such as {"karma_buys": "reroll"}.',
    )
    # The revision at which they last changed, so that players can be told.
    rules_revision = models.PositiveBigIntegerField(default=0, editable=False)

    objects = CampaignQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.pk])

    def clean(self) -> None:
        try:
            if self.system in SYSTEMS:
                self.rule_changes = Variant.read(self.system, self.rule_changes or {}).changes
        except BadInput as refusal:
            raise ValidationError({"rule_changes": str(refusal)}) from refusal
        # Not `harm_pool`, which raises for a field that has a message of its own by now.
        if problem := HarmPool.model_construct(**self._harm).problem(self.game):
            raise ValidationError(problem)

    @property
    def variant(self) -> Variant:
        return Variant.of(self.system, self.rule_changes)

    @property
    def game(self) -> System:
        return self.variant.game if self.rule_changes else SYSTEMS[self.system]

    @property
    def harm_pool(self) -> HarmPool:
        return HarmPool(**self._harm)

    @property
    def _harm(self) -> dict[str, Any]:
        return {"name": self.harm_name, "maximum": self.harm_maximum, "counts": self.harm_counts}

    @property
    def kept_until(self) -> datetime | None:
        """When it goes for good, if it is deleted or is a demo."""
        ends = (self.expires_at, self.deleted_at and self.deleted_at + KEPT_FOR)
        return min(filter(None, ends), default=None)


class Signed(models.Model):
    """Who did something, and when. The name is copied so that history outlives the account."""

    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    actor_name = models.CharField("by", max_length=NAME_LENGTH)
    created_at = models.DateTimeField("when", default=timezone.now)

    class Meta:
        abstract = True
