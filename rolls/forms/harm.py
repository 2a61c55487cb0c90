from django import forms

from characters.fields import LineInput, NumberInput
from characters.forms.campaigns import AdjustForm
from characters.sheets.sheet import MOST_POINTS
from characters.text import NAME_LENGTH


class AimForm(forms.Form):
    at = forms.IntegerField(required=False)
    attack_stat = forms.IntegerField(required=False)


class ApplyForm(AdjustForm):
    amount = NumberInput(
        min_value=-MOST_POINTS, max_value=MOST_POINTS, help_text="A negative amount heals."
    )
    pool = LineInput(max_length=NAME_LENGTH, required=False)
