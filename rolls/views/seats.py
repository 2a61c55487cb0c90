"""Taking a seat: by an invite, as someone new or as someone who played here before."""

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from characters.actions import accounts, membership
from characters.forms.accounts import NameForm
from characters.forms.base import cleaned
from characters.models import Campaign, Membership, User
from characters.views.replies import changed
from characters.views.signin import sign_in
from characters.web import throttle
from characters.web.access import Request, get_gm, get_member
from characters.web.invites import find_invite
from rolls.actions import seats
from rolls.forms.seats import SeatForm

_KEEP_YOUR_SEAT = (
    "Only this browser knows you, and a chat app's browser is apart from your usual one. "
    "To keep your seat, open Menu and then Account, and set a password or choose "
    "Use another device."
)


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
    seat_form = SeatForm(campaign, member, request.POST if "i_am" in request.POST else None)
    form = _name_form(request, is_claiming=seat_form.is_bound)
    name = form.cleaned_data["display_name"] if form and form.is_valid() else ""
    # The page sends the name that it has already asked about. A program sends none, and just joins.
    is_in_doubt = request.POST.get("asked_about", name) != name and seat_form.narrow_to(name)
    if request.method != "POST" or (form and form.errors) or is_in_doubt:
        context = {"campaign": campaign, "form": form, "seat_form": seat_form, "seated": member}
        return render(request, "campaigns/join.html", context | {"namesake": is_in_doubt and name})
    claim = cleaned(seat_form)["i_am"] if seat_form.is_bound else None
    user = _signed_in_as(request, name)
    seated = member or membership.join_campaign(user, campaign)
    if user.is_guest and not member:
        messages.info(request, _KEEP_YOUR_SEAT)
    if claim:
        seats.claim_seat(seated, *claim)
    elif member:
        seats.withdraw_claim(member)
    return redirect(campaign)


def _name_form(request: HttpRequest, is_claiming: bool) -> NameForm | None:
    """For a visitor, or a guest from a demo or a solo game, who has had no chance to give one."""
    if request.user.is_authenticated and not request.user.is_unnamed:
        return None
    is_needed = not (request.user.is_authenticated or is_claiming)
    return NameForm(request.POST or None if is_needed or "display_name" in request.POST else None)


def _signed_in_as(request: HttpRequest, name: str) -> User:
    """A visitor becomes a guest. With no name, whoever is signed in keeps theirs."""
    if request.user.is_authenticated:
        if name:
            accounts.rename_user(request.user, name)
        return request.user
    throttle.NEW_ACCOUNTS.take(request)
    guest = accounts.create_guest(name)
    sign_in(request, guest)
    return guest


@require_POST
def claim_seat(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    seats.claim_seat(member, *cleaned(SeatForm(member.campaign, member, request.POST))["i_am"])
    return redirect(member.campaign)


@require_POST
def answer_claim(request: Request, campaign_id: int, claim_id: int) -> HttpResponse:
    confirmed = "confirm" in request.POST
    seats.answer_claim(get_gm(request.user, campaign_id), claim_id, confirmed)
    return changed("The seat has moved." if confirmed else "They are told, and can choose again.")
