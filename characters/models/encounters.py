from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from characters import text
from characters.fields import LineField, ParagraphsField
from characters.models.campaigns import Campaign
from characters.models.sheets import Character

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
    # The campaign's revision when it was last saved.
    revision = models.PositiveBigIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("edit-encounter", args=[self.pk])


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
