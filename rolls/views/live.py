"""What the views of the live pages share. static/js/live.js is the other end.

A page asks for an update with these headers:

- `Fivefold-Cursor`: the revision that it shows.
- `Fivefold-Layout`: its layout. If that is out of date, the reply tells it to reload.
- `Fivefold-Folded`: the ids of its closed lazy folds, which the reply leaves out.
- `Fivefold-Awaited`: its rolls on their way. `Fivefold-Landed` names those that the reply holds.

The reply is regions for htmx to swap in out of band, and `Fivefold-Revision` says how new they are.
`Fivefold-Secrecy` is the member's setting, which they may have changed on another device.
"""

import re
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from characters.models import Membership
from characters.views.replies import changed
from characters.web.access import Request, get_member
from characters.web.paging import read_cursor
from rolls.actions.rolling import has_landed
from rolls.models import Roll
from rolls.pages.feed import Feed

_MOST_AWAITED = 20


def wants_an_update(request: Request) -> bool:
    return "Fivefold-Cursor" in request.headers


def feed_for(request: Request, member: Membership) -> Feed:
    cursor = read_cursor(request.headers.get("Fivefold-Cursor"))
    return Feed(member, cursor, frozenset(request.headers.get("Fivefold-Folded", "").split()))


def rolled(member: Membership, roll: Roll) -> HttpResponse:
    is_new = roll.position == member.campaign.revision
    return changed("" if is_new else "That roll had already gone through.")


def regions(request: Request, template: str, feed: Feed, context: dict[str, Any]) -> HttpResponse:
    """Parts of a live page, with their revision, by which it ignores a reply that was overtaken."""
    response = render(request, template, context | {"feed": feed, "member": feed.member})
    response["Fivefold-Revision"] = feed.revision
    return response


def update(
    request: Request, template: str, feed: Feed, layout: str, context: dict[str, Any]
) -> HttpResponse:
    # A cursor from the future means that a backup was restored under the page.
    rewound = feed.cursor is not None and feed.cursor > feed.revision
    if rewound or request.headers.get("Fivefold-Layout", layout) != layout:
        return HttpResponseClientRefresh()
    response = regions(request, template, feed, context | {"out_of_band": True})
    response["Fivefold-Secrecy"] = feed.member.visibility
    if awaited := request.headers.get("Fivefold-Awaited"):
        response["Fivefold-Landed"] = ",".join(_landed(feed.member, awaited))
    return response


def _landed(member: Membership, awaited: str) -> list[str]:
    """Of the rolls that a page waits for, each as "character key", those now on it.

    A roll with no character has 0 for one.
    """
    rolls = re.findall(r"([0-9]{1,18}) ([0-9a-f -]+)", awaited)[:_MOST_AWAITED]
    return [f"{pk} {key}" for pk, key in rolls if has_landed(member, int(pk) or None, key)]


def news_feed(request: Request, campaign_id: int) -> HttpResponse:
    """The update of a page that has no regions of its own, such as the recap."""
    feed = feed_for(request, get_member(request.user, campaign_id))
    return update(request, "watching_page.html#news", feed, feed.layout(), {})
