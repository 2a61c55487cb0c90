"""The workshop's figures: a variant's odds beside those of the rules that it is compared with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from characters.models import Character, Trait
from characters.models.pools import karma_among
from characters.sheets.systems import SYSTEMS
from characters.sheets.variants import SKILL_LEVELS, Variant
from rolls.charts import BarChart, bar_chart
from rolls.rules import odds, rules_of
from rolls.rules.base import Attempt, Rules
from rolls.rules.dice import Dice

TESTS_IN_A_RUN = 20
_MOST_OUTPUT_ROWS = 24
_MOST_ATTACKERS = 4


class Figure(NamedTuple):
    """A `chance`, a `mean`, or `plain` words or numbers, under each of the two sets of rules."""

    value: Fraction | int | str
    was: Fraction | int | str
    kind: str = "chance"

    @property
    def differs(self) -> bool:
        return self.value != self.was


@dataclass
class Grid:
    title: str
    headings: Sequence[str]
    rows: list[tuple[object, list[Figure]]]
    chart: BarChart | None = None
    note: str = ""


def _plain(value: int | str) -> Figure:
    return Figure(value, value, "plain")


def _chart(figures: dict[str, Figure], top: float = 1) -> BarChart:
    return bar_chart(
        {label: Fraction(figure.value) for label, figure in figures.items()},
        marked=[label for label, figure in figures.items() if figure.differs],
        beside={label: Fraction(figure.was) for label, figure in figures.items()},
        top=top,
    )


def _skill_headings(skills: Iterable[int]) -> list[str]:
    return [f"Skill {skill}" if skill else "No Skill" for skill in skills]


def _rows_of_kind(character: Character, kind: Trait.Kind) -> list[Trait]:
    return [row for row in character.rows.all() if row.kind == kind]


class LadderFigures:
    """For Five by Five."""

    def __init__(self, variant: Variant, other: Variant, target: int, karma: int) -> None:
        self.variant, self.target, self.karma = variant, target, karma
        self.game = SYSTEMS[variant.system]
        self._ours = odds.LadderOdds(rules_of(variant))
        self._theirs = odds.LadderOdds(rules_of(other))

    def _figure(
        self, measure: Callable[[odds.LadderOdds, int], Fraction], attempt: Attempt
    ) -> Figure:
        value, was = (
            measure(side, side.rules.target(attempt) or 0) for side in (self._ours, self._theirs)
        )
        return Figure(value, was)

    def _success(self, attempt: Attempt, karma: int) -> Figure:
        return self._figure(lambda side, target: side.success(target, karma), attempt)

    @property
    def headline(self) -> Figure:
        return self._success(Attempt(difficulty=self.target), self.karma)

    @cached_property
    def _attempts(self) -> dict[int, list[Attempt]]:
        skills = SKILL_LEVELS if self.game.skills else (0,)
        values = self.game.traits.values
        return {value: [Attempt(value=value, skill=skill) for skill in skills] for value in values}

    @cached_property
    def overall(self) -> Figure:
        """The mean chance with Karma in hand, over every Trait and Skill."""
        every = [self._success(one, self.karma) for row in self._attempts.values() for one in row]
        value, was = (sum(Fraction(figure[side]) for figure in every) for side in (0, 1))
        return Figure(Fraction(value, len(every)), Fraction(was, len(every)))

    def grids(self) -> Iterator[Grid]:
        yield self._grid("Success before Karma", lambda one: self._success(one, 0))
        with_karma = f"Success with {self.karma} Karma in hand"
        yield self._grid(with_karma, lambda one: self._success(one, self.karma))
        criticals = self._grid("Criticals", lambda one: self._figure(odds.LadderOdds.critical, one))
        criticals.chart = None
        yield criticals
        yield self._run()

    def _grid(self, title: str, figure: Callable[[Attempt], Figure]) -> Grid:
        rows = {value: list(map(figure, row)) for value, row in self._attempts.items()}
        bars = {
            f"{value}+{skill}" if skill else str(value): cell
            for value, row in rows.items()
            for skill, cell in enumerate(row)
        }
        columns = _skill_headings(SKILL_LEVELS) if self.game.skills else ["Chance"]
        return Grid(title, ["Trait", *columns], list(rows.items()), _chart(bars))

    def _run(self) -> Grid:
        karma = self.variant.starting_karma
        ours, theirs = (
            side.run(self.target, karma, TESTS_IN_A_RUN) for side in (self._ours, self._theirs)
        )
        names = ("Successes", "Karma earned", "Karma spent")
        return Grid(
            f"{TESTS_IN_A_RUN} tests at target {self.target}",
            ["What", "On average"],
            [
                (name, [Figure(value, was, "mean")])
                for name, value, was in zip(names, ours, theirs, strict=True)
            ],
            note=f"The player starts with {karma} Karma, and spends it on every failure they can: "
            "on steps if they can afford those, and otherwise on a second try.",
        )

    def of_character(self, character: Character) -> Grid:
        pool = karma_among(list(character.pools.all()))
        karma = pool.balance if pool else 0
        skills = sorted({0, *(row.value for row in _rows_of_kind(character, Trait.Kind.SKILL))})
        rows: list[tuple[object, list[Figure]]] = [
            (
                f"{trait.name} {trait.value}",
                [self._success(Attempt(value=trait.value, skill=skill), karma) for skill in skills],
            )
            for trait in _rows_of_kind(character, Trait.Kind.TRAIT)
        ]
        columns = _skill_headings(skills) if self.game.skills else ["Chance"]
        return Grid(character.name, ["Trait", *columns], rows, note=f"With their {karma} Karma.")


class DiceFigures:
    """For dice against a difficulty. With none given, each system gets an even match."""

    def __init__(
        self,
        variant: Variant,
        other: Variant,
        foil_system: str,
        value: int,
        modifier: int,
        difficulty: int | None,
        foil: int | None,
    ) -> None:
        self._ours, self._theirs = rules_of(variant), rules_of(other)
        self._foil, self._foil_name = rules_of(Variant.of(foil_system)), SYSTEMS[foil_system].name
        self.value, self.modifier = value, modifier
        self.dice, self.other_dice = self._dice(self._ours), self._dice(self._theirs)
        self.difficulty = odds.even_difficulty(self.dice) if difficulty is None else difficulty
        self._foil_defence = odds.even_difficulty(self._dice(self._foil)) if foil is None else foil

    def _dice(self, rules: Rules) -> Dice:
        return rules.dice(Attempt(value=self.value, modifier=self.modifier))

    def _chance(self, attempt: Attempt) -> Figure:
        return Figure(self._ours.chance(attempt) or 0, self._theirs.chance(attempt) or 0)

    @property
    def headline(self) -> Figure:
        attempt = Attempt(value=self.value, modifier=self.modifier, difficulty=self.difficulty)
        return self._chance(attempt)

    def grids(self) -> Iterator[Grid]:
        yield from self._outputs()
        attack, defences = self.value + self.modifier, (self.difficulty, self._foil_defence)
        yield self._fights(
            "Splitting the Defence evenly",
            "Attackers",
            {n: (attack, *(d // n for d in defences)) for n in range(1, _MOST_ATTACKERS + 1)},
        )
        doubled = self._fights(
            "Doubling the stat and the difficulty",
            "Times",
            {times: (attack * times, *(d * times for d in defences)) for times in (1, 2, 4)},
        )
        doubled.note = (
            "This is the test from the Dicex essay. Dice that stay the same while the numbers "
            "grow swing the odds to certain or impossible."
        )
        yield doubled

    def _outputs(self) -> Iterator[Grid]:
        """A wide spread is gathered into bands."""
        both = (self.dice, self.other_dice)
        lowest, highest = min(one.lowest for one in both), max(one.highest for one in both)
        width = ceil((highest - lowest + 1) / _MOST_OUTPUT_ROWS)
        starts = range(lowest, highest + width + 1, width)
        ours, theirs = (odds.chances_to_reach(one, starts) for one in both)
        steps = zip(starts, pairwise(ours), pairwise(theirs), strict=False)
        spread, reach = {}, {}
        for start, (our_start, our_next), (their_start, their_next) in steps:
            spread[str(start)] = Figure(our_start - our_next, their_start - their_next)
            reach[str(start)] = Figure(our_start, their_start)
        band = "{}" if width == 1 else "{} to {}"
        yield Grid(
            "The spread of outputs",
            ["Output", "Chance"],
            [(band.format(at, int(at) + width - 1), [cell]) for at, cell in spread.items()],
            _chart(spread, top=0),
        )
        yield Grid(
            "Against each difficulty",
            ["Difficulty", "Chance"],
            [(difficulty, [cell]) for difficulty, cell in reach.items()],
            _chart(reach),
        )

    def _fights(self, title: str, heading: str, fights: dict[int, tuple[int, ...]]) -> Grid:
        """Each fight is an attack, the Defence that it faces, and the one in the other system."""
        rows: dict[int, list[Figure]] = {}
        for number, (attack, defence, foil_defence) in fights.items():
            hits = self._chance(Attempt(value=attack, difficulty=defence))
            foil = self._foil.chance(Attempt(value=attack, difficulty=foil_defence)) or 0
            rows[number] = [
                *(_plain(attack), _plain(defence), hits),
                *(_plain(foil_defence), Figure(foil, foil)),
            ]
        headings = [heading, "Attack", "Faces", "Hits", f"In {self._foil_name}", "Hits"]
        chart = _chart({str(number): row[2] for number, row in rows.items()})
        return Grid(title, headings, list(rows.items()), chart)

    def of_character(self, character: Character) -> Grid:
        rows: list[tuple[object, list[Figure]]] = []
        for stat in _rows_of_kind(character, Trait.Kind.TRAIT):
            attempt = Attempt(value=stat.value, difficulty=self.difficulty)
            ours, theirs = (str(rules.dice(attempt)) for rules in (self._ours, self._theirs))
            dice = Figure(ours, theirs, "plain")
            rows.append((f"{stat.name} {stat.value}", [dice, self._chance(attempt)]))
        return Grid(character.name, ["Stat", "Dice", f"Against {self.difficulty}"], rows)
