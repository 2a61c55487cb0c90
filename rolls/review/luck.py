"""Do the dice hate me? Each character's rolls against what fair dice would give."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from characters.models import Campaign
from rolls.charts import BarChart, bar_chart
from rolls.models import GameSession
from rolls.review.recap import rolls_that_count
from rolls.rules.base import Outcome
from rolls.rules.dice import parse_dice
from rolls.rules.significance import faces_p, successes_p
from rolls.visibility import Viewer

# Stricter than the customary 5%, because one page makes a dozen comparisons.
UNUSUAL = 0.01
LARGEST_DIE_CHARTED = 20


@dataclass(frozen=True)
class FaceCount:
    sides: int
    counts: dict[int, int]

    @property
    def dice(self) -> int:
        return sum(self.counts.values())

    @cached_property
    def chart(self) -> BarChart:
        return bar_chart(self.counts)

    @property
    def verdict(self) -> str:
        p = faces_p(list(self.counts.values()))
        if p is None:
            return "Too few rolls to say."
        if p >= UNUSUAL:
            return "Ordinary luck: as even as fair dice usually are."
        return f"Uneven: fair dice stray this far {_rarity(p)}."


@dataclass
class Sample:
    """The rolls of one character, or of the table, with one kind of dice."""

    tests: int = 0
    successes: int = 0
    expected: float = 0
    variance: float = 0
    faces: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    def add_tests(self, chance: float, succeeded: bool, count: int) -> None:
        self.tests += count
        self.successes += count * succeeded
        self.expected += count * chance
        self.variance += count * chance * (1 - chance)

    @property
    def verdict(self) -> str:
        p = successes_p(self.successes, self.expected, self.variance)
        if p is None:
            return "Too few rolls to say."
        if p >= UNUSUAL:
            return "Ordinary luck."
        luck = "lucky" if self.successes > self.expected else "unlucky"
        return f"Unusually {luck}: fair dice stray this far {_rarity(p)}."

    @property
    def face_counts(self) -> list[FaceCount]:
        return [
            FaceCount(sides, {face: counts[face] for face in range(1, sides + 1)})
            for sides, counts in sorted(self.faces.items())
        ]


@dataclass
class Luck:
    name: str
    server: Sample = field(default_factory=Sample)
    real: Sample = field(default_factory=Sample)

    @property
    def samples(self) -> list[tuple[str, Sample]]:
        both = [("Server dice", self.server), ("Real dice", self.real)]
        return [(kind, sample) for kind, sample in both if sample.tests or sample.faces]


def luck_of(campaign: Campaign, viewer: Viewer, session: GameSession | None) -> list[Luck]:
    """The whole table first, and then each character that the viewer has seen roll."""
    table = Luck("The whole table")
    known = campaign.characters.all() if viewer.is_gm else campaign.characters.named_to_players()
    characters = {
        viewer.id_of(one): Luck(one.name) for one in known.only("name", "alias", "campaign")
    }
    rolls = rolls_that_count(viewer, session)

    def samples(group: dict) -> list[Sample]:
        owners = filter(None, [table, characters.get(group.get("known_id", 0))])
        return [luck.real if group["real_dice"] else luck.server for luck in owners]

    tests = rolls.filter(viewer.knows("chance"), chance__isnull=False)
    for group, count in viewer.tally(tests, "known_id", "real_dice", "chance", "first_outcome"):
        for sample in samples(group):
            sample.add_tests(group["chance"], group["first_outcome"] != Outcome.FAILURE, count)

    throws = rolls.filter(viewer.knows("faces"))
    for group, count in viewer.tally(throws, "known_id", "real_dice", "dice", "faces"):
        sides = parse_dice(group["dice"]).sides if group["faces"] else ()
        for sample in samples(group):
            for size, face in zip(sides, group["faces"], strict=True):
                if size <= LARGEST_DIE_CHARTED:
                    sample.faces[size][face] += count
    return [luck for luck in (table, *characters.values()) if luck.samples]


def _rarity(p: float) -> str:
    # The approximations are not good enough to quote a finer figure.
    return f"less than 1 time in {'1,000' if p < 0.001 else '100'}"
