from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator

from characters.admin.base import (
    CampaignFilter,
    HidesDeletedCampaigns,
    LinksForMembers,
    ReadOnly,
    acting_gm,
    its_campaign,
)
from characters.errors import Refused
from characters.text import searchable
from rolls.actions import entries
from rolls.models import Entry, Roll, RollEvent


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


@admin.register(Entry)
class EntryAdmin(ReadOnly, HidesDeletedCampaigns):
    """Only its writer or a GM rewords an entry. An admin can take one down, and bring it back."""

    fields = ["campaign", "created_at", "writer_name", "character_name", "text", "private", "to"]
    fields += ["pinned", "removed_at"]
    list_display = ["created_at", its_campaign, "writer_name", "start", "private", "removed_at"]
    list_filter = ["private", "pinned", ("campaign", CampaignFilter)]
    list_select_related = ["campaign"]
    search_fields = ["text_key"]
    show_full_result_count = False
    view_on_site = False
    actions = ["remove", "restore"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Entry], search_term: str
    ) -> tuple[QuerySet[Entry], bool]:
        return super().get_search_results(request, queryset, searchable(search_term))

    def start(self, entry: Entry) -> str:
        return Truncator(entry.text).chars(80)

    def has_remove_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("rolls.delete_entry")

    @admin.action(description="Remove, and keep for 30 days", permissions=["remove"])
    def remove(self, request: HttpRequest, chosen: QuerySet[Entry]) -> None:
        for entry in chosen.filter(removed_at=None):
            entries.remove_entry(acting_gm(request, entry.campaign_id), entry)

    @admin.action(description="Bring back those that a GM removed", permissions=["remove"])
    def restore(self, request: HttpRequest, chosen: QuerySet[Entry]) -> None:
        try:
            for entry in chosen:
                entries.restore_entry(acting_gm(request, entry.campaign_id), entry)
        except Refused as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
