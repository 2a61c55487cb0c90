"""How a member rolls, and what they have seen. Each is saved alone, so none undoes another."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from characters.forms.base import cleaned
from characters.models import Membership, Visibility
from characters.views.replies import changed
from characters.web.access import Request, get_member
from characters.web.paging import read_cursor
from rolls.discord.webhooks import DiscordIdForm
from rolls.forms.play import SecrecyForm


@require_POST
def secrecy(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    chosen = cleaned(SecrecyForm(request.POST))["visibility"]
    if "at_least" in request.POST:
        chosen = Visibility.most_secret(member.visibility, chosen)
    Membership.objects.filter(pk=member.pk).update(visibility=chosen)
    return changed()


@require_POST
def real_dice(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    Membership.objects.filter(pk=member.pk).update(real_dice="real_dice" in request.POST)
    return changed()


@require_POST
def see_rolls(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    seen = min(read_cursor(request.POST.get("seen")) or 0, member.campaign.revision)
    Membership.objects.filter(pk=member.pk).exclude(rolls_seen__gte=seen).update(rolls_seen=seen)
    return HttpResponse(status=204)


@require_POST
def dismiss_last_time(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    seen = read_cursor(request.POST.get("session"))
    Membership.objects.filter(pk=member.pk).update(last_time_seen=seen)
    return changed()


@require_POST
def discord_id(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    given = cleaned(DiscordIdForm(request.POST))
    Membership.objects.filter(pk=member.pk).update(**given)
    if given["discord_id"]:
        return changed("Requests will mention you.")
    return changed("Requests will not mention you.")
