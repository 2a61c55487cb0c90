from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from characters.actions import points
from characters.forms.base import cleaned
from characters.forms.campaigns import AdjustForm, AwardForm, PoolEntryForm, PoolsForm, TickedForm
from characters.views.replies import reported
from characters.web.access import Request, get_gm, get_pool


@require_POST
def adjust(request: Request, pool_id: int) -> HttpResponse:
    member, pool = get_pool(request.user, pool_id)
    form = PoolEntryForm if "entry" in request.POST else AdjustForm
    report = points.adjust_pool(member, pool, **cleaned(form(request.POST)))
    return reported(member.campaign_id, report)


@require_POST
def award(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    data = cleaned(AwardForm(gm, request.POST))
    amount = -data["amount"] if data["take"] else data["amount"]
    reason = data["reason"] or ("Taken away" if data["take"] else "Awarded")
    report = points.change_pools(gm, data["characters"], data["pool"], amount, reason)
    return reported(campaign_id, report)


def change_several(request: Request, campaign_id: int) -> HttpResponse:
    """One change for the rows that are ticked on the GM's screen."""
    gm = get_gm(request.user, campaign_id)
    if request.method != "POST":
        selected = cleaned(TickedForm(gm, request.GET))["characters"]
        context = {"form": PoolsForm(gm), "selected": selected}
        return render(request, "characters/_pools_editor.html", context)
    data = cleaned(PoolsForm(gm, request.POST))
    report = points.change_pools(
        gm, data["characters"], data["pool"], data["amount"], data["reason"]
    )
    return reported(campaign_id, report)
