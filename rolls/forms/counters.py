from typing import Any

from django import forms

from characters.fields import LineInput, NumberInput
from characters.models import Pool
from characters.sheets.counters import CounterRow
from characters.sheets.sheet import MOST_POINTS
from characters.text import NAME_LENGTH


class CounterForm(forms.Form):
    name = LineInput(max_length=NAME_LENGTH)
    value = NumberInput(label="Starts at", min_value=0, max_value=MOST_POINTS, required=False)
    maximum = NumberInput(min_value=1, max_value=MOST_POINTS, required=False)
    audience = forms.ChoiceField(
        label="Players",
        choices=[
            ("see", "See it"),
            ("change", "See it and change it"),
            ("none", "Know nothing of it"),
        ],
    )

    def __init__(self, counter: Pool | None, data: Any = None) -> None:
        super().__init__(data, auto_id="counter-%s")
        if counter:
            del self.fields["value"]
            open_to = "change" if counter.players_may_change else "see"
            audience = "none" if counter.secret else open_to
            self.initial = {"name": counter.name, "maximum": counter.maximum, "audience": audience}
            # So that a form which was left open undoes nobody's edit.
            for field in self.fields.values():
                field.show_hidden_initial = True

    def row(self) -> CounterRow:
        data = self.cleaned_data
        return CounterRow(
            name=data["name"],
            value=data["value"] or 0,
            maximum=data["maximum"],
            visibility="private" if data["audience"] == "none" else "public",
            players_may_change=data["audience"] == "change",
        )

    def changes(self) -> dict[str, Any]:
        changes = {name: self.cleaned_data[name] for name in self.changed_data}
        if audience := changes.pop("audience", None):
            changes |= {"secret": audience == "none", "players_may_change": audience == "change"}
        return changes
