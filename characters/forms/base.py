import secrets
from contextlib import suppress
from typing import Any

from django import forms
from django.http import QueryDict

from characters.errors import BadInput
from characters.sheets.schema import parse_json


class OnceForm(forms.Form):
    """Carries a key by which the server knows a second tap or a retry."""

    key = forms.CharField(
        initial=secrets.token_hex, required=False, max_length=100, widget=forms.HiddenInput
    )


class ChangesForm(forms.ModelForm):
    """Reports only the fields that its user changed, so a stale page undoes nobody's edit."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.show_hidden_initial = True

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


class SnapshotField(forms.JSONField):
    """What a form was opened with. One that cannot be read counts as none."""

    def to_python(self, value: Any) -> Any:
        with suppress(BadInput):
            if isinstance(read := parse_json((value or "").encode()), dict):
                return read
        return {}

    def bound_data(self, data: Any, initial: Any) -> Any:
        return self.to_python(data)


def ids_in(data: Any, name: str) -> list[int]:
    """The ids among a field's values. Whatever else is there stands for no row."""
    values = data.getlist(name) if isinstance(data, QueryDict) else []
    return [int(value) for value in values if value.isdecimal() and len(value) < 19]


def first_error(form: forms.BaseForm) -> str:
    for name, errors in form.errors.items():
        return f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])
    return ""


def cleaned(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a small form, which stays on the page as typed if it is refused."""
    if not form.is_valid():
        refusal = BadInput(first_error(form))
        refusal.field = next(iter(form.errors), "")
        raise refusal
    return form.cleaned_data
