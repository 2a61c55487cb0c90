from django import forms

from characters.fields import LineInput
from characters.text import NAME_LENGTH


class SceneNameForm(forms.Form):
    name = LineInput(max_length=NAME_LENGTH, required=False)


class SceneForm(SceneNameForm):
    encounter = forms.IntegerField(required=False)
    # The scene that the page showed as running, for reinforcements.
    scene = forms.IntegerField(required=False)


class RoundForm(forms.Form):
    """A step from the round that the page showed. One that names none is a step forward."""

    round = forms.IntegerField()
    shown = forms.IntegerField(required=False)


class TickForm(forms.Form):
    round = forms.IntegerField()
    scene = forms.IntegerField()
