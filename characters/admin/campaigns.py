from typing import Any

from django.contrib import admin
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.sessions.models import Session
from django.db.models import Q, QuerySet
from django.forms import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from characters.actions.membership import close_campaign, configure_campaign
from characters.admin.base import (
    DescribesChoices,
    LabelledRows,
    LinksForMembers,
    NoDeleting,
    acting_gm,
    told_apart,
)
from characters.forms.base import ChangesForm
from characters.models import Campaign, Membership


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
        logins = Session.objects.filter(expire_date__gt=timezone.now()).iterator()
        signed_in = {login.get_decoded().get(SESSION_KEY) for login in logins} - {None}
        has_a_way_in = (
            ~Q(user__password__startswith=UNUSABLE_PASSWORD_PREFIX)
            | Q(user__in=signed_in)
            | Q(user__tokens__isnull=False)
        )
        seats = Membership.objects.filter(has_a_way_in, user__is_active=True)
        seats = seats.filter(is_gm=True) if self.value() == "no-gm" else seats
        # Those with an expiry go by themselves.
        return campaigns.filter(expires_at=None).exclude(pk__in=seats.values("campaign"))


@admin.register(Campaign)
class CampaignAdmin(NoDeleting, LinksForMembers):
    form = ChangesForm
    exclude = ["invite_code"]
    inlines = [MemberInline]
    list_display = ["name", "id", "gms", "system", "created_at", "expires_at"]
    list_filter = ["system", ReachFilter]
    search_fields = ["name"]
    ordering = ["-id"]
    actions = ["delete_campaigns"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Campaign]:
        return super().get_queryset(request).prefetch_related("members__user")

    @admin.display(description="GMs")
    def gms(self, campaign: Campaign) -> str:
        return ", ".join(told_apart(seat.user) for seat in campaign.members.all() if seat.is_gm)

    def get_readonly_fields(self, request: HttpRequest, obj: Campaign | None = None) -> list[str]:
        return ["system"] if obj else []

    def save_model(self, request: HttpRequest, obj: Campaign, form: Any, change: bool) -> None:
        if change:
            configure_campaign(acting_gm(request, obj.pk), form.changes)
        else:
            obj.save()

    @admin.action(description="Delete with all their rolls", permissions=["change"])
    def delete_campaigns(self, request: HttpRequest, chosen: QuerySet) -> HttpResponse | None:
        if "confirmed" not in request.POST:
            context = self.admin_site.each_context(request) | {"campaigns": chosen}
            return render(request, "admin/delete_campaigns.html", context)
        for campaign in chosen:
            close_campaign(acting_gm(request, campaign.pk))
        self.message_user(request, "Closed to everyone. Their rows go within a few minutes.")
        return None
