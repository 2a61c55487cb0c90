"""How a member likes to roll. Each is saved alone, so a stale page cannot undo the other."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from characters.access import Request, get_member
from characters.forms.base import cleaned
from characters.models import Membership
from rolls.forms.play import SecrecyForm


@require_POST
def secrecy(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    Membership.objects.filter(pk=member.pk).update(**cleaned(SecrecyForm(request.POST)))
    return HttpResponse(status=204)


@require_POST
def real_dice(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    Membership.objects.filter(pk=member.pk).update(real_dice="real_dice" in request.POST)
    return HttpResponse(status=204)
