from collections.abc import Iterable

from django.db import models
from django.db.models import F, Q

from characters import text
from characters.fields import LineField
from characters.models.campaigns import Campaign, Signed
from characters.models.sheets import Character
from characters.sheets.sheet import Counts
from characters.sheets.systems import KARMA

REASON_ROOM = 400
MOST_COUNTERS = 100
# A counter with a maximum of up to this is drawn as a clock.
MOST_ON_A_CLOCK = 12


class PoolQuerySet(models.QuerySet["Pool"]):
    def in_use(self) -> "PoolQuerySet":
        return self.filter(removed=False)


class Pool(models.Model):
    """A balance is always the sum of the pool's ledger. Only `actions.points` writes one.

    One that belongs to the campaign, and to no character, is a counter.
    """

    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="pools")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="counters")
    name = LineField(max_length=text.NAME_LENGTH)
    # Karma and Advancement: the rules pay into them, and only a GM adjusts them by hand.
    built_in = models.BooleanField(default=False, editable=False)
    balance = models.PositiveIntegerField(default=0, editable=False)
    maximum = models.PositiveIntegerField(null=True, blank=True)
    counts = models.CharField(
        max_length=4, choices=[(way.value, way.value) for way in Counts], default=Counts.UP.value
    )
    # Hits land here, and the character is down while it is at its `limit`.
    harm = models.BooleanField("takes harm", default=False)
    position = models.PositiveSmallIntegerField(default=0)
    # A pool taken off the sheet stays for its ledger's sake.
    removed = models.BooleanField(default=False, editable=False)
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # These three are for a counter. The last is set on one that an encounter brought.
    secret = models.BooleanField("for the GMs only", default=False)
    players_may_change = models.BooleanField(default=False)
    ends_with_scene = models.BooleanField(default=False, editable=False)

    objects = PoolQuerySet.as_manager()

    class Meta:
        ordering = ["-built_in", "position", "id"]
        constraints = [
            models.CheckConstraint(
                condition=Q(maximum=None) | Q(balance__lte=F("maximum")), name="within_maximum"
            ),
            models.UniqueConstraint(
                fields=["character", "name"], condition=Q(built_in=True), name="one_built_in_each"
            ),
            models.UniqueConstraint(
                fields=["character"], condition=Q(harm=True), name="one_harm_pool"
            ),
            models.CheckConstraint(
                condition=Q(character=None, campaign__isnull=False)
                | Q(campaign=None, character__isnull=False),
                name="belongs_to_one",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_a_clock(self) -> bool:
        return 0 < (self.maximum or 0) <= MOST_ON_A_CLOCK

    @property
    def is_open_to_players(self) -> bool:
        """Whether it is a counter that any player may change."""
        return self.players_may_change and not self.secret

    @property
    def is_full(self) -> bool:
        return self.balance == self.maximum

    @property
    def limit(self) -> str:
        """The word for a pool at its bad end: "full", or "empty" if it counts down."""
        if self.counts == Counts.DOWN:
            return "" if self.balance else "empty"
        return "full" if self.is_full else ""

    def is_of_use_to(self, character: Character) -> bool:
        """A copy never advances, and needs its Karma shown only while it has some."""
        return not (character.is_copy and self.built_in) or (
            self.name == KARMA and self.balance > 0
        )

    def harm_of(self, amount: int) -> int:
        """The change that moves it so far toward its bad end."""
        return -amount if self.counts == Counts.DOWN else amount


class Counter(Pool):
    """Gives the admin a list of the campaigns' own pools."""

    class Meta:
        proxy = True


def harm_among(pools: Iterable[Pool]) -> Pool | None:
    return next((pool for pool in pools if pool.harm), None)


def karma_among(pools: Iterable[Pool]) -> Pool | None:
    return next((pool for pool in pools if pool.built_in and pool.name == KARMA), None)


class LedgerQuerySet(models.QuerySet["LedgerEntry"]):
    def of_campaign(self, campaign: Campaign) -> "LedgerQuerySet":
        """The lines of its characters' pools and of its counters."""
        pools = Pool.objects.order_by().values("pk")
        theirs, own = pools.filter(character__campaign=campaign), pools.filter(campaign=campaign)
        return self.filter(pool__in=theirs.union(own, all=True))


class LedgerEntry(Signed):
    class Kind(models.TextChoices):
        OPENING = "opening"
        EARNED = "earned"
        TAKEN_BACK = "taken back"
        SPENT = "spent"
        REFUNDED = "refunded"
        ADJUSTED = "adjusted"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="entries")
    # What the pool was called then.
    pool_name = models.CharField(max_length=text.NAME_LENGTH, blank=True, editable=False)
    kind = models.CharField(max_length=10, choices=Kind)
    amount = models.IntegerField()
    balance = models.PositiveIntegerField("balance after")
    # What it counts as when the ledger is replayed, if not its amount: the whole of a change that
    # stopped at a limit, or 0 for one that has been taken back and for the line that did so.
    asked = models.IntegerField(null=True, editable=False)
    # It was typed as a new value, so a replay arrives at the same balance.
    sets_balance = models.BooleanField(default=False, editable=False)
    reason = models.CharField(max_length=REASON_ROOM)
    # A change by hand for which nobody gave a reason, so `reason` holds only stock words.
    unexplained = models.BooleanField(default=False, editable=False)
    # Tells an open page which lines are new to it. It is 0 on imported lines, and those of 1.0.
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # Its counter was for the GMs only at the time.
    secret = models.BooleanField(default=False, editable=False)
    # It has been undone, or is itself an undo.
    settled = models.BooleanField(default=False, editable=False)

    objects = LedgerQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        verbose_name = "ledger line"
        constraints = [
            models.CheckConstraint(
                condition=~Q(amount=0) | Q(asked__isnull=False), name="changes_something"
            )
        ]

    def __str__(self) -> str:
        return f"{self.amount:+} {self.reason}"

    @property
    def can_undo(self) -> bool:
        """What the rules pay or take has its own ways back: a void, or undoing the spend."""
        return self.kind == self.Kind.ADJUSTED and not (self.settled or self.pool.removed)
