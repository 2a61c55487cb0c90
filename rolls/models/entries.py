import json
from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse

from characters import text as texts
from characters.fields import ParagraphsField
from characters.models import Campaign, Character, Portrait, Scene, User
from characters.prose import as_plain_text
from rolls.models.table import GameSession

# With `pictures.MOST_WHOLE_BYTES`, these keep a campaign's file within what its page takes.
MOST_ENTRIES, MOST_PICTURES, MOST_TEXT_BYTES = 50_000, 500, 30 * 10**6
MOST_RECIPIENTS = 20
# How long a removed entry can be brought back.
REMOVED_FOR = timedelta(days=30)


class Entry(models.Model):
    """Text, and perhaps a picture, among the rolls. Show one only through `rolls.visibility`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries", db_index=False)
    # The campaign's revision when it landed in the log. A handout has none until it is shown.
    position = models.PositiveBigIntegerField(null=True, editable=False)
    session = models.ForeignKey(GameSession, models.CASCADE, null=True, related_name="entries")
    scene = models.ForeignKey(Scene, models.SET_NULL, null=True, related_name="entries")
    round = models.PositiveSmallIntegerField(null=True, editable=False)
    created_at = models.DateTimeField("when")

    writer = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="entries", db_index=False
    )
    writer_name = models.CharField(max_length=texts.NAME_LENGTH)
    by_gm = models.BooleanField("written by a GM", default=False)
    # Whom it was written as, under the name that they had then.
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="entries")
    character_name = models.CharField(max_length=texts.NAME_LENGTH, blank=True)
    imported = models.BooleanField(default=False)

    text = ParagraphsField(max_length=texts.NOTES_LENGTH)
    picture = models.ForeignKey(Portrait, models.DO_NOTHING, null=True, related_name="entries")
    # A private one is for its writer, the GMs, and the players of those that it is sent `to`.
    private = models.BooleanField(default=False)
    to = models.ManyToManyField(Character, related_name="entries_received")
    pinned = models.BooleanField(default=False)
    edited = models.BooleanField(default=False)
    removed_at = models.DateTimeField(null=True)
    # Only a GM brings back what a GM removed, and only its writer what they did.
    removed_by_gm = models.BooleanField(default=False)
    revision = models.PositiveBigIntegerField()

    # The bytes of its text in a campaign's file, and a folded copy of its words to search.
    size = models.PositiveIntegerField(editable=False)
    text_key = models.TextField(editable=False)
    # Digests of the idempotency key and of what was asked for under it.
    key = models.CharField(max_length=64, null=True, blank=True, unique=True, editable=False)
    fingerprint = models.CharField(max_length=64, blank=True, editable=False)

    # These are not columns. `Viewer.entries()` annotates each entry with them.
    known_id: int | None
    colour: int | None
    portrait_id: str | None

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["campaign", "position"], name="one_entry_to_a_place"),
            models.CheckConstraint(
                condition=Q(position__isnull=False) | Q(private=True), name="handouts_are_private"
            ),
        ]
        indexes = [
            models.Index(fields=["campaign", "revision"]),
            models.Index(fields=["campaign", "removed_at", "size", "picture"]),
            models.Index(fields=["campaign"], condition=Q(pinned=True), name="pinned_entries"),
            models.Index(fields=["writer", "created_at"]),
        ]

    def __str__(self) -> str:
        return f"Entry by {self.character_name or self.writer_name}"

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.pk])

    def index(self) -> None:
        """Fill in what follows from its text."""
        self.size = len(json.dumps(self.text, ensure_ascii=False).encode())
        words = (self.character_name, self.writer_name, as_plain_text(self.text))
        self.text_key = "\n".join(map(texts.searchable, words))
