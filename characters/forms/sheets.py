"""The builder and the editor, which are the same forms with different starting values."""

from typing import Any

from django import forms
from django.http import QueryDict

from characters import text
from characters.actions.editing import Cast
from characters.fields import LineInput, NumberInput, ParagraphsInput
from characters.forms.base import OnceForm, SnapshotField
from characters.models import Campaign, Membership
from characters.sheets.harm import own_pools
from characters.sheets.merging import snapshot
from characters.sheets.sheet import (
    MOST_POINTS,
    MOST_POOLS,
    MOST_ROWS,
    Counts,
    PoolRow,
    Row,
    Sheet,
    TagRow,
    Trouble,
    points_name,
    sheet_problems,
)
from characters.sheets.systems import Scale, System

LONGEST_MENU = 12


class NewCharacterForm(OnceForm):
    """What is asked about a new character besides its sheet."""

    cast = forms.ChoiceField(
        label="Who plays it?",
        choices=[
            (Cast.CLAIMABLE.value, "A player, who will claim it"),
            (Cast.NPC.value, "An NPC, whose sheet only GMs see"),
            (Cast.MINE.value, "I do"),
        ],
        initial=Cast.CLAIMABLE.value,
        widget=forms.RadioSelect,
    )
    # Shown only once a name has turned out to be taken.
    namesakes = forms.BooleanField(
        label="Add another with the same name", required=False, widget=forms.HiddenInput
    )

    def __init__(self, member: Membership, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not member.is_gm:
            del self.fields["cast"]
        elif self.initial.get("cast") == Cast.MINE:
            self.fields["cast"].widget = forms.HiddenInput()

    def chosen_cast(self) -> Cast:
        return Cast(self.cleaned_data.get("cast", Cast.MINE))

    def ask_about_namesakes(self, warning: str) -> None:
        self.fields["namesakes"].widget = forms.CheckboxInput({"autofocus": True})
        self.add_error("namesakes", warning)


class AboutForm(forms.Form):
    name = LineInput(max_length=text.NAME_LENGTH)
    concept = LineInput(
        max_length=text.CONCEPT_LENGTH,
        required=False,
        help_text="Who they are, in a line: “A ferryman who cannot swim”.",
    )
    trouble = LineInput(
        label="Trouble Trait",
        max_length=text.TRAIT_LENGTH,
        required=False,
        help_text="A flaw that gets them into scenes, such as “Picks fights with tall people”. "
        "Roll it when it gets in the way: that seldom succeeds, and always earns Karma, "
        "which mends failed rolls.",
    )
    trouble_description = LineInput(
        label="Description of the Trouble", max_length=text.DESCRIPTION_LENGTH, required=False
    )
    notes = ParagraphsInput(
        max_length=text.NOTES_LENGTH,
        required=False,
        help_text=f"For the player and the GMs only. Up to {text.NOTES_LENGTH:,} characters.",
    )
    revision = forms.IntegerField(required=False, widget=forms.HiddenInput)
    opened = SnapshotField(required=False, widget=forms.HiddenInput)

    def clean(self) -> None:
        if self.cleaned_data.get("trouble_description") and self.cleaned_data.get("trouble") == "":
            self.add_error("trouble", "Name the Trouble, or clear its description.")


class ListedForm(forms.Form):
    """One row. A row with nothing typed in it is a suggestion not taken up, and is skipped."""

    pk = forms.IntegerField(required=False, widget=forms.HiddenInput)
    needs_a_name: tuple[str, ...]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("name") == "" and any(data.get(name) for name in ("pk", *self.needs_a_name)):
            self.add_error("name", "Give this row a name, or remove it.")


class RowForm(ListedForm):
    name = LineInput(max_length=text.TRAIT_LENGTH, required=False)
    value = NumberInput(required=False)
    description = LineInput(max_length=text.DESCRIPTION_LENGTH, required=False)
    defence = forms.BooleanField(label="This stat defends", required=False)
    needs_a_name: tuple[str, ...] = ("description",)

    def __init__(self, *args: Any, system: System, scale: Scale, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.scale = scale
        name, value = self.fields["name"], self.fields["value"]
        name.widget.attrs["placeholder"] = name.label = f"{scale.noun.capitalize()} name"
        value.label = scale.value_noun.capitalize()
        value.widget.attrs |= {"min": scale.values[0], "max": scale.values[-1]}
        suggested = {str(number) for _, number in scale.suggested}
        if len(scale.values) <= LONGEST_MENU:
            # A pasted value that is not legal must stay in sight, beside its message.
            typed = self.data.get(self.add_prefix("value"), "") if self.is_bound else None
            menu = dict.fromkeys([*map(str, scale.values), *([] if typed is None else [typed])])
            value.widget = forms.Select(choices=[(one, one) for one in menu])
        elif self.data.get(self.add_prefix("value"), "").strip() not in suggested:
            self.needs_a_name += ("value",)
        if not system.has_defence:
            del self.fields["defence"]

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if data.get("name") and "value" in data:
            missing = data["value"] is None
            if message := "Give it a value." if missing else self.scale.problem(data["value"]):
                self.add_error("value", message)


class PoolForm(ListedForm):
    name = LineInput(
        label="Pool name",
        max_length=text.NAME_LENGTH,
        required=False,
        widget=forms.TextInput(attrs={"placeholder": "Wounds, Arrows…"}),
    )
    balance = NumberInput(label="Starts at", min_value=0, max_value=MOST_POINTS, required=False)
    maximum = NumberInput(min_value=0, max_value=MOST_POINTS, required=False)
    counts = forms.TypedChoiceField(
        label="It counts",
        choices=[
            ("", "Down if it starts over half full"),
            (Counts.UP.value, "Up, like Wounds"),
            (Counts.DOWN.value, "Down, like Hit Points"),
        ],
        required=False,
        empty_value=None,
    )
    needs_a_name = ("balance", "maximum")

    def __init__(self, *args: Any, system: System, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.system = system
        # A stored pool's way is decided, so there is nothing left to guess.
        if self["pk"].value():
            menu = self.fields["counts"].widget
            menu.choices = menu.choices[1:]

    @property
    def takes_harm(self) -> bool:
        """The rows share one radio button, whose value is a row's prefix."""
        return self.data.get("harm") == self.prefix or bool(self.initial.get("harm"))

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if built_in := points_name(self.system, name):
            raise forms.ValidationError(f"Every sheet has {built_in} already.")
        return name


RowFormSet = forms.formset_factory(RowForm, extra=0, max_num=MOST_ROWS, validate_max=True)
PoolFormSet = forms.formset_factory(PoolForm, extra=0, max_num=MOST_POOLS, validate_max=True)


class SheetForms:
    def __init__(
        self,
        campaign: Campaign,
        data: QueryDict | None,
        stored: Sheet | None = None,
        revision: int = 0,
        *,
        start: Sheet | None = None,
    ) -> None:
        """`start` is a ready character, which only fills the fields in."""
        self.system = system = campaign.game
        self.balances = {pool.pk: pool.balance for pool in stored.pools} if stored else {}
        pools = own_pools(system, stored) if stored else [campaign.harm_pool.unhurt()]
        self.took_harm = [pool.pk for pool in pools if pool.harm and pool.pk]
        stored = stored or start
        self.about = AboutForm(data, initial=_about(stored) | {"revision": revision})

        def formset(kind: Any, prefix: str, initial: list[Any], **form_kwargs: Any) -> Any:
            # Django skips a posted row that equals its initial values, and here that would
            # remove it from the sheet.
            initial = [dict(row) for row in initial] if data is None else []
            return kind(data, prefix=prefix, initial=initial, form_kwargs=form_kwargs)

        self.lists = {
            f"{kind}s": formset(
                RowFormSet,
                f"{kind}s",
                stored.lists[kind] if stored else _suggested(scale),
                system=system,
                scale=scale,
            )
            for kind, scale in system.scales.items()
        }
        self.pools = formset(PoolFormSet, "pools", pools, system=system)

    def sheet(self) -> Sheet | None:
        """The sheet as typed or, with each problem put beside its field, None."""
        formsets = self._formsets()
        valid = [form.is_valid() for form in (self.about, *formsets.values())]
        if not all(valid):
            return None
        filled = {
            section: [form for form in formset if form.cleaned_data.get("name")]
            for section, formset in formsets.items()
        }
        about = self.about.cleaned_data
        sheet = Sheet(
            name=about["name"],
            concept=about["concept"],
            notes=about["notes"],
            traits=[Row(**form.cleaned_data) for form in filled["traits"]],
            skills=[Row(**form.cleaned_data) for form in filled.get("skills", [])],
            pools=[self._pool(form) for form in filled["pools"]],
            tags=[TagRow(**form.cleaned_data) for form in filled.get("tags", [])],
        )
        if about["trouble"] and self.system.has_trouble:
            sheet.trouble = Trouble(name=about["trouble"], description=about["trouble_description"])
        problems = list(sheet_problems(self.system, sheet))
        for problem in problems:
            filled[problem.section][problem.row or 0].add_error(problem.field, problem.message)
        return None if problems else sheet

    def _formsets(self) -> dict[str, Any]:
        return self.lists | {"pools": self.pools}

    def _pool(self, form: PoolForm) -> PoolRow:
        data = form.cleaned_data
        balance = self.balances.get(data["pk"], data["balance"] or 0)
        harm = form.takes_harm if "harm" in form.data else data["pk"] in self.took_harm
        return PoolRow.model_validate(data | {"balance": balance, "harm": harm})


def _about(sheet: Sheet | None) -> dict[str, Any]:
    if sheet is None:
        return {}
    trouble = sheet.trouble
    about = sheet.model_dump(include={"name", "concept", "notes"}) | {"opened": snapshot(sheet)}
    return about | (
        {"trouble": trouble.name, "trouble_description": trouble.description} if trouble else {}
    )


def _suggested(scale: Scale) -> list[dict[str, Any]]:
    return [{"name": name, "value": value} for name, value in scale.suggested]


class AdvanceForm(forms.Form):
    kind = forms.CharField()
    name = LineInput(max_length=text.TRAIT_LENGTH)
    value = forms.IntegerField()
