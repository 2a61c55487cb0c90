from typing import Any

from django.db import models
from django.db.models import Count, Q
from django.db.models.functions import Coalesce
from django.urls import reverse

from characters import text
from characters.fields import LineField, ParagraphsField
from characters.models.accounts import User
from characters.models.campaigns import Campaign, Signed, Visibility
from characters.models.portraits import Portrait
from characters.sheets.sheet import COLOUR_NAMES, TagRow, Use, lasting

COLOURS = range(len(COLOUR_NAMES))
# `Character.public_id`, for a query.
PUBLIC_ID = Coalesce("alias", "id", output_field=models.BigIntegerField())
_UNSPENT = ~Q(is_copy=True, retired=True)


class CharacterQuerySet(models.QuerySet["Character"]):
    def active(self) -> "CharacterQuerySet":
        return self.filter(retired=False)

    def party(self) -> "CharacterQuerySet":
        return self.filter(retired=False, npc=False)

    def unspent(self) -> "CharacterQuerySet":
        """Without the copies that were cleared away, of which a long campaign has thousands."""
        return self.filter(_UNSPENT)

    def cast(self, search: str = "", *, with_notes: bool = False) -> list["Character"]:
        """The NPCs from A to Z, that have each word in their name, concept or notes."""
        words, npcs = text.searchable(search).split(), self.unspent().filter(npc=True)
        found = (
            npc
            for npc in (npcs if words or with_notes else npcs.defer("notes"))
            if not words or text.has_words(f"{npc.name} {npc.concept} {npc.notes}", words)
        )
        return sorted(found, key=lambda npc: text.in_order(npc.name))

    def named_to_players(self) -> "CharacterQuerySet":
        """In the order of their public ids, since an NPC's old place would give it away."""
        return self.filter(Q(npc=False) | Q(on_stage=True)).order_by(PUBLIC_ID)

    def with_id(self, number: int, *, for_a_gm: bool) -> "CharacterQuerySet":
        """The character that has this public id. A GM may also give its own."""
        own = Q(pk=number) if for_a_gm else Q(pk=number, alias=None)
        return self.filter(own | Q(alias=number))


class Character(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    owner = models.ForeignKey(
        User, models.SET_NULL, null=True, blank=True, related_name="characters"
    )
    # Who played it before its campaign was imported, until it has an owner here.
    played_by = models.CharField(max_length=text.NAME_LENGTH, blank=True, editable=False)
    name = LineField(max_length=text.NAME_LENGTH)
    concept = LineField(max_length=text.CONCEPT_LENGTH, blank=True)
    notes = ParagraphsField(max_length=text.NOTES_LENGTH, blank=True)
    npc = models.BooleanField("NPC", default=False)
    on_stage = models.BooleanField(default=False)
    # Not simply "has no owner": whoever claims a character also gets its notes and private rolls.
    claimable = models.BooleanField(default=False)
    # Claimed, not rolled with since, and with no secret to read, so its player may release it.
    just_claimed = models.BooleanField(default=False, editable=False)
    retired = models.BooleanField(default=False)
    # A numbered copy of an NPC, until it is kept or given a name of its own. Retired, it is spent.
    is_copy = models.BooleanField(default=False, editable=False)
    # The id of the NPC that it was copied from, where that is known.
    copy_of = models.BigIntegerField(null=True, editable=False)
    # The campaign's rarest colour, until someone chooses another.
    colour = models.PositiveSmallIntegerField(default=0, editable=False)
    colour_chosen = models.BooleanField(default=False, editable=False)
    # Only a portrait that nobody has is ever deleted.
    portrait = models.ForeignKey(
        Portrait, models.DO_NOTHING, null=True, editable=False, related_name="characters"
    )
    # Whether the players have seen it with this portrait, which is a secret until then.
    portrait_met = models.BooleanField(default=False, editable=False)
    # The same for its name.
    name_met = models.BooleanField(default=False, editable=False)
    # The `number` of the `Guise` that it wears, once it has been renamed as an NPC.
    alias = models.BigIntegerField(null=True, editable=False)
    # What its next roll starts from, by id: its last Skill, its aim, and the stat that attacks.
    last_skill = models.BigIntegerField(null=True, editable=False)
    last_defender = models.BigIntegerField(null=True, editable=False)
    attack_stat = models.BigIntegerField(null=True, editable=False)
    # It aimed at someone who was already down, as for healing, so that aim does not lapse.
    aims_at_fallen = models.BooleanField(default=False, editable=False)
    # The campaign's revision when the sheet was last edited.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # The same for when its Defence was edited or a scene ended. An earlier split has lapsed.
    defence_revision = models.PositiveBigIntegerField(default=0, editable=False)
    # The same for when it left the stage or play. Earlier hits on it and shares against it lapsed.
    left_revision = models.PositiveBigIntegerField(default=0, editable=False)

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(npc=False) | Q(owner=None, claimable=False),
                name="npcs_belong_to_the_gms",
                violation_error_message="An NPC has no owner, and cannot be claimed.",
            ),
        ]
        indexes = [
            models.Index(fields=["campaign"], condition=Q(retired=False), name="in_play"),
            models.Index(fields=["campaign"], condition=_UNSPENT, name="unspent"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding and not self.colour_chosen:
            self.colour = self.rarest_colour()
        follows: dict[str, Any] = {}
        if self.played_by and (self.owner_id or self.claimable or self.npc):
            follows["played_by"] = ""
        if self.just_claimed and self.notes:
            follows["just_claimed"] = False
        if self.retired and self.on_stage:
            follows["on_stage"] = False
        elif self.portrait_id and self.is_named_to_players and not self.portrait_met:
            follows["portrait_met"] = True
        if self.is_named_to_players and not (self.name_met or "on_stage" in follows):
            follows["name_met"] = True
        vars(self).update(follows)
        if kwargs.get("update_fields"):
            kwargs["update_fields"] = [*kwargs["update_fields"], *follows]
        is_new = self.pk is None
        super().save(*args, **kwargs)
        # A restored or rebuilt table counts on from its last row, and so may reach a guise's id.
        while is_new and Guise.objects.filter(number=self.pk).exists():
            self.delete()
            super().save(force_insert=True)

    def get_absolute_url(self) -> str:
        return reverse("sheet", args=[self.pk])

    def rarest_colour(self) -> int:
        """The colour that is used least: by the party, then its numbered copies, then anyone."""
        stem, number = text.numbered(self.name)
        groups = {
            "party": Count("pk", filter=Q(npc=False)),
            "copies": Count("pk", filter=Q(name__startswith=stem) if number else Q(name=stem)),
            "anyone": Count("pk"),
        }
        others = Character.objects.active().filter(campaign=self.campaign_id)
        counts = others.values_list("colour").annotate(**groups).order_by()
        used = {colour: counted for colour, *counted in counts}
        return min(COLOURS, key=lambda colour: used.get(colour, []))

    @property
    def public_id(self) -> int:
        """The id that players know it by. Each of an NPC's names has its own."""
        return self.alias or self.pk

    @property
    def player_name(self) -> str:
        return str(self.owner or self.played_by)

    @property
    def is_named_to_players(self) -> bool:
        return self.on_stage or not self.npc

    @property
    def has_secrets(self) -> bool:
        """Whether it has notes, or private rolls or entries, which whoever claims it can read."""
        private = self.rolls.filter(visibility=Visibility.PRIVATE, revealed=False)
        return bool(self.notes) or private.exists() or self.entries_received.exists()

    @property
    def was_given(self) -> bool:
        """Whether it was ever claimed or handed over, and so may hold another's work."""
        return self.changes.filter(kind=SheetChange.Kind.NEW_PLAYER).exists()

    @property
    def has_history(self) -> bool:
        """Whether it has rolled, is in an encounter, or has a pool that has changed."""
        pools = self.pools.filter(entries__kind__isnull=False).values_list(
            "entries__kind", flat=True
        )
        return (
            self.rolls.exists() or self.parts.exists() or bool(set(pools.distinct()) - {"opening"})
        )


class Guise(models.Model):
    """One of a renamed NPC's names. To players each is a character, with its own id and face."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="guises", db_index=False)
    name = models.CharField(max_length=text.NAME_LENGTH)
    # Its public id. It is drawn from the characters' ids, so that it looks like any of theirs.
    number = models.BigIntegerField(unique=True)
    # The face that the NPC left with this name. While it has the name, its own fields count.
    colour = models.PositiveSmallIntegerField(default=0)
    colour_chosen = models.BooleanField(default=False)
    portrait = models.ForeignKey(Portrait, models.DO_NOTHING, null=True, related_name="guises")
    portrait_met = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["character", "name"], name="one_guise")]

    def __str__(self) -> str:
        return self.name


class Trait(models.Model):
    """A row on a sheet: a Trait or stat, a Skill, or the Trouble Trait, which has no value."""

    class Kind(models.TextChoices):
        TRAIT = "trait"
        SKILL = "skill"
        TROUBLE = "trouble"

    character = models.ForeignKey(Character, models.CASCADE, related_name="rows")
    kind = models.CharField(max_length=7, choices=Kind, default=Kind.TRAIT)
    name = LineField(max_length=text.TRAIT_LENGTH)
    value = models.PositiveSmallIntegerField(default=0)
    description = LineField(max_length=text.DESCRIPTION_LENGTH, blank=True)
    defence = models.BooleanField("defends", default=False)
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["character"], condition=Q(kind="trouble"), name="one_trouble_trait"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def list_order(self) -> int:
        return self.Kind.values.index(self.kind)


class Tag(models.Model):
    """A named note on a sheet, such as a condition or a piece of gear. It may modify rolls."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="tags")
    name = LineField(max_length=text.TRAIT_LENGTH)
    modifier = models.SmallIntegerField(default=0)
    use = models.CharField(
        max_length=6, choices=[(use.value, use.value) for use in Use], default=Use.CHOSEN.value
    )
    description = LineField(max_length=text.DESCRIPTION_LENGTH, blank=True)
    # A timed tag's last round, or "scene".
    until = models.JSONField(null=True, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def lasts(self) -> str:
        return lasting(self.until)

    @property
    def is_on(self) -> bool:
        """Whether it applies to a roll that says nothing about it. Plain gear never does."""
        return bool(self.modifier) and self.use != Use.CHOSEN

    def as_row(self) -> TagRow:
        return TagRow.model_validate(self, from_attributes=True)


class SheetChange(Signed):
    class Kind(models.TextChoices):
        """What the code needs to know of a change. The summary is only for people."""

        OTHER = "other"
        # An edit that changed the notes, with or without anything else.
        NOTES = "notes"
        NEW_PLAYER = "new player"
        NO_PLAYER = "no player"

    character = models.ForeignKey(Character, models.CASCADE, related_name="changes")
    revision = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.OTHER, editable=False)
    summary = models.TextField()
    # A new sheet or a changed value, which the GM's screen shows.
    notable = models.BooleanField(default=False)
    # The `SheetSnapshot` that this change ended. Release 1.0 left it empty.
    before = models.JSONField(default=dict, editable=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.summary
