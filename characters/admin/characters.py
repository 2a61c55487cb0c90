from typing import Any

from csp.constants import SELF
from csp.decorators import csp_update
from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.utils.html import format_html

from characters.actions.editing import open_points, stale_message
from characters.actions.looks import set_portrait
from characters.actions.points import add_pool
from characters.admin.base import (
    CampaignFilter,
    DescribesChoices,
    HidesDeletedCampaigns,
    LinksForMembers,
    acting_gm,
    its_campaign,
    told_apart,
)
from characters.admin.inlines import PoolFormSet, inlines_for
from characters.history import portrait_in_base64, record_arrival, record_player, recording_edit
from characters.models import Character
from characters.writes import Write, catch_up, writing


class CharacterForm(forms.ModelForm):
    remove_portrait = forms.BooleanField(label="Remove the portrait", required=False)
    opened_at = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["opened_at"] = self.instance.revision

    def clean(self) -> None:
        super().clean()
        character, data = self.instance, self.cleaned_data
        if character.pk and (opened_at := data.get("opened_at") or 0) != character.revision:
            stale = stale_message(character, opened_at)
            self.add_error(None, f"{stale} Open the page afresh, and make your change again.")
        campaign = character.campaign if character.pk else data.get("campaign")
        owner = data.get("owner")
        if owner and data.get("npc", character.npc):
            self.add_error("owner", "An NPC belongs to the GMs, and has no owner.")
        elif owner and campaign and not campaign.members.filter(user=owner).exists():
            self.add_error("owner", f"{owner} is not in {campaign}.")


@admin.register(Character)
class CharacterAdmin(DescribesChoices, HidesDeletedCampaigns, LinksForMembers):
    form = CharacterForm
    fields = ["campaign", "name", "concept", "notes", "owner", "npc", "retired", "opened_at"]
    autocomplete_fields = ["campaign", "owner"]
    list_display = ["name", its_campaign, "its_owner", "npc", "retired"]
    list_filter = ["campaign__system", "npc", "retired", ("campaign", CampaignFilter)]
    list_select_related = ["campaign", "owner"]
    search_fields = [
        "name",
        "concept",
        "rows__name",
        "tags__name",
        "campaign__name",
        "owner__display_name",
        "owner__username",
    ]

    @admin.display(description="owner", ordering="owner__display_name")
    def its_owner(self, character: Character) -> str | None:
        return told_apart(character.owner) if character.owner else None

    def get_fields(self, request: HttpRequest, obj: Character | None = None) -> list[Any]:
        return [*self.fields, *(["picture", "remove_portrait"] if obj and obj.portrait_id else [])]

    @admin.display(description="Portrait")
    def picture(self, character: Character) -> str:
        # Within the page, since its own address is only for the campaign's members.
        image = '<img src="data:image/webp;base64,{}" width="160" height="160" alt="The portrait">'
        return format_html(image, portrait_in_base64(character))

    def get_readonly_fields(self, request: HttpRequest, obj: Character | None = None) -> list[str]:
        # An NPC turned player character would bring a ledger of rolls that players may not see.
        return ["campaign", "npc", "picture"] if obj else []

    def get_inlines(self, request: HttpRequest, obj: Character | None) -> list[Any]:
        return inlines_for(obj)

    def get_deleted_objects(self, characters: Any, request: HttpRequest) -> Any:
        kept = [
            f"{one} has rolls or ledger lines, or is in an encounter. Retire them instead."
            if one.has_history
            else f"{one} is in play. Only a retired character can be deleted for good."
            for one in characters
            if one.has_history or not one.retired
        ]
        return list(map(str, characters)), {"characters": len(characters)}, set(), kept

    def delete_model(self, request: HttpRequest, character: Character) -> None:
        with writing(acting_gm(request, character.campaign_id)):
            catch_up(character)
            if character.retired and not character.has_history:
                character.delete()

    def delete_queryset(self, request: HttpRequest, characters: QuerySet[Character]) -> None:
        for character in characters:
            self.delete_model(request, character)

    @method_decorator(csp_update({"img-src": [SELF, "data:"]}))
    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        character = self.get_object(request, object_id) if request.method == "POST" else None
        if character is None:
            return super().change_view(request, object_id, *args, **kwargs)
        # Balances and the revision are validated under the same lock that they are saved under.
        with writing(acting_gm(request, character.campaign_id)):
            return super().change_view(request, object_id, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        """Left to `save_related`, so that the history sees the whole edit as one."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        character = form.instance
        with writing(acting_gm(request, character.campaign_id)) as write:
            if not change:
                character.claimable = not (character.npc or character.owner)
                self.save_sheet(write, character, formsets)
                open_points(write, character, {})
                add_pool(write, character, write.campaign.harm_pool.unhurt(), 0, "Added")
                record_arrival(write, character, "Added in the admin")
                return
            if "owner" in form.changed_data:
                stored = Character.objects.get(pk=character.pk)
                record_player(write, stored, character.owner)
                character.claimable, character.just_claimed = character.owner is None, False
            with recording_edit(write, character, "(In the admin.)"):
                self.save_sheet(write, character, formsets)
        if form.cleaned_data.get("remove_portrait"):
            set_portrait(write.member, character, None)

    def save_sheet(self, write: Write, character: Character, formsets: Any) -> None:
        character.save()
        for formset in formsets:
            if isinstance(formset, PoolFormSet):
                formset.save_through_ledger(write)
            else:
                formset.save()
