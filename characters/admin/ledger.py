from django.contrib import admin

from characters.admin.base import ReadOnly
from characters.models import LedgerEntry


@admin.register(LedgerEntry)
class LedgerEntryAdmin(ReadOnly, admin.ModelAdmin):
    list_display = [
        "created_at",
        "pool__character",
        "pool",
        "amount",
        "balance",
        "reason",
        "actor_name",
    ]
    list_filter = ["kind"]
    list_select_related = ["pool__character"]
    search_fields = ["pool__character__name", "reason", "actor_name"]
