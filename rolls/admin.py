from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from characters.admin.base import (
    CampaignFilter,
    HidesDeletedCampaigns,
    LinksForMembers,
    ReadOnly,
    its_campaign,
)
from characters.text import searchable
from rolls.models import Roll, RollEvent


class EventInline(ReadOnly, admin.StackedInline):
    model = RollEvent
    fields = [("created_at", "kind", "actor_name"), "note"]


@admin.register(Roll)
class RollAdmin(ReadOnly, HidesDeletedCampaigns, LinksForMembers):
    inlines = [EventInline]
    list_display = ["created_at", its_campaign, "character_name", "trait_name", "label", "outcome"]
    list_filter = [
        "test",
        "outcome",
        "visibility",
        "real_dice",
        "voided",
        ("campaign", CampaignFilter),
    ]
    list_select_related = ["campaign"]
    search_fields = ["name_key", "label_key", "trait_key", "tag_key"]
    show_full_result_count = False

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Roll], search_term: str
    ) -> tuple[QuerySet[Roll], bool]:
        return super().get_search_results(request, queryset, searchable(search_term))
