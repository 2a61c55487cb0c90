from django.db import models

from characters import text
from characters.fields import LineField
from characters.models.campaigns import Campaign
from characters.models.encounters import Encounter
from characters.models.pools import LedgerEntry
from characters.models.sheets import Character


class Scene(models.Model):
    """Bookkeeping for a fight, a chase or a heist. `Campaign.scene` is the one that is running."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes")
    # What the whole table calls it, which only a GM gives.
    name = LineField("name that players see", max_length=text.NAME_LENGTH, blank=True)
    # The name of the encounter that began it. Show it only through `Viewer.name_of`.
    gm_name = LineField("name for the GMs", max_length=text.NAME_LENGTH, blank=True)
    round = models.PositiveSmallIntegerField(default=1)
    started_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    # While it runs: the encounters that have joined it, and the copies that they made.
    encounters = models.ManyToManyField(Encounter, related_name="+", editable=False)
    copies = models.ManyToManyField(Character, related_name="+", editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name or "A scene"

    @property
    def first_revision(self) -> int:
        """The campaign's revision at its start. That is 0 if it came from a file."""
        start = self.events.filter(kind=SceneEvent.Kind.START).first()
        return start.revision if start else 0


class Tick(models.Model):
    """Whether a character has acted in a round, as set by hand. Its next test overrides this."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="ticks", db_index=False)
    round = models.PositiveSmallIntegerField()
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    acted = models.BooleanField()
    revision = models.PositiveBigIntegerField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["scene", "round", "character"], name="one_tick")
        ]

    def __str__(self) -> str:
        return f"{self.character} in round {self.round}"


class EndedTag(models.Model):
    """A tag whose last round is over. It is kept in case the scene goes back to that round."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="ended_tags")
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    # As a file has it.
    tag = models.JSONField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return str(self.tag["name"])


class Fall(models.Model):
    """A character going down in a scene, for the recap. It is void once its line is `settled`."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="falls")
    line = models.OneToOneField(LedgerEntry, models.CASCADE, related_name="+")
    round = models.PositiveSmallIntegerField()
    # Its name then, and whether the whole table could see that it went down.
    name = models.CharField(max_length=text.NAME_LENGTH)
    shown = models.BooleanField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.name} went down in round {self.round}"


class SceneEvent(models.Model):
    """A scene's start, a change of round, or its end. Discord is told of each."""

    class Kind(models.TextChoices):
        START = "start"
        ROUND = "round"
        END = "end"

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=5, choices=Kind)
    round = models.PositiveSmallIntegerField()
    revision = models.PositiveBigIntegerField(db_index=True)

    def __str__(self) -> str:
        return f"{self.kind} in round {self.round}"
