from dataclasses import dataclass
from fractions import Fraction

from django.forms import BoundField
from django.http import HttpResponse
from django.shortcuts import redirect, render

from characters.actions.editing import StaleEdit
from characters.errors import Refused
from characters.forms.base import cleaned
from characters.models import Character, Membership, Trait, Visibility
from characters.views.editing import saved
from characters.views.replies import changed
from characters.web.access import Request, get_own_character
from characters.web.outbox import change_key, earlier_save
from rolls.actions import combat, targets
from rolls.actions.orders import Order, Terms, applied_tags
from rolls.forms.play import SplitForm
from rolls.rules import RULES
from rolls.rules.base import Test


@dataclass(frozen=True)
class Threat:
    field: BoundField
    faces: int
    # Each stat that it may attack with, and that stat's chance to hit.
    chances: list[tuple[Trait, Fraction | None]]


def split(request: Request, character_id: int) -> HttpResponse:
    """The split page. A row of the GM's screen fetches a shorter form from here."""
    member, defender = get_own_character(request.user, character_id)
    defence = combat.defence_of(defender)
    opponents = combat.opponents(defender).prefetch_related("rows", "tags")
    attackers = sorted(opponents, key=lambda one: one.npc == defender.npc)
    stored = combat.split_of(defender)
    declared = {one.attacker: one.share for one in stored if one.attacker in attackers}
    initial = {f"share-{attacker.public_id}": share for attacker, share in declared.items()}
    data, now = request.POST.copy(), combat.split_in_words(stored)
    form = SplitForm(attackers, defence.value, data or None, initial=initial | {"opened": now})
    # The page also posts each keystroke, for the chances. Those posts name no button.
    is_pressed = bool(data.keys() & {"save", "evenly", "clear"})
    is_a_preview = bool(request.htmx) and not is_pressed and "draft" not in data
    is_from_a_dialog = is_pressed and bool(request.htmx or change_key(request))
    try:
        opened = data.get("opened", "")
        if earlier := earlier_save(data):
            shares = _wanted(SplitForm(attackers, defence.value, earlier), defender, defence.value)
            opened = combat.shares_in_words(shares)
        if "draft" in data:
            combat.require_split_as_opened(defender, opened)
        elif form.is_bound and not is_a_preview:
            combat.split_defence(member, defender, _wanted(form, defender, defence.value), opened)
            return changed() if is_from_a_dialog else saved(request, redirect(defender))
    except Refused as refusal:
        if is_from_a_dialog:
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
        "saved": now,
        "is_a_preview": is_a_preview,
        "left": defence.value - sum(shares.values()),
        "threats": [
            Threat(form[name], faced[attacker], _chances(member, attacker, faced[attacker]))
            for name, attacker in form.attackers.items()
        ],
    }
    is_for_a_row = request.htmx and request.method == "GET"
    return render(request, "screen/_split.html" if is_for_a_row else "sheet/split.html", context)


def _wanted(form: SplitForm, defender: Character, defence: int) -> dict[Character, int]:
    if "clear" in form.data:
        return {}
    cleaned(form)
    if "evenly" not in form.data:
        return form.shares()
    marked = [attacker for attacker, share in form.shares().items() if share]
    # Whoever has come on stage since the form was shown is no part of it.
    shown = [attacker for name, attacker in form.attackers.items() if name in form.data]
    everyone = shown or list(form.attackers.values())
    other_side = [attacker for attacker in everyone if attacker.npc != defender.npc]
    return combat.even_shares(defence, marked or other_side or everyone)


def _chances(
    member: Membership, attacker: Character, faces: int
) -> list[tuple[Trait, Fraction | None]]:
    """Each stat's chance, as its roll would be made with the tags that are on."""
    # The chance to hit would give an NPC's Attack away.
    if attacker.npc and not member.is_gm:
        return []
    campaign = attacker.campaign = member.campaign
    tags = applied_tags(list(attacker.tags.all()), Order())
    terms = Terms("", 0, faces, Visibility.PUBLIC, tags=tags)
    return [
        (stat, RULES[campaign.system].chance(terms.attempt(campaign, Test.STANDARD, stat, None)))
        for stat in targets.attack_stats(attacker, attacker.rows.all())
    ]
