from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from characters import text
from characters.fields import LineField, ParagraphsField
from characters.models.campaigns import Campaign
from characters.models.sheets import Character
from characters.sheets.counters import PlannedCounter
from characters.sheets.sheet import MOST_POINTS

MOST_ENCOUNTERS = 500
MOST_IN_AN_ENCOUNTER = 60
MOST_COPIES = 20


class Encounter(models.Model):
    """A scene that a GM has prepared. Players learn nothing of it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="encounters")
    name = LineField(max_length=text.NAME_LENGTH)
    # The name that a scene gets when this begins it.
    scene_name = LineField("name that players see", max_length=text.NAME_LENGTH, blank=True)
    notes = ParagraphsField(max_length=text.NOTES_LENGTH, blank=True)
    # A counter that comes with it, starts at 0, and goes when the scene ends.
    counter_name = LineField("counter", max_length=text.NAME_LENGTH, blank=True)
    counter_maximum = models.PositiveIntegerField(
        "its maximum",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_POINTS)],
    )
    counter_is_public = models.BooleanField("players see the counter", default=False)
    # The campaign's revision when it was last saved.
    revision = models.PositiveBigIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("edit-encounter", args=[self.pk])

    @property
    def counter(self) -> PlannedCounter | None:
        if not self.counter_name:
            return None
        return PlannedCounter(
            name=self.counter_name,
            maximum=self.counter_maximum,
            visibility="public" if self.counter_is_public else "private",
        )

    @counter.setter
    def counter(self, planned: PlannedCounter | None) -> None:
        self.counter_name = planned.name if planned else ""
        self.counter_maximum = planned.maximum if planned else None
        self.counter_is_public = bool(planned and planned.visibility == "public")


class Part(models.Model):
    """An entry in an encounter's cast: an NPC itself, or so many fresh copies of it."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="cast")
    character = models.ForeignKey(Character, models.CASCADE, related_name="parts")
    copies = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_COPIES)],
        help_text="Leave this empty for the NPC itself.",
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.character} ×{self.copies}" if self.copies else str(self.character)
