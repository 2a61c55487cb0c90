from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest

from characters.actions import encounters
from characters.admin.base import (
    CampaignFilter,
    DescribesChoices,
    HidesDeletedCampaigns,
    LabelledRows,
    acting_gm,
    its_campaign,
)
from characters.errors import Refused
from characters.models import Encounter, Part
from characters.writes import writing


class CastFormSet(LabelledRows):
    def clean(self) -> None:
        super().clean()
        if any(self.errors) or self.instance.campaign_id is None:
            return
        rows = [form.cleaned_data for form in self.forms]
        cast = [(r["character"].pk, r["copies"]) for r in rows if r and not r["DELETE"]]
        try:
            encounters.check_cast(cast, encounters.npcs_among(self.instance.campaign, cast))
            encounters.require_room(self.instance.campaign, 0 if self.instance.pk else 1)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class PartInline(DescribesChoices, admin.TabularInline):
    model = Part
    formset = CastFormSet
    autocomplete_fields = ["character"]
    verbose_name, verbose_name_plural = "part", "cast"
    extra = 0


@admin.register(Encounter)
class EncounterAdmin(DescribesChoices, HidesDeletedCampaigns):
    inlines = [PartInline]
    autocomplete_fields = ["campaign"]
    list_display = ["name", its_campaign]
    list_filter = [("campaign", CampaignFilter)]
    list_select_related = ["campaign"]
    search_fields = ["name", "scene_name", "notes", "campaign__name"]
    view_on_site = False

    def get_readonly_fields(self, request: HttpRequest, obj: Encounter | None = None) -> list[str]:
        return ["campaign"] if obj else []

    def save_model(self, request: HttpRequest, obj: Encounter, form: Any, change: bool) -> None:
        with writing(acting_gm(request, obj.campaign_id)) as write:
            obj.revision = write.revision
            obj.save()

    def delete_model(self, request: HttpRequest, obj: Encounter) -> None:
        encounters.delete_encounter(acting_gm(request, obj.campaign_id), obj)

    def delete_queryset(self, request: HttpRequest, chosen: Any) -> None:
        for encounter in chosen:
            self.delete_model(request, encounter)
