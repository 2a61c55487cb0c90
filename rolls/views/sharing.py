"""The display and shared rolls: the pages that need no account, and those that make their links."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from characters.actions.membership import configure_campaign
from characters.models import Campaign, Membership
from characters.text import one_line
from characters.web.access import Request, get_gm
from characters.web.invites import SharedLink
from rolls.actions import sharing
from rolls.models import Share
from rolls.pages.display import Display
from rolls.pages.feed import Feed, layout_of
from rolls.review.shared import Shared
from rolls.views.live import feed_for, update
from rolls.visibility import get_roll


def _unlisted(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    response = render(request, template, context)
    response["X-Robots-Tag"] = "noindex, nofollow"
    return response


def _display(request: HttpRequest, code: str) -> tuple[Membership, dict[str, Any]]:
    """An unsaved seat with no user, which sees what the whole table does, and the page's parts."""
    campaign = get_object_or_404(Campaign.objects.undeleted(), display_code=one_line(code))
    context: dict[str, Any] = {"display": Display(campaign), "overlay": "overlay" in request.GET}
    context |= {"layout": layout_of("display"), "via": campaign.display_code}
    # An overlay is seen by a stream's whole audience.
    if campaign.display_invite and not context["overlay"]:
        context["invite"] = SharedLink.to(request, reverse("join", args=[campaign.invite_code]))
    return Membership(campaign=campaign), context


@login_not_required
@require_safe
def display(request: HttpRequest, code: str) -> HttpResponse:
    seat, context = _display(request, code)
    return _unlisted(request, "outside/display.html", context | {"feed": Feed(seat)})


@login_not_required
@require_safe
def display_feed(request: Request, code: str) -> HttpResponse:
    seat, context = _display(request, code)
    feed = feed_for(request, seat)
    return update(request, "outside/display.html#board", feed, context["layout"], context)


def display_settings(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    if request.method == "POST":
        if "revoke" in request.POST:
            sharing.revoke_display(gm)
        elif "invite" in request.POST:
            configure_campaign(gm, {"display_invite": request.POST["invite"] == "show"})
        else:
            sharing.open_display(gm)
        return redirect("display-settings", campaign_id)
    code = gm.campaign.display_code
    link = code and SharedLink.to(request, reverse("display", args=[code]))
    return render(request, "campaigns/display.html", {"member": gm, "link": link})


@require_POST
def share(request: Request, roll_id: int) -> HttpResponse:
    member, roll = get_roll(request.user, roll_id)
    (sharing.revoke_share if "revoke" in request.POST else sharing.share_roll)(member, roll)
    return redirect(f"{roll.get_absolute_url()}#sharing")


@login_not_required
@require_safe
def shared_roll(request: HttpRequest, code: str) -> HttpResponse:
    sharers = Campaign.objects.undeleted().filter(allow_sharing=True)
    links = Share.objects.filter(roll__campaign__in=sharers).select_related("roll")
    # Forums take the full stop or the bracket after a link to be part of it.
    link = get_object_or_404(links, code=one_line(code).rstrip(".,)!"))
    return _unlisted(
        request, "outside/roll.html", {"shared": Shared.of(request, link), "via": link.code}
    )
