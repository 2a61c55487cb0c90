from typing import Any

from django.contrib import admin
from django.contrib.admin.options import BaseModelAdmin
from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.db.models import Model, QuerySet
from django.forms import BaseInlineFormSet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.formats import date_format

from characters.models import Campaign, Character, Membership, User


def acting_gm(request: HttpRequest, campaign_id: int) -> Membership:
    """An admin writes as a GM would, under the same lock, without joining the campaign."""
    assert isinstance(request.user, User)
    return Membership(campaign=Campaign(pk=campaign_id), user=request.user, is_gm=True)


class NoDeleting:
    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnly(NoDeleting):
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class HidesDeletedCampaigns(admin.ModelAdmin):
    """Leaves out what lies in a deleted campaign, until that is brought back."""

    path_to_campaign = "campaign"

    def get_queryset(self, request: HttpRequest) -> QuerySet:
        return (
            super().get_queryset(request).filter(**{f"{self.path_to_campaign}__deleted_at": None})
        )


class LabelledRows(BaseInlineFormSet):
    """Names each field for screen readers, since a table's cells have no labels."""

    def add_fields(self, form: Any, index: int | None) -> None:
        super().add_fields(form, index)
        for field in form:
            field.field.widget.attrs["aria-label"] = field.label


class LinksForMembers(admin.ModelAdmin):
    """Offers "View on site" only to an admin who is in the campaign, and so would get no 404."""

    def render_change_form(self, request: Any, context: Any, *args: Any, **kwargs: Any) -> Any:
        response: Any = super().render_change_form(request, context, *args, **kwargs)
        if obj := context.get("original"):
            seats = request.user.memberships.undeleted()
            seat = seats.filter(campaign=getattr(obj, "campaign_id", obj.pk))
            seat = seat.filter(is_gm=True) if getattr(obj, "npc", False) else seat
            response.context_data["has_absolute_url"] = seat.exists()
        return response


def described(user: User) -> str:
    joined = date_format(timezone.localtime(user.date_joined), "j M Y H:i:s")
    account = f"guest {user.pk}, since {joined}" if user.is_guest else user.username
    return f"{user} ({account})"


def told_apart(one: Model) -> str:
    """Enough to tell two people, campaigns or characters of one name apart."""
    if isinstance(one, User):
        return described(one)
    if isinstance(one, Character):
        return f"{one} (no. {one.pk}) in {told_apart(one.campaign)}"
    return f"{one} (no. {one.pk})"


@admin.display(description="campaign", ordering="campaign__name")
def its_campaign(one: Any) -> str:
    return told_apart(one.campaign)


class CampaignFilter(admin.RelatedFieldListFilter):
    def field_choices(self, *args: Any) -> list[Any]:
        campaigns = Campaign.objects.undeleted().only("name").order_by("name")
        return [(one.pk, told_apart(one)) for one in campaigns]


class DescribesChoices(BaseModelAdmin):
    def formfield_for_foreignkey(self, db_field: Any, *args: Any, **kwargs: Any) -> Any:
        field: Any = super().formfield_for_foreignkey(db_field, *args, **kwargs)
        field.label_from_instance = told_apart
        return field


class PickerView(AutocompleteJsonView):
    def get_queryset(self) -> QuerySet:
        rows = super().get_queryset()
        return rows.filter(deleted_at=None) if rows.model is Campaign else rows

    def serialize_result(self, obj: Any, to_field_name: str) -> dict[str, str]:
        return super().serialize_result(obj, to_field_name) | {"text": told_apart(obj)}
