"""Text fields that tidy what was typed in the same way as files and the API do."""

from typing import Any

from django import forms
from django.db import models

from characters import text


class LineInput(forms.CharField):
    def to_python(self, value: Any) -> str:
        return text.one_line(super().to_python(value) or "")


class ParagraphsInput(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 4})

    def to_python(self, value: Any) -> str:
        return text.paragraphs(super().to_python(value) or "")


class NumberInput(forms.IntegerField):
    def to_python(self, value: Any) -> int | None:
        # A minus sign or a dash is what gets copied from a page, ours included.
        plain = "".join(str(value).split()).replace("−", "-").replace("–", "-")
        return super().to_python(None if value is None else plain)


class LineField(models.CharField):
    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        kwargs.setdefault("form_class", LineInput)
        return super().formfield(*args, **kwargs)


class ParagraphsField(models.TextField):
    def formfield(self, *args: Any, **kwargs: Any) -> Any:
        kwargs.setdefault("form_class", ParagraphsInput)
        return super().formfield(*args, **kwargs)
