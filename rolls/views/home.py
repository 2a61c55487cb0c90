from collections import defaultdict

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from characters.web.access import may_start
from rolls.models import RollRequest
from rolls.pages.sample import sample_play


@login_not_required
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        welcome = {"open_signup": settings.OPEN_SIGNUP, "sample": sample_play()}
        return render(request, "welcome.html", welcome)
    user = request.user
    characters, requests = defaultdict(list), defaultdict(list)
    for character in user.characters.filter(retired=False):
        characters[character.campaign_id].append(character)
    waiting = RollRequest.objects.waiting().filter(character__owner=user, character__retired=False)
    for asked in waiting.filter(character__campaign__deleted_at=None).select_related("character"):
        requests[asked.character.campaign_id].append(asked)
    gms = {"gms": Count("campaign__members", filter=Q(campaign__members__is_gm=True))}
    seats = user.memberships.undeleted().select_related("campaign").annotate(**gms).order_by("-id")
    context = {
        "seats": [
            (seat, characters[seat.campaign_id], requests[seat.campaign_id]) for seat in seats
        ],
        "deleted": user.memberships.restorable().select_related("campaign").order_by("-id"),
        "waiting": sum(map(len, requests.values())),
        "may_start": may_start(user),
        "open_signup": settings.OPEN_SIGNUP,
    }
    return render(request, "campaigns/list.html", context)
