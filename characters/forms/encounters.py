"""What a GM prepares: encounters, and what is brought from another campaign."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.db.models import QuerySet

from characters import text
from characters.actions.encounters import Role, copies_of
from characters.fields import LineInput, NumberInput, ParagraphsInput
from characters.forms.base import ids_in
from characters.models import Campaign, Character, Encounter, Membership, User
from characters.models.encounters import MOST_COPIES
from characters.sheets.counters import PlannedCounter
from characters.sheets.sheet import MOST_POINTS

# Each NPC that is listed sends a field, and Django takes only so many.
MOST_LISTED = 200


class EncounterNameForm(forms.Form):
    name = LineInput(max_length=text.NAME_LENGTH)


class EncounterForm(EncounterNameForm):
    """Lists those who are in it already, and then the cast that matches the search."""

    scene_name = LineInput(
        label="What players see it called",
        max_length=text.NAME_LENGTH,
        required=False,
        help_text="The name above is only for the GMs. Without this, players see no name.",
    )
    notes = ParagraphsInput(
        label="Notes for the GMs",
        max_length=text.NOTES_LENGTH,
        required=False,
        widget=forms.Textarea({"rows": 5}),
    )
    counter_name = LineInput(
        label="A counter that it brings", max_length=text.NAME_LENGTH, required=False
    )
    counter_maximum = NumberInput(
        label="Its maximum", min_value=1, max_value=MOST_POINTS, required=False
    )
    counter_is_public = forms.BooleanField(label="Players see the counter", required=False)
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def __init__(
        self, campaign: Campaign, encounter: Encounter | None, search: str, data: Any
    ) -> None:
        super().__init__(data, initial=dict(vars(encounter)) if encounter else {})
        parts = list(encounter.cast.all()) if encounter else []
        self._itself = {part.character_id for part in parts if not part.copies}
        for part in parts:
            name = f"copies-{part.character_id}"
            self.initial[name] = (self.initial.get(name) or 0) + (part.copies or 0) or None
        chosen = [part.character_id for part in parts]
        if self.is_bound:
            self._itself = set(ids_in(data, "itself"))
            typed = (name.removeprefix("copies-") for name in data if data[name])
            chosen += [*self._itself, *(int(pk) for pk in typed if pk.isdecimal() and len(pk) < 19)]
        npcs = campaign.characters.filter(npc=True)
        found = [npc for npc in npcs.active().cast(search) if not npc.is_copy]
        self._npcs = list(dict.fromkeys([*npcs.filter(pk__in=chosen), *found[:MOST_LISTED]]))
        self.not_listed = len(set(found) - set(self._npcs))
        for npc in self._npcs:
            # An NPC may have several entries, which the form shows as one.
            most = max(MOST_COPIES, self.initial.get(f"copies-{npc.pk}") or 0)
            self.fields[f"copies-{npc.pk}"] = NumberInput(
                label=f"Copies of {npc}", min_value=0, max_value=most, required=False
            )

    def rows(self) -> Iterator[tuple[Character, bool, forms.BoundField]]:
        return ((npc, npc.pk in self._itself, self[f"copies-{npc.pk}"]) for npc in self._npcs)

    def counter(self) -> PlannedCounter | None:
        fields = {name: one for name, one in self.cleaned_data.items() if "counter_" in name}
        return Encounter(**fields).counter

    def cast(self) -> list[Role]:
        cast: list[Role] = []
        for npc, is_itself, field in self.rows():
            if is_itself:
                cast.append((npc.pk, None))
            cast += copies_of(npc.pk, self.cleaned_data[field.name] or 0)
        return cast


def seats_as_gm(user: User) -> QuerySet[Membership]:
    seats = user.memberships.undeleted().filter(is_gm=True)
    return seats.select_related("campaign").order_by("-id")


class _CampaignField(forms.ModelChoiceField):
    def label_from_instance(self, seat: Any) -> str:
        return f"{seat.campaign} ({seat.campaign.game.name})"


class StartFromForm(forms.Form):
    name = LineInput(max_length=text.NAME_LENGTH)
    with_party = forms.BooleanField(
        label="Also its players' characters, unclaimed",
        required=False,
        help_text="With their pools and notes as they are now. Whoever claims one reads its notes.",
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        source = _CampaignField(seats_as_gm(user), label="Start from", empty_label=None)
        self.fields = {"source": source, **self.fields}
