"""Geometry for the two kinds of SVG chart. Templates draw them, always beside the figures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil
from typing import SupportsFloat, TypeVar

WIDTH, HEIGHT = 300, 100
MOST_TICKS = 12

Label = TypeVar("Label", int, str)


@dataclass(frozen=True)
class Bar:
    label: str
    x: float
    y: float
    width: float
    height: float
    middle: float
    labelled: bool
    marked: bool
    # The height of the figure that it is compared with, where that differs.
    other_y: float | None = None


@dataclass(frozen=True)
class BarChart:
    bars: list[Bar]
    top: float


def bar_chart(
    values: Mapping[Label, SupportsFloat],
    marked: Sequence[Label] = (),
    top: float = 0,
    beside: Mapping[Label, SupportsFloat] | None = None,
) -> BarChart:
    others: Mapping[Label, SupportsFloat] = beside or values
    top = top or max(map(float, [*values.values(), *others.values()])) or 1
    slot, every = WIDTH / len(values), ceil(len(values) / MOST_TICKS)
    bars = []
    for index, (key, value) in enumerate(values.items()):
        height = HEIGHT * float(value) / top
        box = (slot * (index + 0.1), HEIGHT - height, slot * 0.8, height, slot * (index + 0.5))
        x, y, width, height, middle = (round(number, 2) for number in box)
        other = None if others[key] == value else round(HEIGHT * (1 - float(others[key]) / top), 2)
        labelled = index % every == 0
        bars.append(Bar(str(key), x, y, width, height, middle, labelled, key in marked, other))
    return BarChart(bars, top)


@dataclass(frozen=True)
class StepChart:
    path: str
    top: int


def step_chart(values: Sequence[int]) -> StepChart:
    top = max(*values, 1)
    step = WIDTH / len(values)
    moves = (f"V{HEIGHT * (1 - value / top):.1f}h{step:.3f}" for value in values)
    return StepChart(f"M0 {HEIGHT * (1 - values[0] / top):.1f}{''.join(moves)}", top)


def clock_segments(count: int) -> list[str]:
    """The paths of a dial of radius 10 in so many equal parts, clockwise from the top."""
    if count == 1:
        return ["M0-10A10 10 0 0 1 0 10A10 10 0 0 1 0-10Z"]
    angles = (math.tau * part / count for part in range(count + 1))
    points = [f"{10 * math.sin(angle):.2f} {-10 * math.cos(angle):.2f}" for angle in angles]
    return [f"M0 0L{start}A10 10 0 0 1 {end}Z" for start, end in pairwise(points)]
