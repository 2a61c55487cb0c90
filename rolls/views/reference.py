"""The rules page: the authors' games, and a table's own changes to its one."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import render

from characters.sheets.systems import LADDER, LEVELS, SUGGESTED_KARMA, SYSTEMS
from characters.sheets.variants import SKILL_LEVELS, Variant
from characters.web.access import Request, get_member
from rolls.forms.workshop import query_of
from rolls.rules import rules_of
from rolls.rules.base import Attempt
from rolls.rules.variant_words import changes_in_words

_INPUTS_SHOWN = 12


@login_not_required
def rules(request: Request) -> HttpResponse:
    return render(request, "reference/rules.html", _authors())


def campaign_rules(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    variant = member.campaign.variant
    own = {
        "changes": changes_in_words(variant),
        "query": query_of(variant),
        "table": "table" in variant.changes and _skill_table(variant),
        "dicex": "sides" in variant.game.variant_keys and _dice_by_input(variant),
    }
    return render(request, "reference/rules.html", _authors() | {"member": member, "own": own})


def _authors() -> dict[str, Any]:
    five = Variant.of("five-by-five")
    return {
        "systems": SYSTEMS.values(),
        "suggested_karma": SUGGESTED_KARMA,
        "ladder": {step: rules_of(five).chance(Attempt(difficulty=step)) for step in LADDER},
        "table": _skill_table(five),
        "dicex": _dice_by_input(Variant.of("dicex")),
    }


def _skill_table(variant: Variant) -> dict[int, list[tuple]]:
    """For each Trait, the target and the chance with each Skill."""
    five = rules_of(variant)
    rows = {t: [Attempt(value=t, skill=skill) for skill in SKILL_LEVELS] for t in LEVELS}
    return {t: [(five.target(one), five.chance(one)) for one in row] for t, row in rows.items()}


def _dice_by_input(variant: Variant) -> dict[int, object]:
    dicex = rules_of(variant)
    return {points: dicex.dice(Attempt(value=points)) for points in range(_INPUTS_SHOWN)}
