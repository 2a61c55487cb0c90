"""The public pages: rules and odds."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import render

from characters.errors import BadInput
from characters.sheets.systems import LADDER, SUGGESTED_KARMA, SYSTEMS
from characters.web.access import Request
from rolls.charts import bar_chart
from rolls.forms.odds import CompareForm, DiceForm, LadderForm, OddsForm
from rolls.rules import RULES, odds
from rolls.rules.base import Attempt

MOST_ATTACKERS = 4


@login_not_required
def rules(request: Request) -> HttpResponse:
    context = {
        "systems": SYSTEMS.values(),
        "suggested_karma": SUGGESTED_KARMA,
        "ladder": odds.ladder_chances(),
        "table": odds.trait_and_skill_table(),
        "dicex": {points: RULES["dicex"].dice(Attempt(value=points)) for points in range(12)},
    }
    return render(request, "reference/rules.html", context)


def _odds_page(
    request: Request, template: str, kind: type[OddsForm], figures: Callable[..., dict[str, Any]]
) -> HttpResponse:
    form = kind(request.GET, typing=bool(request.htmx))
    if not form.is_valid():
        return render(
            request, template, {"form": form}, status=200 if request.htmx else BadInput.status
        )
    return render(
        request, template, {"form": form} | form.cleaned_data | figures(**form.cleaned_data)
    )


@login_not_required
def ladder_odds(request: Request) -> HttpResponse:
    return _odds_page(request, "reference/ladder_odds.html", LadderForm, _ladder)


def _ladder(target: int, karma: int) -> dict[str, Any]:
    ladder = odds.ladder_chances()
    by_karma = {held: odds.chance_with_karma(target, held) for held in range(len(LADDER))}
    return {
        "ladder": ladder,
        "ladder_chart": bar_chart(ladder, [target], top=1),
        "table": odds.trait_and_skill_table(),
        "outcomes": odds.outcome_chances(target),
        "with_karma": odds.chance_with_karma(target, karma),
        "by_karma": by_karma,
        "karma_chart": bar_chart(by_karma, [karma], top=1),
        "earnings": odds.karma_per_test(),
    }


@login_not_required
def dice_odds(request: Request) -> HttpResponse:
    return _odds_page(request, "reference/dice_odds.html", DiceForm, _dice)


def _dice(system: str, value: int, modifier: int, difficulty: int) -> dict[str, Any]:
    attempt = Attempt(value=value, modifier=modifier, difficulty=difficulty)
    dice = RULES[system].dice(attempt)
    exactly, at_least = dice.distribution(), odds.chances_to_reach(dice)
    return {
        "dice": dice,
        "mean": float(dice.mean),
        "chance": RULES[system].chance(attempt),
        "outputs": [(total, exactly[total], at_least[total]) for total in exactly],
        "exactly_chart": bar_chart(exactly, range(difficulty, dice.highest + 1)),
        "at_least_chart": bar_chart(at_least, [difficulty], top=1),
    }


@login_not_required
def compare_odds(request: Request) -> HttpResponse:
    return _odds_page(request, "reference/compare_odds.html", CompareForm, _compare)


def _compare(value: int, **defences: int | None) -> dict[str, Any]:
    columns = []
    for key, given in defences.items():
        rules = RULES[key]
        defence = odds.even_difficulty(rules, value) if given is None else given
        split = {n: odds.compared(rules, value, defence // n) for n in range(1, MOST_ATTACKERS + 1)}
        scaled = {n: odds.compared(rules, value * n, defence * n) for n in (1, 2, 3, 4)}
        charts = [
            bar_chart({n: row.chance or 0 for n, row in t.items()}, top=1) for t in (split, scaled)
        ]
        columns.append(
            {"name": SYSTEMS[key].name, "split": split, "scaled": scaled, "charts": charts}
        )
    return {"columns": columns}
