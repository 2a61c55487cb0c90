from typing import Any

from django import forms
from django.http import QueryDict

from characters.sheets.systems import STATS, SYSTEMS
from rolls.forms.play import target_field, within
from rolls.rules import RULES
from rolls.rules.odds import FIVE, systems_with_difficulty

_DICEX = RULES["dicex"]


class OddsForm(forms.Form):
    """Whatever the address leaves out or blank takes its initial value.

    While someone is `typing`, the page would not show them that value, so they are asked for one.
    """

    def __init__(self, query: QueryDict, typing: bool = False) -> None:
        initial: dict[str, Any] = {name: field.initial for name, field in self.base_fields.items()}
        given = {name: str(query[name]).strip() for name in query}
        given = {name: value for name, value in given.items() if value or typing}
        super().__init__(initial | given)
        for field in self.fields.values():
            field.error_messages = field.error_messages | {"required": "Type a number."}
        # A field that has been emptied means 0 where that is natural, and is otherwise asked for.
        for name in given.keys() & initial.keys():
            self.fields[name].required = bool(initial[name])
            if not given[name] and initial[name] == 0:
                self.data = {**self.data, name: 0}


class LadderForm(OddsForm):
    target = target_field(FIVE, initial=6)
    karma = within("Karma in hand", range(100), initial=2)


class DiceForm(OddsForm):
    system = forms.ChoiceField(
        choices=[(key, SYSTEMS[key].name) for key in systems_with_difficulty()], initial="dicex"
    )
    value = within("Stat", STATS, initial=10)
    modifier = within("Modifier", _DICEX.modifiers, initial=0)
    difficulty = target_field(_DICEX, initial=12)


class CompareForm(OddsForm):
    value = within("Attack", STATS, initial=10)
    dicex = within("Defence in Dicex", _DICEX.targets)
    rollover = within("Defence in Rollover", _DICEX.targets)
