from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from characters.actions import counters, points
from characters.admin.base import (
    CampaignFilter,
    HidesDeletedCampaigns,
    NoDeleting,
    acting_gm,
    its_campaign,
)
from characters.forms.base import ChangesForm
from characters.models import Counter, Pool
from characters.sheets.sheet import MOST_POINTS


class CounterForm(ChangesForm):
    """Takes a change and not a value, so that a stale page undoes nobody's tap."""

    change = forms.IntegerField(
        label="Change by", required=False, min_value=-MOST_POINTS, max_value=MOST_POINTS
    )


@admin.register(Counter)
class CounterAdmin(NoDeleting, HidesDeletedCampaigns):
    form = CounterForm
    fields = ["campaign", "name", "maximum", "balance", "change", "secret", "players_may_change"]
    readonly_fields = ["campaign", "name", "maximum", "balance"]
    list_display = ["name", its_campaign, "balance", "maximum", "secret"]
    list_filter = [("campaign", CampaignFilter)]
    list_select_related = ["campaign"]
    search_fields = ["name", "campaign__name"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).filter(character=None, removed=False)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Pool, form: Any, change: bool) -> None:
        gm, changes = acting_gm(request, obj.campaign_id or 0), form.changes
        amount = changes.pop("change", 0)
        counters.edit_counter(gm, obj, changes)
        points.adjust_pool(gm, obj, amount or 0, reason="In the admin", clamp=True)
