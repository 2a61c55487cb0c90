from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.forms import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from characters.actions import deleting
from characters.actions.membership import configure_campaign
from characters.admin.base import (
    DescribesChoices,
    LabelledRows,
    LinksForMembers,
    NoDeleting,
    acting_gm,
    told_apart,
)
from characters.errors import Refused
from characters.forms.base import ChangesForm
from characters.models import Campaign, Membership
from characters.models.campaigns import CampaignQuerySet


class MemberForm(ChangesForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Swapping the user would leave their characters with someone who is no member.
        self.fields["user"].disabled = self.instance.pk is not None


class MemberFormSet(LabelledRows):
    def clean(self) -> None:
        super().clean()
        if not any(self.errors) and not any(form.cleaned_data.get("is_gm") for form in self.forms):
            raise ValidationError("A campaign needs a GM.")


class MemberInline(NoDeleting, DescribesChoices, admin.TabularInline):
    """Lets an admin give a campaign a GM. Removing a member is that GM's job."""

    model = Membership
    form = MemberForm
    formset = MemberFormSet
    fields = ["user", "is_gm"]
    autocomplete_fields = ["user"]
    extra = 0


class ReachFilter(admin.SimpleListFilter):
    title, parameter_name = "who can reach it", "reach"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("nobody", "Nobody"), ("no-gm", "No GM")]

    def queryset(self, request: HttpRequest, campaigns: QuerySet) -> QuerySet:
        if not self.value():
            return campaigns
        seats = Membership.objects.with_a_way_in()
        seats = seats.filter(is_gm=True) if self.value() == "no-gm" else seats
        # Those that are deleted or have an expiry go by themselves.
        lasting = campaigns.filter(expires_at=None, deleted_at=None)
        return lasting.exclude(pk__in=seats.values("campaign"))


class DeletedFilter(admin.SimpleListFilter):
    title, parameter_name = "deleted", "deleted"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", "Yes"), ("no", "No")]

    def queryset(self, request: HttpRequest, campaigns: QuerySet) -> QuerySet:
        if not self.value():
            return campaigns
        return campaigns.filter(deleted_at__isnull=self.value() == "no")


@admin.register(Campaign)
class CampaignAdmin(NoDeleting, LinksForMembers):
    form = ChangesForm
    exclude = ["invite_code"]
    inlines = [MemberInline]
    list_display = ["name", "id", "deleted_at", "gms", "system", "created_at", "kept_until"]
    list_filter = ["system", DeletedFilter, ReachFilter]
    search_fields = ["name"]
    ordering = ["-id"]
    actions = ["delete_campaigns", "restore_campaigns", "purge_campaigns"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Campaign]:
        return super().get_queryset(request).prefetch_related("members__user")

    @admin.display(description="GMs")
    def gms(self, campaign: Campaign) -> str:
        return ", ".join(told_apart(seat.user) for seat in campaign.members.all() if seat.is_gm)

    def has_change_permission(self, request: HttpRequest, obj: Campaign | None = None) -> bool:
        return not (obj and obj.deleted_at) and super().has_change_permission(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: Campaign | None = None) -> list[str]:
        return ["system"] if obj else []

    def save_model(self, request: HttpRequest, obj: Campaign, form: Any, change: bool) -> None:
        if change:
            configure_campaign(acting_gm(request, obj.pk), form.changes)
        else:
            obj.save()

    @admin.action(description="Delete, and keep for 30 days", permissions=["change"])
    def delete_campaigns(
        self, request: HttpRequest, chosen: CampaignQuerySet
    ) -> HttpResponse | None:
        if not (campaigns := chosen.undeleted()):
            self.message_user(request, "Those are deleted already.", messages.WARNING)
        elif "confirmed" not in request.POST:
            return self._confirmation(request, campaigns, for_good=False)
        for campaign in campaigns:
            deleting.delete_campaign(acting_gm(request, campaign.pk))
            self.message_user(
                request, f"{told_apart(campaign)} is deleted, and can be brought back."
            )
        return None

    @admin.action(description="Bring back", permissions=["change"])
    def restore_campaigns(self, request: HttpRequest, chosen: CampaignQuerySet) -> None:
        if not (campaigns := chosen.restorable()):
            refusal = "Those are not deleted, or are deleted for good."
            self.message_user(request, refusal, messages.WARNING)
        for campaign in campaigns:
            name = told_apart(campaign)
            if deleting.restore_campaign(acting_gm(request, campaign.pk)):
                self.message_user(request, f"{name} is back. It had no GM left, so you are its GM.")
            else:
                self.message_user(request, f"{name} is back.")

    @admin.action(description="Delete for good", permissions=["change"])
    def purge_campaigns(self, request: HttpRequest, chosen: QuerySet) -> HttpResponse | None:
        try:
            for campaign in chosen:
                deleting.require_deleted(campaign)
        except Refused as refusal:
            self.message_user(request, str(refusal), messages.ERROR)
            return None
        if "confirmed" not in request.POST:
            return self._confirmation(request, chosen, for_good=True)
        for campaign in chosen:
            deleting.delete_for_good(acting_gm(request, campaign.pk))
        self.message_user(request, "Deleted for good. Their rows go within a few minutes.")
        return None

    def _confirmation(self, request: HttpRequest, chosen: QuerySet, for_good: bool) -> HttpResponse:
        context = self.admin_site.each_context(request) | {
            "campaigns": chosen,
            "for_good": for_good,
        }
        return render(request, "admin/delete_campaigns.html", context)
