"""Taking a seat: by an invite, as someone new or as someone who played here before."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from characters import throttle
from characters.access import Request, get_gm, get_member
from characters.actions import accounts, membership
from characters.forms.accounts import NameForm
from characters.forms.base import cleaned
from characters.invites import find_invite
from characters.models import Campaign, Membership
from characters.views.replies import changed
from characters.views.signin import sign_in
from rolls.actions import seats
from rolls.forms.seats import SeatForm


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    campaign = find_invite(request, code)
    if request.user.is_authenticated and campaign.members.filter(user=request.user).exists():
        return redirect(campaign)
    return _ask_who(request, campaign, None)


def choose_again(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    if "withdraw" in request.POST:
        seats.withdraw_claim(member)
        return redirect("choose-again", campaign_id)
    return _ask_who(request, member.campaign, member)


def _ask_who(request: HttpRequest, campaign: Campaign, member: Membership | None) -> HttpResponse:
    user = request.user if request.user.is_authenticated else None
    seat_form = SeatForm(campaign, member, request.POST if "i_am" in request.POST else None)
    # A guest from a demo or a solo game has had no chance to give a name.
    nameless = user is None or user.is_unnamed
    named = "display_name" in request.POST or (user is None and not seat_form.is_bound)
    form = NameForm(request.POST or None if named else None) if nameless else None
    name = form.cleaned_data["display_name"] if form and form.is_valid() else ""
    # The page sends the name that it has already asked about. A program sends none, and just joins.
    is_in_doubt = request.POST.get("asked_about", name) != name and seat_form.narrow_to(name)
    if request.method != "POST" or (form and form.errors) or is_in_doubt:
        context = {"campaign": campaign, "form": form, "seat_form": seat_form, "seated": member}
        return render(request, "campaigns/join.html", context | {"namesake": is_in_doubt and name})
    claim = cleaned(seat_form)["i_am"] if seat_form.is_bound else None
    if user is None:
        throttle.NEW_ACCOUNTS.take(request)
        user = accounts.create_guest(name or accounts.UNNAMED)
        sign_in(request, user)
    elif name:
        accounts.rename_user(user, name)
    if claim:
        seats.claim_seat(member or membership.join_campaign(user, campaign), *claim)
    elif member:
        seats.withdraw_claim(member)
    else:
        membership.join_campaign(user, campaign)
    return redirect(campaign)


@require_POST
def claim_seat(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    seats.claim_seat(member, *cleaned(SeatForm(member.campaign, member, request.POST))["i_am"])
    return redirect(member.campaign)


@require_POST
def answer_claim(request: Request, campaign_id: int, claim_id: int) -> HttpResponse:
    confirmed = "confirm" in request.POST
    seats.answer_claim(get_gm(request.user, campaign_id), claim_id, confirmed)
    return changed("The seat has moved." if confirmed else "They stay, and can choose again.")
