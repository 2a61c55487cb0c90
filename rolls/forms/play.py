"""The small forms of the live pages. Their limits come from the campaign's rules."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from characters.errors import BadInput
from characters.fields import LineInput, NumberInput
from characters.forms.base import OnceForm, cleaned
from characters.forms.campaigns import PartyForm
from characters.models import Campaign, Character, Membership, Visibility
from characters.text import LABEL_LENGTH, REASON_LENGTH, TRAIT_LENGTH
from rolls.actions.orders import Order, Terms
from rolls.rules import rules_of
from rolls.rules.base import Rules, Test
from rolls.rules.typed import TYPED_LENGTH, read_typed

SECRECY = [
    (Visibility.PUBLIC.value, "Public"),
    (Visibility.PRIVATE.value, "Private: the player and GMs"),
    (Visibility.BLIND.value, "Blind: GMs only"),
]


def secrecy_field() -> forms.ChoiceField:
    # After Back, a browser would put an older choice in place of the saved one.
    widget = forms.Select({"autocomplete": "off"})
    return forms.ChoiceField(label="Secrecy", choices=SECRECY, widget=widget)


def within(label: str, legal: Sequence[int], required: bool = False, **kwargs: Any) -> NumberInput:
    message = f"Use a whole number from {legal[0]} to {legal[-1]}."
    return NumberInput(
        label=label,
        min_value=legal[0],
        max_value=legal[-1],
        error_messages=dict.fromkeys(["invalid", "min_value", "max_value"], message),
        required=required,
        **kwargs,
    )


def target_field(rules: Rules, **kwargs: Any) -> forms.Field:
    if rules.ladder:
        steps = [(step, step) for step in rules.ladder]
        return forms.TypedChoiceField(label="Target", choices=steps, coerce=int, **kwargs)
    return within("Difficulty", rules.targets, **kwargs)


def terms_fields(rules: Rules) -> dict[str, forms.Field]:
    fields: dict[str, forms.Field] = {
        "modifier": within(rules.modifier_noun.title(), rules.modifiers, initial=0)
    }
    return fields | ({"difficulty": target_field(rules)} if rules.takes_difficulty else {})


def _all(form: forms.Form, name: str) -> list[str]:
    return form.data.getlist(name) if isinstance(form.data, QueryDict) else []


def _toggled(form: forms.Form) -> dict[int, bool]:
    """The chips that the page showed. A tag that it has not heard of applies as usual."""
    shown, ticked = _all(form, "tag_shown"), _all(form, "tag")
    return {int(pk): pk in ticked for pk in shown if pk.isdecimal() and len(pk) < 19}


class ChoiceForm(OnceForm):
    """What is chosen on a sheet before a roll button is tapped."""

    skill = forms.IntegerField(required=False)
    label = LineInput(max_length=LABEL_LENGTH, required=False)
    visibility = secrecy_field()
    defender = forms.IntegerField(required=False)
    aim = forms.IntegerField(required=False)
    against = forms.IntegerField(required=False)

    def __init__(self, member: Membership, *args: Any) -> None:
        super().__init__(*args)
        self.initial["visibility"] = member.visibility
        self.fields["label"].widget.attrs["placeholder"] = "Label"
        self.fields |= terms_fields(rules_of(member.campaign.variant))
        if "difficulty" in self.fields:
            self.fields["difficulty"].widget.attrs["placeholder"] = "None"

    def choice(self) -> Order:
        """Those fields that are valid, so that one bad value never stops the page updating."""
        names = {*ChoiceForm.base_fields, "modifier", "difficulty"} - {"key"}
        self.is_valid()
        data = self.cleaned_data
        order = Order(**{name: data[name] for name in names if data.get(name) is not None})
        # A difficulty for this roll takes the defender's place.
        defender = order.defender if order.difficulty is None else None
        return replace(order, defender=defender, toggled=_toggled(self))


class FacesField(forms.RegexField):
    """Real dice, as in "2,5". With none, the server rolls."""

    def __init__(self) -> None:
        super().__init__(r"^\d{1,4}(,\d{1,4}){0,99}$", required=False)

    def clean(self, value: Any) -> list[int] | None:
        faces = super().clean(value)
        return [int(face) for face in faces.split(",")] if faces else None


class RerollForm(OnceForm):
    reroll = forms.IntegerField(min_value=1, max_value=2**62)
    faces = FacesField()


class RollForm(ChoiceForm):
    trait = forms.IntegerField(required=False)
    test = forms.TypedChoiceField(choices=[(t, t) for t in Test], coerce=Test, required=False)
    request = forms.IntegerField(required=False)
    # The id of an earlier roll to repeat.
    again = forms.IntegerField(required=False)
    faces = FacesField()

    def order(self) -> Order:
        data, choice = self.cleaned_data, self.choice()
        test = data["test"] or Test.STANDARD
        return replace(
            choice,
            test=test,
            trait=data["trait"],
            skill=choice.skill if test is Test.STANDARD else None,
            request=None if str(data["request"]) in _all(self, "put_off") else data["request"],
            faces=data["faces"],
        ).as_it_defends()


class GangForm(forms.Form):
    """The NPCs that one move is for, by their ids."""

    gang = forms.RegexField(r"^[0-9]{1,18}(,[0-9]{1,18}){0,499}$")

    def ids(self) -> list[int]:
        return [int(pk) for pk in cleaned(self)["gang"].split(",")]


class SecrecyForm(forms.Form):
    visibility = secrecy_field()


class FreeRollForm(OnceForm):
    dice = forms.CharField(
        widget=forms.TextInput(
            {"placeholder": "2d6+1", "maxlength": TYPED_LENGTH, "autocapitalize": "none"}
        )
    )
    label = LineInput(max_length=LABEL_LENGTH, required=False)
    visibility = secrecy_field()
    aim = forms.IntegerField(required=False)

    def clean(self) -> None:
        data = self.cleaned_data
        try:
            if not self.errors:
                data["dice"], data["label"] = read_typed(data["dice"], data["label"])
                data["at"] = data.pop("aim")
        except BadInput as refusal:
            self.add_error("dice", str(refusal))


class TargetRollForm(OnceForm):
    label = LineInput(max_length=LABEL_LENGTH, required=False)
    visibility = secrecy_field()

    def __init__(self, member: Membership, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rules = rules_of(member.campaign.variant)
        if rules.takes_difficulty:
            self.fields["value"] = within("Stat", member.campaign.game.traits.values, required=True)
        middle = rules.ladder[len(rules.ladder) // 2] if rules.ladder else None
        self.fields["target"] = target_field(rules, initial=middle)


class RequestForm(PartyForm):
    label = LineInput(label="What for", max_length=LABEL_LENGTH)
    visibility = secrecy_field()

    def __init__(self, member: Membership, *args: Any, **kwargs: Any) -> None:
        super().__init__(member, *args, **kwargs)
        self.rules = rules_of(member.campaign.variant)
        self.fields |= terms_fields(self.rules)
        if self.rules.takes_difficulty:
            self.fields["hide"] = forms.BooleanField(label="Hide the difficulty", required=False)

    def _offered(self, campaign: Campaign) -> QuerySet[Character]:
        return campaign.characters.active().named_to_players()

    def terms(self) -> Terms:
        data = self.cleaned_data
        return Terms(
            data["label"],
            data["modifier"] or 0,
            data.get("difficulty"),
            data["visibility"],
            data.get("hide", False),
        )


class NpcAnswersForm(forms.Form):
    """The Trait that NPCs answer a request with, by name. With none they roll Unskilled."""

    trait = LineInput(max_length=TRAIT_LENGTH, required=False)
    skill = LineInput(max_length=TRAIT_LENGTH, required=False)
    visibility = secrecy_field()

    def order(self) -> Order:
        data = cleaned(self)
        if not data["trait"]:
            return Order(Test.UNSKILLED, visibility=data["visibility"], toggled=_toggled(self))
        return Order(**data, toggled=_toggled(self))


class NoteForm(forms.Form):
    note = LineInput(max_length=REASON_LENGTH, required=False)
    fumble = forms.BooleanField(required=False)


class SplitForm(forms.Form):
    opened = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, attackers: list[Character], most: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.attackers = {f"share-{attacker.public_id}": attacker for attacker in attackers}
        for name, attacker in self.attackers.items():
            self.fields[name] = within(attacker.name, range(most + 1))

    def shares(self) -> dict[Character, int]:
        self.is_valid()
        given = {one: self.cleaned_data.get(name) for name, one in self.attackers.items()}
        return {attacker: share for attacker, share in given.items() if share is not None}
