from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from characters.admin.base import HidesDeletedCampaigns, ReadOnly, told_apart
from characters.models import LedgerEntry


@admin.register(LedgerEntry)
class LedgerEntryAdmin(ReadOnly, HidesDeletedCampaigns):
    path_to_campaign = "pool__character__campaign"
    list_display = [
        "created_at",
        "character",
        "pool",
        "amount",
        "balance",
        "reason",
        "actor_name",
    ]
    list_filter = ["kind"]
    list_select_related = ["pool__character__campaign", "pool__campaign"]
    search_fields = ["pool__character__name", "reason", "actor_name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[LedgerEntry]:
        return super().get_queryset(request).filter(pool__campaign__deleted_at=None)

    @admin.display(description="whose", ordering="pool__character__name")
    def character(self, line: LedgerEntry) -> str:
        owner = line.pool.character or line.pool.campaign
        return told_apart(owner) if owner else ""
