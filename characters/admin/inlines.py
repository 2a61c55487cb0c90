"""A sheet's lists in the admin, checked by the same functions as on the site."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from characters.actions import points
from characters.admin.base import LabelledRows, NoDeleting
from characters.fields import LineInput
from characters.models import Character, Pool, Tag, Trait
from characters.sheets.sheet import (
    MOST_POINTS,
    MOST_POOLS,
    MOST_ROWS,
    MOST_TAGS,
    Counts,
    PoolRow,
    Problem,
    Row,
    points_name,
    pool_problems,
    row_problems,
    tag_problems,
)
from characters.sheets.systems import System
from characters.text import REASON_LENGTH
from characters.writes import Write


class SheetFormSet(LabelledRows):
    most = MOST_ROWS

    def problems(self, system: System, kept: list[Any]) -> Iterable[Problem]:
        raise NotImplementedError

    def clean(self) -> None:
        super().clean()
        if any(self.errors) or self.instance.campaign_id is None:
            return
        kept = [f for f in self.forms if f.cleaned_data and not f.cleaned_data.get("DELETE")]
        if len(kept) > self.most:
            raise forms.ValidationError(f"A sheet holds up to {self.most} of these.")
        for problem in list(self.problems(self.instance.campaign.game, kept)):
            form = kept[problem.row or 0]
            form.add_error(problem.field if problem.field in form.fields else None, problem.message)


class TraitFormSet(SheetFormSet):
    kind = Trait.Kind.TRAIT

    def problems(self, system: System, kept: list[Any]) -> Iterable[Problem]:
        rows = [Row.model_validate(form.instance, from_attributes=True) for form in kept]
        return row_problems(system, self.kind, system.scales.get(self.kind), rows)

    def save_new(self, form: Any, commit: bool = True) -> Any:
        form.instance.kind = self.kind
        form.instance.position = form.instance.position or MOST_ROWS
        return super().save_new(form, commit)


class SkillFormSet(TraitFormSet):
    kind = Trait.Kind.SKILL


class TroubleFormSet(TraitFormSet):
    kind = Trait.Kind.TROUBLE
    most = 1

    def problems(self, system: System, kept: list[Any]) -> Iterable[Problem]:
        if kept and not system.has_trouble:
            yield Problem(self.kind, 0, "name", f"{system.name} has no Trouble Trait.")


class TraitInline(admin.TabularInline):
    model = Trait
    formset: type[TraitFormSet] = TraitFormSet
    fields = ["name", "value", "description", "position"]
    extra = 0

    def get_queryset(self, request: HttpRequest) -> QuerySet[Trait]:
        return super().get_queryset(request).filter(kind=self.formset.kind)


class StatInline(TraitInline):
    fields = [*TraitInline.fields, "defence"]
    verbose_name = "stat"


class SkillInline(TraitInline):
    formset = SkillFormSet
    verbose_name = "skill"


class TroubleInline(TraitInline):
    formset = TroubleFormSet
    fields = ["name", "description"]
    verbose_name = verbose_name_plural = "trouble"
    max_num = 1


class PoolForm(forms.ModelForm):
    """Takes a change and not a balance, so that a stale page cannot undo a spend."""

    change = forms.IntegerField(
        label="Change by",
        required=False,
        min_value=-points.MOST_AT_ONCE,
        max_value=points.MOST_AT_ONCE,
    )
    reason = LineInput(required=False, max_length=REASON_LENGTH)
    maximum = forms.IntegerField(required=False, min_value=0, max_value=MOST_POINTS)
    counts = forms.ChoiceField(
        required=False, choices=[("", "by its start"), *((way.value, way.value) for way in Counts)]
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.pk:
            self.initial["counts"] = ""
        for name in ("name", "maximum", "counts", "harm"):
            self.fields[name].disabled = self.instance.built_in
        # After Back, a browser would fill the last change in again, and Save would repeat it.
        for name in ("change", "reason"):
            self.fields[name].widget.attrs["autocomplete"] = "off"

    def clean(self) -> None:
        data = self.cleaned_data
        guess = Counts.guess(data.get("change") or 0, data.get("maximum"))
        data["counts"] = data.get("counts") or (self.instance.counts if self.instance.pk else guess)
        if change := data.get("change"):
            self.instance.maximum = data.get("maximum")
            if problem := points.change_problem(self.instance, change):
                self.add_error("change", problem)
            if data.get("reason") == "":
                self.add_error("reason", "Say why, for the ledger.")


class PoolFormSet(SheetFormSet):
    most = MOST_POOLS + 2

    def problems(self, system: System, kept: list[Any]) -> Iterable[Problem]:
        rows = []
        for index, form in enumerate(kept):
            pool = form.instance
            balance = pool.balance + (form.cleaned_data["change"] or 0)
            rows.append(
                PoolRow(name=pool.name, balance=balance, maximum=pool.maximum, harm=pool.harm)
            )
            if (name := points_name(system, pool.name)) and not pool.built_in:
                yield Problem("pools", index, "name", f"Every sheet has {name} already.")
        yield from pool_problems(system, rows)

    def save_through_ledger(self, write: Write) -> None:
        self.save(commit=False)
        # The pool that takes harm goes last, once any other has given that up.
        changed = [form for form in self.forms if form.has_changed()]
        for form in sorted(changed, key=lambda form: form.instance.harm):
            pool, change = form.instance, form.cleaned_data["change"]
            # The stored maximum is lifted meanwhile, since it and the balance may pass each other.
            maximum, pool.maximum = pool.maximum, None
            pool.position = pool.position if pool.pk else MOST_POOLS
            pool.save()
            if change:
                points.post(write, pool, change, points.Kind.ADJUSTED, form.cleaned_data["reason"])
            pool.maximum = maximum
            pool.save(update_fields=["maximum"])


class PoolInline(NoDeleting, admin.TabularInline):
    model = Pool
    form = PoolForm
    formset = PoolFormSet
    fields = ["name", "maximum", "counts", "harm", "balance", "change", "reason"]
    readonly_fields = ["balance"]
    extra = 0

    def get_queryset(self, request: HttpRequest) -> QuerySet[Pool]:
        return super().get_queryset(request).filter(removed=False)


class TagFormSet(SheetFormSet):
    most = MOST_TAGS

    def problems(self, system: System, kept: list[Any]) -> Iterable[Problem]:
        return tag_problems(system, [form.instance.as_row() for form in kept])


class TagInline(admin.TabularInline):
    model = Tag
    formset = TagFormSet
    readonly_fields = ["lasts"]
    extra = 0


def inlines_for(character: Character | None) -> list[Any]:
    if character is None:
        return [TraitInline, SkillInline, TroubleInline]
    system = character.campaign.game
    inlines = {
        StatInline if system.has_defence else TraitInline: True,
        SkillInline: system.skills,
        TroubleInline: system.has_trouble,
        PoolInline: True,
        TagInline: True,
    }
    return [inline for inline, wanted in inlines.items() if wanted]
