"""The campaign's front page, where everyone sees the party and the live log."""

from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from characters.forms.base import cleaned
from characters.views.signin import require_open_signup, user_or_new_guest
from characters.web import throttle
from characters.web.access import Request, get_member
from rolls.actions import rolling
from rolls.demo import dicex_demo, five_by_five_demo
from rolls.forms.play import FreeRollForm
from rolls.pages.feed import Feed
from rolls.pages.table import Table
from rolls.views.live import feed_for, rolled, update


def table(request: Request, campaign_id: int) -> HttpResponse:
    feed = Feed(get_member(request.user, campaign_id))
    context = {
        "member": feed.member,
        "feed": feed,
        "table": Table(feed),
        "free_form": FreeRollForm(
            auto_id="free-%s", initial={"visibility": feed.member.visibility}
        ),
    }
    return render(request, "table/page.html", context)


def table_feed(request: Request, campaign_id: int) -> HttpResponse:
    table = Table(feed_for(request, get_member(request.user, campaign_id)))
    return update(request, "table/page.html#update", table.feed, table.layout, {"table": table})


@require_POST
def roll_dice(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    return rolled(member, rolling.roll_dice(member, None, **cleaned(FreeRollForm(request.POST))))


@login_not_required
@require_POST
def demo(request: HttpRequest) -> HttpResponse:
    require_open_signup()
    throttle.DEMOS.take(request)
    user = user_or_new_guest(request)
    with transaction.atomic():
        make = dicex_demo if request.POST.get("game") == "dicex" else five_by_five_demo
        return redirect(make(user))
