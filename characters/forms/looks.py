from typing import Any

from django import forms

from characters import pictures
from characters.sheets.sheet import COLOUR_NAMES


def _slider(label: str, lowest: int, highest: int, initial: float) -> forms.FloatField:
    widget = forms.NumberInput({"type": "range", "step": "0.001"})
    return forms.FloatField(
        label=label,
        min_value=lowest,
        max_value=highest,
        initial=initial,
        required=False,
        widget=widget,
    )


class LooksForm(forms.Form):
    picture = forms.FileField(
        label="Choose a picture",
        required=False,
        widget=forms.FileInput(
            {
                "accept": pictures.ACCEPT,
                "data-most-bytes": pictures.MOST_BYTES,
                "data-too-large": pictures.TOO_LARGE,
            }
        ),
    )
    # The picture as the server previewed it, which the page sends in place of the larger original.
    preview = forms.CharField(required=False)
    # Another of an NPC's names, whose portrait it is to take.
    guise = forms.IntegerField(required=False)
    zoom = _slider("Zoom", 1, pictures.MOST_ZOOM, 1)
    x = _slider("Left to right", 0, 1, 0.5)
    y = _slider("Top to bottom", 0, 1, 0.5)
    colour = forms.TypedChoiceField(
        choices=list(enumerate(COLOUR_NAMES)),
        coerce=int,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
        # So that a page which was left open does not undo a colour chosen since.
        show_hidden_initial=True,
    )

    def crop(self) -> pictures.Crop:
        given: dict[str, Any] = {name: self.cleaned_data[name] for name in ("zoom", "x", "y")}
        return pictures.Crop(**{name: one for name, one in given.items() if one is not None})
