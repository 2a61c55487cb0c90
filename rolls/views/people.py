"""The invite page, the People page, and moving a seat."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters import throttle
from characters.access import Request, get_gm, get_member
from characters.actions import accounts, membership
from characters.forms.accounts import NameForm
from characters.forms.base import cleaned
from characters.invites import SharedLink, find_invite
from characters.views.replies import changed
from characters.views.signin import sign_in
from rolls.actions import seats
from rolls.forms.seats import SeatForm
from rolls.models import Webhook
from rolls.pages.feed import Feed
from rolls.views.live import feed_for, update


@login_not_required
def join(request: HttpRequest, code: str) -> HttpResponse:
    campaign = find_invite(request, code)
    user = request.user if request.user.is_authenticated else None
    if user and campaign.members.filter(user=user).exists():
        return redirect(campaign)
    seat_form = SeatForm(campaign, None, request.POST if "i_am" in request.POST else None)
    # A guest from a demo or a solo game has had no chance to give a name.
    nameless = user is None or user.is_unnamed
    named = "display_name" in request.POST or (user is None and not seat_form.is_bound)
    form = NameForm(request.POST or None if named else None) if nameless else None
    if request.method != "POST" or (form and form.errors):
        context = {"campaign": campaign, "form": form, "seat_form": seat_form}
        return render(request, "campaigns/join.html", context)
    name = cleaned(seat_form)["i_am"][0] if seat_form.is_bound else ""
    if form and form.is_bound:
        name = form.cleaned_data["display_name"]
    if user is None:
        throttle.NEW_ACCOUNTS.take(request)
        user = accounts.create_guest(name)
        sign_in(request, user)
    elif nameless and name:
        accounts.rename_user(user, name)
    member = membership.join_campaign(user, campaign)
    if seat_form.is_bound:
        seats.claim_seat(member, *seat_form.cleaned_data["i_am"])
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
    return changed("The seat has moved." if confirmed else "They stay, as a new player.")


def people(request: Request, campaign_id: int) -> HttpResponse:
    feed = Feed(get_member(request.user, campaign_id))
    context = _context(feed) | {"member": feed.member, "feed": feed}
    if feed.member.is_gm:
        path = reverse("join", args=[feed.member.campaign.invite_code])
        context["invite"] = SharedLink.to(request, path)
    return render(request, "campaigns/people.html", context)


def people_feed(request: Request, campaign_id: int) -> HttpResponse:
    feed = feed_for(request, get_member(request.user, campaign_id))
    context = _context(feed)
    return update(request, "campaigns/people_update.html", feed, context["layout"], context)


def _context(feed: Feed) -> dict[str, Any]:
    campaign, is_gm = feed.member.campaign, feed.member.is_gm
    return {
        "layout": feed.layout(is_gm and campaign.invite_code),
        "members": campaign.members.select_related("user"),
        "seat_form": SeatForm(campaign, feed.member),
        "has_discord": Webhook.objects.filter(campaign=campaign).exists(),
        "party": campaign.characters.party().select_related("owner") if is_gm else [],
    }
