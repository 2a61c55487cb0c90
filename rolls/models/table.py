from datetime import datetime, timedelta
from functools import cached_property

from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from characters import text
from characters.fields import LineField, ParagraphsField
from characters.models import Campaign, Character, Scene, Visibility

SESSION_GAP = timedelta(hours=6)


class GameSession(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sessions", db_index=False)
    number = models.PositiveIntegerField()
    name = LineField(max_length=text.NAME_LENGTH, blank=True)
    # The summary is for the whole table, and the notes are for its GMs.
    summary = ParagraphsField(max_length=text.NOTES_LENGTH, blank=True)
    notes = ParagraphsField(max_length=text.NOTES_LENGTH, blank=True)
    started_at = models.DateTimeField()
    # Its last roll, or a public entry after that.
    last_roll_at = models.DateTimeField(null=True)
    # Empty while a roll may yet extend the session.
    ended_at = models.DateTimeField(null=True)
    revision = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="one_number")]

    def __str__(self) -> str:
        return self.name or f"Session {self.number}"

    @property
    def ends_at(self) -> datetime:
        return (self.last_roll_at or self.started_at) + SESSION_GAP

    @cached_property
    def previous(self) -> "GameSession | None":
        return self.campaign.sessions.filter(number__lt=self.number).first()

    @cached_property
    def following(self) -> "GameSession | None":
        return self.campaign.sessions.filter(number__gt=self.number).last()

    @property
    def closed_at(self) -> datetime:
        """When it lapsed or, if that was sooner, when a GM started the next."""
        if self.ended_at:
            return self.ended_at
        goes_on = self.campaign.manual_sessions or not self.last_roll_at
        return timezone.now() + SESSION_GAP if goes_on else self.ends_at

    @property
    def is_finished(self) -> bool:
        return self.closed_at <= timezone.now()

    @property
    def is_over(self) -> bool:
        lapsed = timezone.now() >= self.ends_at
        return bool(self.ended_at) or (lapsed and not self.campaign.manual_sessions)

    def usual_end(self, following: "GameSession") -> datetime:
        """The end to assume where none is recorded, as in a version 1 file."""
        return (
            min(self.ends_at, following.started_at) if self.last_roll_at else following.started_at
        )

    def fix_its_end(self, now: datetime) -> None:
        """Call this before Manual sessions changes, which must not move an end that has passed."""
        if self.last_roll_at and now >= self.ends_at:
            self.ended_at = min(self.closed_at, now)
            self.save(update_fields=["ended_at"])


class RollRequestQuerySet(models.QuerySet["RollRequest"]):
    def waiting(self) -> "RollRequestQuerySet":
        return self.filter(roll=None, withdrawn=False)

    def just_answered(self) -> "RollRequestQuerySet":
        """Those since whose answer no scene has ended, and no session begun."""
        campaign, answered = OuterRef("roll__campaign"), OuterRef("roll__created_at")
        ended = Scene.objects.filter(campaign=campaign, ended_at__gt=answered)
        begun = GameSession.objects.filter(
            campaign=campaign, number__gt=OuterRef("roll__session__number")
        )
        return self.filter(~Exists(ended), ~Exists(begun), roll__isnull=False)


class RollRequest(models.Model):
    """A GM's call for one character to roll. Those made together share a `batch`."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="requests")
    batch = models.PositiveBigIntegerField()
    label = LineField(max_length=text.LABEL_LENGTH)
    modifier = models.SmallIntegerField(default=0)
    difficulty = models.PositiveSmallIntegerField(null=True)
    hide_difficulty = models.BooleanField(default=False)
    visibility = models.CharField(max_length=7, choices=Visibility, default=Visibility.PUBLIC)
    roll = models.OneToOneField("Roll", models.CASCADE, null=True, related_name="request")
    withdrawn = models.BooleanField(default=False)

    objects = RollRequestQuerySet.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.label


class DefenceShareQuerySet(models.QuerySet["DefenceShare"]):
    def standing(self) -> "DefenceShareQuerySet":
        """Those that have not lapsed, unless it is with their game session."""
        return self.filter(
            Q(attacker__npc=False) | Q(attacker__on_stage=True),
            Q(revision__gte=F("defender__defence_revision")),
            Q(revision__gte=F("attacker__left_revision")),
            attacker__retired=False,
        )


class DefenceShare(models.Model):
    defender = models.ForeignKey(Character, models.CASCADE, related_name="shares")
    attacker = models.ForeignKey(Character, models.CASCADE, related_name="shares_faced")
    share = models.PositiveSmallIntegerField()
    # The campaign's revision when it was declared.
    revision = models.PositiveBigIntegerField()

    objects = DefenceShareQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["defender", "attacker"], name="one_share")]

    def __str__(self) -> str:
        return f"{self.share} against {self.attacker}"
