from collections import Counter
from collections.abc import Iterable

from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from characters import text
from characters.models import Campaign, Character, LedgerEntry, Scene, Signed, User, Visibility
from characters.sheets.sheet import TagRow, Use
from characters.sheets.variants import BETWEEN_ROLLS, Variant
from rolls.models.table import GameSession
from rolls.rules import rules_of
from rolls.rules.base import Attempt, Offer, Outcome, Rules, Test
from rolls.rules.dice import NOTATION_LENGTH, Dice

FREE = "free"
TESTS = {test.value: test.title() for test in Test} | {FREE: "Free roll"}
OUTCOMES = {outcome.value: outcome.title() for outcome in Outcome}
SUCCESSES = (Outcome.SUCCESS.value, Outcome.CRITICAL.value)


class RollQuerySet(models.QuerySet["Roll"]):
    def holding_the_offer(self) -> "RollQuerySet":
        """Newest first, so a character's first one here is the only one open to a spend or undo."""
        hidden = Q(visibility=Visibility.BLIND, revealed=False)
        return self.filter(voided=False).exclude(hidden | Q(test=FREE)).order_by("-position")

    def waiting_hits(self) -> "RollQuerySet":
        """Among the rolls of the running scene, the hits that nobody has applied or dismissed."""
        stands = Q(outcome__in=SUCCESSES, voided=False)
        aimed_at_stayed = Q(
            Q(at__npc=False) | Q(at__on_stage=True),
            at__retired=False,
            at__left_revision__lt=F("position"),
            at_off_stage=False,
        )
        return self.filter(stands, aimed_at_stayed, applied="", dismissed=False)


class Roll(models.Model):
    """Show one only through `rolls.visibility`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rolls", db_index=False)
    session = models.ForeignKey(GameSession, models.CASCADE, related_name="rolls", db_index=False)
    character = models.ForeignKey(
        Character, models.SET_NULL, null=True, related_name="rolls", db_index=False
    )
    roller = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="rolls", db_index=False
    )
    # The character that it is aimed at.
    at = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+", db_index=False)
    # The hit that it is a defence against.
    against = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="defences", db_index=False
    )
    # The failed test that this is the second try of.
    reroll_of = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="rerolls", db_index=False
    )
    scene = models.ForeignKey(
        Scene, models.SET_NULL, null=True, related_name="rolls", db_index=False
    )
    round = models.PositiveSmallIntegerField(null=True)
    # Whether the roll before it was in another round, so that the log marks this one's start.
    opens_round = models.BooleanField(default=False)
    # The campaign's revision when it was made, which is its place in the log.
    position = models.PositiveBigIntegerField()
    created_at = models.DateTimeField("when")

    # What it was made with. These are copies, and never change.
    character_name = models.CharField(max_length=text.NAME_LENGTH)
    roller_name = models.CharField(max_length=text.NAME_LENGTH)
    # For an imported roll, what its roller was called by the time of the export, if not that.
    roller_known_as = models.CharField(max_length=text.NAME_LENGTH, blank=True, editable=False)
    by_gm = models.BooleanField("rolled by a GM", default=False)
    npc = models.BooleanField("NPC", default=False)
    off_stage = models.BooleanField(default=False)
    # An NPC's roll that was made under Open rolls, so players see it as they see each other's.
    in_the_open = models.BooleanField(default=False)
    system = models.CharField(max_length=30)
    # The campaign's variant when it was made, as far as that bears on a roll.
    rule_changes = models.JSONField(default=dict)
    test = models.CharField(max_length=9, choices=TESTS)
    # These let search and the recap follow a rename. No foreign keys, since a roll outlives them.
    trait_pk = models.BigIntegerField(null=True, editable=False)
    skill_pk = models.BigIntegerField(null=True, editable=False)
    trait_name = models.CharField(max_length=text.TRAIT_LENGTH, blank=True)
    trait_value = models.PositiveSmallIntegerField(default=0)
    skill_name = models.CharField(max_length=text.TRAIT_LENGTH, blank=True)
    skill_value = models.PositiveSmallIntegerField(default=0)
    modifier = models.SmallIntegerField("shift or modifier", default=0)
    # The tags that applied, as a file has them. `modifier` includes theirs.
    tags = models.JSONField(default=list)
    # The ids of the tags that were turned off for it, which Roll again leaves off.
    tags_off = models.JSONField(default=list, editable=False)
    at_name = models.CharField("aimed at", max_length=text.NAME_LENGTH, blank=True)
    # It was aimed at an NPC off stage, so `at_name` is nobody's name.
    at_off_stage = models.BooleanField(default=False, editable=False)
    target = models.PositiveSmallIntegerField(null=True)
    target_hidden = models.BooleanField(default=False)
    defender_name = models.CharField(max_length=text.NAME_LENGTH, blank=True)
    label = models.CharField(max_length=text.ROLLED_LINE_LENGTH, blank=True)
    visibility = models.CharField(max_length=7, choices=Visibility, default=Visibility.PUBLIC)
    real_dice = models.BooleanField(default=False)
    imported = models.BooleanField(default=False)
    dice = models.CharField(max_length=NOTATION_LENGTH)
    faces = models.JSONField()

    # What the rules made of that.
    chance = models.FloatField(null=True)
    result = models.IntegerField(null=True)
    first_outcome = models.CharField(max_length=8, choices=OUTCOMES, blank=True)
    may_fumble = models.BooleanField(default=False)
    level = models.PositiveIntegerField(null=True)
    karma_earned = models.PositiveSmallIntegerField(default=0)
    advancement_earned = models.PositiveSmallIntegerField(default=0)
    price = models.PositiveSmallIntegerField(null=True)

    # Its present state, which changes only together with an event.
    revision = models.PositiveBigIntegerField()
    outcome = models.CharField(max_length=8, choices=OUTCOMES, blank=True)
    spent = models.PositiveSmallIntegerField(default=0)
    # A second try stands in its place, and what it earned has been taken back.
    rerolled = models.BooleanField("rolled again", default=False)
    revealed = models.BooleanField(default=False)
    fumble = models.BooleanField(null=True)
    ruling_note = models.CharField(max_length=text.REASON_LENGTH, blank=True)
    voided = models.BooleanField(default=False)
    void_reason = models.CharField(max_length=text.REASON_LENGTH, blank=True)
    shortfall = models.CharField(max_length=text.REASON_LENGTH, blank=True)
    # What stands applied from it, as in "+2 Wounds".
    applied = models.TextField(blank=True)
    # As a hit, it was let pass with no harm.
    dismissed = models.BooleanField(default=False)
    # What its void could not take back. The character's next refunds settle it.
    karma_owed = models.PositiveSmallIntegerField(default=0)

    # Folded copies to search, since SQLite ignores case only in ASCII. Each has its own audience.
    name_key = models.TextField(editable=False)
    label_key = models.TextField(editable=False)
    trait_key = models.TextField(editable=False)
    tag_key = models.TextField(editable=False, default="")

    # Digests of the idempotency key and of what was asked for under it.
    key = models.CharField(max_length=64, null=True, blank=True, unique=True, editable=False)
    fingerprint = models.CharField(max_length=64, blank=True, editable=False)

    objects = RollQuerySet.as_manager()

    # These are not columns. `Viewer.rolls()` annotates each roll with them.
    sight: int
    owner_id: int | None
    at_owner_id: int | None
    at_retired: bool | None
    defence: str | None
    known_id: int | None
    colour: int | None
    portrait_id: str | None

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "position"], name="one_place_in_the_log"),
            models.CheckConstraint(condition=Q(spent=0) | Q(voided=False), name="void_is_refunded"),
        ]
        indexes = [
            models.Index(fields=["campaign", "revision"]),
            models.Index(fields=["character", "position"]),
            models.Index(fields=["session", "position"]),
            models.Index(fields=["roller", "created_at"]),
            models.Index(
                fields=["campaign", "roller_name"], condition=Q(roller=None), name="former_rollers"
            ),
            models.Index(fields=["at"], condition=Q(at__isnull=False), name="aimed_rolls"),
            models.Index(fields=["against"], condition=Q(against__isnull=False), name="defences"),
            models.Index(
                fields=["reroll_of"], condition=Q(reroll_of__isnull=False), name="second_tries"
            ),
            models.Index(
                fields=["scene", "round"], condition=Q(scene__isnull=False), name="rolls_by_round"
            ),
        ]

    def __str__(self) -> str:
        return f"Roll by {self.character_name}"

    def get_absolute_url(self) -> str:
        return reverse("roll", args=[self.pk])

    @property
    def awaits_reveal(self) -> bool:
        return self.visibility == Visibility.BLIND and not self.revealed

    @property
    def used_up(self) -> list[TagRow]:
        """A second try has the first one's tags, and uses up none."""
        tags = [] if self.reroll_of_id else self.tags
        return [TagRow(**tag) for tag in tags if tag["use"] == Use.ONCE]

    @property
    def rules(self) -> Rules:
        return rules_of(Variant.of(self.system, self.rule_changes))

    @property
    def may_reroll(self) -> bool:
        """Whether Karma would have it rolled again, were this the character's latest test."""
        is_first_try = not (self.reroll_of_id or self.rerolled)
        return is_first_try and self.rules.offers_reroll(self.test, self.outcome)

    @property
    def offer(self) -> Offer | None:
        """What Karma would buy, were this the character's latest test."""
        if self.price is None or self.spent or self.rerolled:
            return None
        failed = self.first_outcome == Outcome.FAILURE
        return Offer(self.price, Outcome.SUCCESS if failed else Outcome.CRITICAL)

    def resolve(self, rules: Rules, attempt: Attempt, faces: list[int]) -> None:
        """Fill in everything that follows from the rules."""
        resolution = rules.resolve(attempt, faces)
        chance = rules.chance(attempt)
        self.test, self.modifier = attempt.test, attempt.modifier
        self.trait_value, self.skill_value = attempt.value, attempt.skill
        changes = rules.variant.changes.items()
        self.rule_changes = {key: value for key, value in changes if key not in BETWEEN_ROLLS}
        self.dice, self.faces, self.target = str(rules.dice(attempt)), faces, rules.target(attempt)
        self.chance = None if chance is None else float(chance)
        self.result, self.level = resolution.result, resolution.level
        self.first_outcome = self.outcome = resolution.outcome or ""
        self.may_fumble = resolution.may_fumble
        self.karma_earned, self.advancement_earned = resolution.karma, resolution.advancement
        self.price = resolution.offer.cost if resolution.offer else None

    def forgo_points(self) -> None:
        """With no sheet there is no pool to earn into or spend from."""
        self.karma_earned, self.advancement_earned, self.price = 0, 0, None

    def add_up(self, dice: Dice, faces: list[int]) -> None:
        dice.check(faces)
        self.test, self.dice, self.faces, self.result = FREE, str(dice), faces, dice.total(faces)

    def index_for_search(self) -> None:
        self.name_key = text.searchable(self.character_name)
        aimed_at = self.at_name or self.defender_name
        self.label_key = _keys(
            self.label, self.roller_name, aimed_at, self.ruling_note, self.void_reason
        )
        self.trait_key = _keys(self.trait_name, self.skill_name)
        self.tag_key = _keys(*(tag["name"] for tag in self.tags))


def applied_in_words(lines: Iterable[LedgerEntry]) -> str:
    totals: Counter[str] = Counter()
    for line in lines:
        totals[line.pool_name] += line.amount
    return ", ".join(f"{amount:+} {name}" for name, amount in totals.items())


def _keys(*texts: str) -> str:
    # No folded text holds a line break, so one on each side marks a whole name.
    return "\n".join(["", *map(text.searchable, texts), ""])


class RollEvent(Signed):
    class Kind(models.TextChoices):
        ROLLED = "rolled"
        SPENT = "spent"
        UNDONE = "undone"
        REROLLED = "rerolled", "Rolled again"
        RESTORED = "restored"
        REVEALED = "revealed"
        RULED = "ruled"
        VOIDED = "voided"
        APPLIED = "applied"
        REVERTED = "reverted"
        DISMISSED = "dismissed"

    # These are about the pools of whoever is aimed at, and are for those who may see them.
    HARM = (Kind.APPLIED, Kind.REVERTED, Kind.DISMISSED)
    # These are about the roller's Karma, which is hidden for an NPC.
    KARMA = (Kind.SPENT, Kind.UNDONE, Kind.REROLLED, Kind.RESTORED)

    roll = models.ForeignKey(Roll, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=9, choices=Kind)
    revision = models.PositiveBigIntegerField()
    note = models.CharField(max_length=2 * text.REASON_LENGTH, blank=True)
    entries = models.ManyToManyField(LedgerEntry, related_name="events")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} by {self.actor_name}"
