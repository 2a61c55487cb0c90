from dataclasses import dataclass
from fractions import Fraction

from django.forms import BoundField
from django.http import HttpResponse
from django.shortcuts import redirect, render

from characters.access import Request, get_own_character
from characters.actions.editing import StaleEdit
from characters.errors import Refused
from characters.forms.base import cleaned
from characters.history import sheet_of
from characters.models import Character, Membership
from characters.sheet import Row
from characters.views.editing import saved
from characters.views.replies import changed
from rolls.actions import combat
from rolls.forms.play import SplitForm
from rolls.rules import RULES
from rolls.rules.base import Attempt
from rolls.visibility import Viewer


@dataclass(frozen=True)
class Threat:
    field: BoundField
    faces: int
    # Each stat that it may attack with, and that stat's chance to hit.
    chances: list[tuple[Row, Fraction | None]]


def split(request: Request, character_id: int) -> HttpResponse:
    """The split page. It also takes the same form from a row of the GM's screen."""
    member, defender = get_own_character(request.user, character_id)
    defence = combat.defence_of(defender)
    attackers = sorted(
        combat.opponents(defender).prefetch_related("rows"), key=lambda c: c.npc == defender.npc
    )
    stored = combat.split_of(defender)
    declared = {one.attacker: one.share for one in stored if one.attacker in attackers}
    initial = {f"share-{attacker.pk}": share for attacker, share in declared.items()}
    data, now = request.POST.copy(), combat.split_in_words(stored)
    form = SplitForm(attackers, defence.value, data or None, initial=initial | {"opened": now})
    # htmx also posts each keystroke, for the chances. Those posts name no button.
    pressed = data.keys() & {"save", "evenly", "clear"}
    try:
        if "draft" in data:
            combat.require_split_as_opened(defender, data.get("opened", ""))
        elif pressed or (form.is_bound and not request.htmx):
            shares = _wanted(form, defender, defence.value)
            combat.split_defence(member, defender, shares, data.get("opened", ""))
            return changed() if request.htmx else saved(request, redirect(defender))
    except Refused as refusal:
        if request.htmx:
            raise
        form.add_error(None, str(refusal))
        # Someone who has now been told of another split may replace it.
        if isinstance(refusal, StaleEdit):
            data["opened"] = now
    shares = form.shares() if form.is_bound else declared
    is_split = shares if form.is_bound else stored
    faced = {one: shares.get(one, 0) if is_split else defence.value for one in attackers}
    context = {
        "member": member,
        "character": defender,
        "form": form,
        "defence": defence,
        "left": defence.value - sum(shares.values()),
        "threats": [
            Threat(form[name], faced[attacker], _chances(member, attacker, faced[attacker]))
            for name, attacker in form.attackers.items()
        ],
    }
    return render(request, "sheet/split.html", context)


def _wanted(form: SplitForm, defender: Character, defence: int) -> dict[Character, int]:
    if "clear" in form.data:
        return {}
    cleaned(form)
    if "evenly" not in form.data:
        return form.shares()
    marked = [attacker for attacker, share in form.shares().items() if share]
    everyone = list(form.attackers.values())
    other_side = [attacker for attacker in everyone if attacker.npc != defender.npc]
    return combat.even_shares(defence, marked or other_side or everyone)


def _chances(
    member: Membership, attacker: Character, faces: int
) -> list[tuple[Row, Fraction | None]]:
    # The chance to hit would give an NPC's Attack away.
    if attacker.npc and not member.is_gm:
        return []
    stats = sheet_of(attacker, attacker.rows.all()).attacks
    if len(stats) > 1:
        viewer = Viewer.of(member)
        rolls = viewer.rolls().filter(viewer.knows("trait_pk"), character=attacker)
        attacks = rolls.exclude(defender_name="").order_by("-position")
        last_used = attacks.values_list("trait_pk", flat=True).first()
        stats = [stat for stat in stats if stat.pk == last_used] or stats
    rules = RULES[member.campaign.system]
    return [(stat, rules.chance(Attempt(value=stat.value, difficulty=faces))) for stat in stats]
