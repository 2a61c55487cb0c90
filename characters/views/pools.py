from django.http import HttpResponse
from django.views.decorators.http import require_POST

from characters.access import Request, get_gm, get_pool
from characters.actions import points
from characters.forms.base import cleaned
from characters.forms.campaigns import AdjustForm, AwardForm, PoolEntryForm
from characters.views.replies import changed


@require_POST
def adjust(request: Request, pool_id: int) -> HttpResponse:
    member, pool = get_pool(request.user, pool_id)
    form = PoolEntryForm if "entry" in request.POST else AdjustForm
    return changed(points.adjust_pool(member, pool, **cleaned(form(request.POST))) or "")


@require_POST
def award(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    data = cleaned(AwardForm(gm, request.POST))
    amount = -data["amount"] if data["take"] else data["amount"]
    return changed(
        points.award_points(
            gm, data["characters"], data["pool"], amount, data["reason"], data["key"]
        )
    )
