from dataclasses import dataclass
from fractions import Fraction

from django.forms import BoundField
from django.http import HttpResponse
from django.shortcuts import redirect, render

from characters.access import Request, get_own_character
from characters.errors import Refused
from characters.history import sheet_of
from characters.models import Character, Membership
from characters.sheet import Row
from rolls.actions import combat
from rolls.forms.play import SplitForm
from rolls.rules import RULES
from rolls.rules.base import Attempt


@dataclass(frozen=True)
class Threat:
    field: BoundField
    faces: int
    stat: Row | None
    chance: Fraction | None


def split(request: Request, character_id: int) -> HttpResponse:
    member, defender = get_own_character(request.user, character_id)
    defence = combat.defence_of(defender)
    attackers = list(combat.opponents(defender).prefetch_related("rows"))
    declared = {share.attacker: share.share for share in combat.split_of(defender)}
    initial = {f"share-{attacker.pk}": share for attacker, share in declared.items()}
    form = SplitForm(attackers, defence.value, request.POST or None, initial=initial)
    shares = form.shares() if form.is_bound else declared

    if "clear" in request.POST or (form.is_valid() and not request.htmx):
        try:
            combat.split_defence(member, defender, {} if "clear" in request.POST else shares)
            return redirect(defender)
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {
        "member": member,
        "character": defender,
        "form": form,
        "defence": defence,
        "left": defence.value - sum(shares.values()),
        "threats": [
            _threat(
                member, form[name], attacker, shares.get(attacker, 0 if shares else defence.value)
            )
            for name, attacker in form.attackers.items()
        ],
    }
    return render(request, "sheet/split.html", context)


def _threat(member: Membership, field: BoundField, attacker: Character, faces: int) -> Threat:
    stat = sheet_of(attacker, attacker.rows.all()).attack
    # The chance to hit would give an NPC's Attack away.
    if stat is None or (attacker.npc and not member.is_gm):
        return Threat(field, faces, None, None)
    attempt = Attempt(value=stat.value, difficulty=faces)
    return Threat(field, faces, stat, RULES[member.campaign.system].chance(attempt))
