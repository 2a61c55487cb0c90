from typing import Any

from django import forms
from django.db.models import QuerySet

from characters.actions.points import MOST_AT_ONCE
from characters.fields import LineInput, NumberInput
from characters.forms.base import ChangesForm, ids_in
from characters.models import Campaign, Character, Membership, Pool
from characters.models.encounters import MOST_COPIES
from characters.sheets.sheet import MOST_POINTS
from characters.sheets.systems import KARMA, SUGGESTED_KARMA, SYSTEMS
from characters.sheets.variants import RANGES
from characters.text import NAME_LENGTH, REASON_LENGTH, fold


class CampaignForm(forms.ModelForm):
    # A menu, since the page hides it for some systems, where a mistyped number could not be mended.
    starting_karma = forms.TypedChoiceField(
        label="Starting Karma",
        choices=[(karma, karma) for karma in RANGES["starting_karma"]],
        coerce=int,
        required=False,
        help_text=f"We suggest {SUGGESTED_KARMA}, so that players can spend some on the first "
        "evening. From 0, a first spend is about eleven rolls away.",
    )

    class Meta:
        model = Campaign
        fields = ["name", "system", "starting_karma", "open_rolls", "show_harm"]
        widgets = {"system": forms.RadioSelect}
        help_texts = {"system": "A campaign keeps its system for good."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial.update(open_rolls=True, show_harm=True, starting_karma=SUGGESTED_KARMA)

    def clean_starting_karma(self) -> int:
        system = SYSTEMS.get(self.cleaned_data.get("system", ""))
        has_karma = system and KARMA in system.points
        return (has_karma and self.cleaned_data["starting_karma"]) or 0

    def clean_open_rolls(self) -> bool:
        """The page shows this box only for the systems that have combat."""
        system = SYSTEMS.get(self.cleaned_data.get("system", ""))
        return bool(system and system.has_defence and self.cleaned_data["open_rolls"])

    def settings(self) -> dict[str, Any]:
        """As `create_campaign` takes them."""
        settings = dict(self.cleaned_data)
        return {"rule_changes": {"starting_karma": settings.pop("starting_karma")}} | settings


class SoloForm(forms.ModelForm):
    class Meta:
        model = Campaign
        fields = ["system"]
        widgets = {"system": forms.RadioSelect}


class SettingsForm(ChangesForm):
    class Meta:
        model = Campaign
        fields = [
            "name",
            "allow_real_dice",
            "sheets_locked",
            "open_rolls",
            "show_harm",
            "manual_sessions",
            "allow_sharing",
            "harm_name",
            "harm_maximum",
            "harm_counts",
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.game.points:
            self.fields["sheets_locked"].help_text = "Only a GM can then raise a value."


class PartyForm(forms.Form):
    """Something a GM does to the characters ticked on the screen."""

    def __init__(self, member: Membership, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        offered = {str(character.pk): character for character in self._offered(member.campaign)}
        self.fields["characters"] = forms.TypedMultipleChoiceField(
            choices=offered,
            coerce=offered.__getitem__,
            error_messages={
                "required": "Tick at least one.",
                "invalid_choice": "One of those has left. Look at the ticks, and try again.",
            },
        )

    def _offered(self, campaign: Campaign) -> QuerySet[Character]:
        return campaign.characters.party()


class TickedForm(PartyForm):
    """Something a GM does to the ticked rows, which may be anyone's."""

    def _offered(self, campaign: Campaign) -> QuerySet[Character]:
        return campaign.characters.active()


class StageForm(PartyForm):
    move = forms.ChoiceField(choices=[(move, move) for move in ("on", "off", "away")])

    def _offered(self, campaign: Campaign) -> QuerySet[Character]:
        # A second Clear away names those who are retired by now.
        return campaign.characters.filter(pk__in=ids_in(self.data, "characters"))

    def clean_characters(self) -> list[Character]:
        if npcs := [one for one in self.cleaned_data["characters"] if one.npc]:
            return npcs
        raise forms.ValidationError("Tick at least one NPC.")


class CopiesForm(forms.Form):
    copies = NumberInput(min_value=1, max_value=MOST_COPIES, required=False)
    on_stage = forms.BooleanField(required=False)


class AwardForm(PartyForm):
    pool = LineInput(max_length=NAME_LENGTH)
    amount = NumberInput(label="Points", initial=1, min_value=1, max_value=MOST_AT_ONCE)
    reason = LineInput(label="Reason (optional)", max_length=REASON_LENGTH, required=False)
    take = forms.BooleanField(required=False)


class AdjustForm(forms.Form):
    amount = NumberInput(min_value=-MOST_AT_ONCE, max_value=MOST_AT_ONCE)
    clamp = forms.BooleanField(required=False)

    def clean_amount(self) -> int:
        if not (amount := int(self.cleaned_data["amount"])):
            raise forms.ValidationError("Zero changes nothing.")
        return amount


class PoolsForm(TickedForm, AdjustForm):
    amount = NumberInput(
        label="Change by", initial=1, min_value=-MOST_AT_ONCE, max_value=MOST_AT_ONCE
    )
    pool = LineInput(max_length=NAME_LENGTH, required=False)
    reason = LineInput(label="Reason (optional)", max_length=REASON_LENGTH, required=False)

    def __init__(self, member: Membership, *args: Any) -> None:
        super().__init__(member, *args, auto_id="pools-%s")
        cast = member.campaign.characters.active().named_to_players()
        self._pools = Pool.objects.in_use().filter(character__in=cast)

    def pool_names(self) -> list[str]:
        return list(dict.fromkeys(self._pools.values_list("name", flat=True)))


class PoolEntryForm(forms.Form):
    """What is typed over a pool's number. "+11" and "-3" change it, and "7" replaces it."""

    entry = LineInput(label="Change", max_length=20)
    reason = LineInput(max_length=REASON_LENGTH, required=False)

    def clean_entry(self) -> str:
        return fold(self.cleaned_data["entry"])

    def clean(self) -> None:
        if (entry := self.cleaned_data.pop("entry", None)) is None:
            return
        number = NumberInput(
            min_value=-MOST_POINTS,
            max_value=MOST_POINTS,
            error_messages=dict.fromkeys(["invalid", "required"], "Type +2, -2 or a new value."),
        )
        try:
            self.cleaned_data |= {
                "amount": number.clean(entry.removeprefix("=")),
                "is_balance": entry[0] == "=" or entry[0].isdecimal(),
                "clamp": True,
            }
        except forms.ValidationError as error:
            self.add_error("entry", error)


class HandOverForm(forms.Form):
    member = forms.ModelChoiceField(Membership.objects.none(), required=False)

    def __init__(self, campaign: Campaign, *args: Any) -> None:
        super().__init__(*args)
        self.fields["member"].queryset = campaign.members.all()  # type: ignore[attr-defined]


class CharacterChoiceForm(forms.Form):
    def __init__(self, campaign: Campaign, *args: Any) -> None:
        super().__init__(*args)
        self.fields["character"] = forms.ModelChoiceField(campaign.characters.party())
