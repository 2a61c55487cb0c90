"""Do the dice hate me? Each player's rolls against what fair dice would give."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from characters.models import Campaign, User
from characters.text import in_order, numbered
from rolls.cards import UNNAMED
from rolls.charts import BarChart, bar_chart
from rolls.models import GameSession
from rolls.review.recap.story import Scope
from rolls.rules.base import Outcome
from rolls.rules.dice import parse_dice
from rolls.rules.significance import faces_p, successes_p
from rolls.visibility import Viewer

# Stricter than the customary 5%, because one page makes a dozen comparisons.
UNUSUAL = 0.01
LARGEST_DIE_CHARTED = 20
MOST_NPCS = 20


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
    """The rolls of one player or NPC, or of the whole table."""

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
        if self.successes > self.expected:
            return f"Unusually lucky: fair dice stray this far {_rarity(p)}."
        return f"Unusually unlucky: fair dice stray this far {_rarity(p)}."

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

    @cached_property
    def overall(self) -> Sample:
        """The tests with both kinds of dice."""
        return Sample(
            tests=self.server.tests + self.real.tests,
            successes=self.server.successes + self.real.successes,
            expected=self.server.expected + self.real.expected,
            variance=self.server.variance + self.real.variance,
        )

    @property
    def samples(self) -> list[tuple[str, Sample]]:
        both = [("Server dice", self.server), ("Real dice", self.real)]
        return [(kind, sample) for kind, sample in both if sample.tests or sample.faces]


@dataclass(frozen=True)
class TablesLuck:
    everyone: Luck
    players: list[Luck]
    # Those with the most tests.
    npcs: list[Luck]
    more_npcs: int


def luck_of(campaign: Campaign, viewer: Viewer, session: GameSession | None) -> TablesLuck:
    """A roll is its roller's, unless it is an NPC's. Only those whose dice the viewer saw count."""
    rolls = Scope(campaign, viewer, session).rolls()
    who = ("roller_id", "roller_name", "character_id", "character_name", "real_dice")
    tested = rolls.filter(viewer.knows("chance"), chance__isnull=False)
    tests = list(viewer.tally(tested, *who, "chance", "first_outcome"))
    throws = list(viewer.tally(rolls.filter(viewer.knows("faces")), *who, "dice", "faces"))
    lines = _Lines(campaign, viewer, [group for group, _ in throws])

    for group, count in tests:
        for sample in lines.samples(group):
            sample.add_tests(group["chance"], group["first_outcome"] != Outcome.FAILURE, count)
    for group, count in throws:
        sides = parse_dice(group["dice"]).sides if group["faces"] else ()
        for sample in lines.samples(group):
            for size, face in zip(sides, group["faces"], strict=True):
                if size <= LARGEST_DIE_CHARTED:
                    sample.faces[size][face] += count

    players = sorted(_with_dice(lines.players), key=lambda luck: in_order(luck.name))
    npcs = sorted(_with_dice(lines.npcs), key=lambda luck: (-luck.overall.tests, luck.name))
    return TablesLuck(lines.everyone, players, npcs[:MOST_NPCS], len(npcs[MOST_NPCS:]))


def _with_dice(lines: dict[Any, Luck]) -> list[Luck]:
    return [luck for luck in lines.values() if luck.samples]


class _Lines:
    """Finds the lines of the page that a group of rolls counts for."""

    def __init__(self, campaign: Campaign, viewer: Viewer, groups: list[dict[str, Any]]) -> None:
        self.everyone = Luck("The whole table")
        self.players: dict[int | str, Luck] = {}
        self.npcs: dict[str, Luck] = {}
        rollers = User.objects.filter(pk__in={group["roller_id"] or 0 for group in groups})
        self._people = {user.pk: str(user) for user in rollers}
        self._accounts = {name: pk for pk, name in self._people.items()}
        # What a copy was made from, and what an NPC is called now, are for the GMs.
        self._originals = _originals(campaign) if viewer.is_gm else {}
        names = {group.get("character_name", UNNAMED) for group in groups if group["npc"]}
        self._namesakes = Counter(numbered(name)[0] for name in names)

    def samples(self, group: dict[str, Any]) -> list[Sample]:
        own = self._npc(group) if group["npc"] else self._player(group)
        return [luck.real if group["real_dice"] else luck.server for luck in (self.everyone, own)]

    def _player(self, group: dict[str, Any]) -> Luck:
        # An imported roll, or one of a deleted account's, has only its roller's name.
        name = group["roller_name"]
        key = group["roller_id"] or self._accounts.get(name, name)
        if key not in self.players:
            self.players[key] = Luck(self._people.get(key, name))
        return self.players[key]

    def _npc(self, group: dict[str, Any]) -> Luck:
        name = group.get("character_name", UNNAMED)
        stem = numbered(name)[0]
        # Players know copies only by their numbers.
        name = stem if self._namesakes[stem] > 1 else name
        name = self._originals.get(group.get("character_id", 0), name)
        if name not in self.npcs:
            self.npcs[name] = Luck(name)
        return self.npcs[name]


def _originals(campaign: Campaign) -> dict[int, str]:
    """Each NPC's present name by its id, and for a copy that of its original."""
    npcs = list(
        campaign.characters.filter(npc=True).values_list("pk", "name", "is_copy", "copy_of")
    )
    names = {pk: name for pk, name, *_ in npcs}
    for pk, name, is_copy, original in npcs:
        if is_copy:
            names[pk] = names.get(original or 0) or numbered(name)[0]
    return names


def _rarity(p: float) -> str:
    # The approximations are not good enough to quote a finer figure.
    return f"less than 1 time in {'1,000' if p < 0.001 else '100'}"
