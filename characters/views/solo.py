"""One person and one character. They get a campaign of their own, which friends can join later."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.actions import accounts, editing, looks, membership
from characters.errors import Refused
from characters.forms.accounts import NameForm
from characters.forms.base import cleaned
from characters.forms.campaigns import SoloForm
from characters.history import read_sheet
from characters.models import Membership, User
from characters.sheets.systems import KARMA, SUGGESTED_KARMA, SYSTEMS
from characters.sheets.variants import Variant
from characters.views.signin import require_open_signup, user_or_new_guest
from characters.web import throttle
from characters.web.access import Request, get_own_character

_NAME = "Solo game"


def empty_campaign(request: HttpRequest, user: User, variant: Variant) -> Membership:
    """Going back from the builder and trying again leaves no second empty one."""
    seats = user.memberships.undeleted().filter(is_gm=True, campaign__characters=None)
    for seat in seats.filter(campaign__name=_NAME).select_related("campaign"):
        if seat.campaign.variant == variant:
            return seat
    throttle.take_campaign(request, user)
    return membership.create_campaign(user, _NAME, variant.system, variant.changes)


def _as_suggested(system: str) -> Variant:
    karma = SUGGESTED_KARMA if KARMA in SYSTEMS[system].points else 0
    return Variant.of(system, {"starting_karma": karma})


@login_not_required
def start(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        require_open_signup()
    form = SoloForm(request.POST or None)
    if not form.is_valid():
        return render(request, "campaigns/solo.html", {"form": form, "karma": SUGGESTED_KARMA})
    variant = _as_suggested(form.cleaned_data["system"])
    gm = empty_campaign(request, user_or_new_guest(request), variant)
    return redirect(reverse("build", args=[gm.campaign_id], query={"cast": editing.Cast.MINE}))


@require_POST
def keep(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    if not member.campaign.expires_at:
        raise Refused(f"{character} is in no demo, and is kept already.")
    sheet = read_sheet(character).model_copy(update={"npc": False})
    with transaction.atomic():
        if "display_name" in request.POST:
            accounts.rename_user(request.user, cleaned(NameForm(request.POST))["display_name"])
        gm = empty_campaign(request, request.user, _as_suggested(member.campaign.system))
        [kept] = editing.create_characters(gm, [sheet], origin="Kept from the demo")
        looks.take_looks(kept, character.portrait_id, character.colour)
    messages.success(request, f"{kept} is yours to keep.")
    return redirect(kept)
