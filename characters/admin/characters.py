from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from characters.actions.editing import open_points, stale_message
from characters.admin.base import LinksForMembers, NamesPeople, acting_gm
from characters.admin.inlines import PoolFormSet, inlines_for
from characters.history import record, record_arrival, recording_edit
from characters.models import Character
from characters.writes import Write, writing


class CharacterForm(forms.ModelForm):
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
class CharacterAdmin(NamesPeople, LinksForMembers):
    form = CharacterForm
    fields = ["campaign", "name", "concept", "notes", "owner", "npc", "retired", "opened_at"]
    autocomplete_fields = ["campaign", "owner"]
    list_display = ["name", "campaign", "owner", "npc", "retired"]
    list_filter = ["campaign__system", "npc", "retired", "campaign"]
    list_select_related = ["campaign", "owner"]
    search_fields = [
        "name",
        "concept",
        "rows__name",
        "tags__name",
        "campaign__name",
        "owner__display_name",
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Character | None = None) -> list[str]:
        # An NPC turned player character would bring a ledger of rolls that players may not see.
        return ["campaign", "npc"] if obj else []

    def get_inlines(self, request: HttpRequest, obj: Character | None) -> list[Any]:
        return inlines_for(obj)

    def get_deleted_objects(self, characters: Any, request: HttpRequest) -> Any:
        kept = [
            f"{one} has rolls or ledger lines, or is in an encounter. Retire them instead."
            for one in characters
            if one.has_history
        ]
        return list(map(str, characters)), {"characters": len(characters)}, set(), kept

    def delete_model(self, request: HttpRequest, character: Character) -> None:
        with writing(acting_gm(request, character.campaign_id)):
            if not character.has_history:
                character.delete()

    def delete_queryset(self, request: HttpRequest, characters: QuerySet[Character]) -> None:
        for character in characters:
            self.delete_model(request, character)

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
                record_arrival(write, character, "Added in the admin")
                return
            if "owner" in form.changed_data:
                stored = Character.objects.get(pk=character.pk)
                record(write, stored, f"Now played by {character.owner or 'nobody'}.")
                character.claimable, character.just_claimed = character.owner is None, False
            with recording_edit(write, character, "(In the admin.)"):
                self.save_sheet(write, character, formsets)

    def save_sheet(self, write: Write, character: Character, formsets: Any) -> None:
        character.save()
        for formset in formsets:
            if isinstance(formset, PoolFormSet):
                formset.save_through_ledger(write)
            else:
                formset.save()
