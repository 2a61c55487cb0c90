from django.contrib import admin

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
    list_select_related = ["pool__character__campaign"]
    search_fields = ["pool__character__name", "reason", "actor_name"]

    @admin.display(description="character", ordering="pool__character__name")
    def character(self, line: LedgerEntry) -> str:
        return told_apart(line.pool.character)
