"""The People page."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from characters.web.access import Request, get_member
from characters.web.invites import SharedLink
from rolls.forms.seats import SeatForm
from rolls.models import Webhook
from rolls.pages.feed import Feed
from rolls.views.live import feed_for, update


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
    return update(request, "campaigns/people.html#update", feed, context["layout"], context)


def _context(feed: Feed) -> dict[str, Any]:
    campaign, is_gm = feed.member.campaign, feed.member.is_gm
    return {
        "layout": feed.layout(is_gm and campaign.invite_code),
        "members": campaign.members.select_related("user"),
        "seat_form": SeatForm(campaign, feed.member),
        "has_discord": Webhook.objects.filter(campaign=campaign).exists(),
        "party": campaign.characters.party().select_related("owner") if is_gm else [],
    }
