"""Our words in place of Django's stock refusals, for every form: the site's and the admin's."""

from typing import Any

from django import forms
from django.core.validators import ProhibitNullCharactersValidator

_NOT_OFFERED = "That is not one of the choices here. It may have gone since you last looked."
_NO_FILE = "Choose a file."
_A_DATE = "This must be a date, such as 2026-01-31."
_UNREADABLE = "Fivefold cannot read what was given here."
_SENTENCES: dict[Any, dict[str, str]] = {
    forms.Field: {
        "required": "This cannot be left empty.",
        "min_value": "This must be %(limit_value)s or more.",
        "max_value": "This must be %(limit_value)s or less.",
        "max_length": "This can be up to %(limit_value)d characters long, and has %(show_value)d.",
    },
    forms.IntegerField: {"invalid": "This must be a whole number."},
    forms.FloatField: {"invalid": "This must be a number."},
    forms.DecimalField: {"invalid": "This must be a number."},
    forms.JSONField: {"invalid": _UNREADABLE},
    forms.MultiValueField: {"invalid": _UNREADABLE},
    forms.SplitDateTimeField: {
        "invalid_date": _A_DATE,
        "invalid_time": "This must be a time, such as 19:30.",
    },
    forms.DateField: {"invalid": _A_DATE},
    forms.DateTimeField: {"invalid": "This must be a date and time, such as 2026-01-31 19:30."},
    forms.RegexField: {"invalid": _UNREADABLE},
    forms.FileField: {
        "required": _NO_FILE,
        "invalid": _NO_FILE,
        "missing": _NO_FILE,
        "empty": "The file is empty.",
    },
    forms.ChoiceField: {"required": "Choose one.", "invalid_choice": _NOT_OFFERED},
    forms.ModelChoiceField: {"invalid_choice": _NOT_OFFERED},
    forms.MultipleChoiceField: dict.fromkeys(["invalid_choice", "invalid_list"], _NOT_OFFERED),
    forms.ModelMultipleChoiceField: dict.fromkeys(
        ["invalid_choice", "invalid_list", "invalid_pk_value"], _NOT_OFFERED
    ),
    forms.BaseFormSet: {
        "missing_management_form": "Part of this page did not arrive. Reload it and try again.",
        "too_many_forms": "This list holds up to %(num)d.",
    },
}


def reword_refusals() -> None:
    """Call this before any form is defined, since a field copies its messages when it is made.

    Django's other way to change them all is a translation, which would slow every page.
    """
    ProhibitNullCharactersValidator.message = "This holds a character that cannot be stored."
    for kind, sentences in _SENTENCES.items():
        kind.default_error_messages = vars(kind).get("default_error_messages", {}) | sentences
