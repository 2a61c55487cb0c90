"""A paste, and the builder that it fills in. That also holds what only a paste can start with."""

from typing import Any

from django import forms
from django.http import QueryDict

from characters import text
from characters.fields import LineInput, NumberInput
from characters.forms.sheets import ListedForm, NewCharacterForm, SheetForms
from characters.forms.tags import USES
from characters.models import Campaign
from characters.paste.draft import Draft
from characters.sheets.sheet import MOST_POINTS, MOST_TAGS, PoolRow, Sheet, Use, points_name
from characters.sheets.systems import System


class PasteForm(NewCharacterForm):
    text = forms.CharField(
        label="Stat block",
        strip=False,
        widget=forms.Textarea(attrs={"rows": 14, "spellcheck": "false", "dir": "auto"}),
    )
    field_order = ["text"]


class TagRowForm(ListedForm):
    name = LineInput(
        label="Tag name",
        max_length=text.TRAIT_LENGTH,
        required=False,
        widget=forms.TextInput(attrs={"placeholder": "Rope, Broken arm…"}),
    )
    modifier = NumberInput(required=False, widget=forms.NumberInput({"placeholder": "+0"}))
    use = forms.ChoiceField(label="It applies", choices=USES, initial=Use.CHOSEN.value)
    description = LineInput(max_length=text.DESCRIPTION_LENGTH, required=False)
    needs_a_name = ("modifier", "description")


class ExtrasForm(forms.Form):
    """What else a pasted character may come with."""

    retired = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, system: System, data: QueryDict) -> None:
        super().__init__(data)
        for name in system.points:
            self.fields[name] = NumberInput(min_value=0, max_value=MOST_POINTS, required=False)


TagFormSet = forms.formset_factory(TagRowForm, extra=0, max_num=MOST_TAGS, validate_max=True)


class PastedSheetForms(SheetForms):
    def __init__(self, campaign: Campaign, data: QueryDict) -> None:
        super().__init__(campaign, data)
        self.tags, self.extras = TagFormSet(data, prefix="tags"), ExtrasForm(self.system, data)

    @classmethod
    def filled_in(cls, campaign: Campaign, draft: Draft) -> "PastedSheetForms":
        """As if the draft had been typed and sent, so that each problem is beside its field."""
        values, game = draft.values, campaign.game
        trouble = values.get("trouble", {})
        data = {name: values.get(name) for name in ("name", "concept", "notes", "retired")}
        data |= {"trouble": trouble.get("name"), "trouble_description": trouble.get("description")}
        pools = []
        for pool in draft.lists["pools"]:
            if (name := points_name(game, pool["name"])) and name not in data:
                data[name] = pool["balance"]
            else:
                pools.append(pool)
        unchecked = [PoolRow.model_construct(**pool) for pool in pools]
        if harm := campaign.harm_pool.among(unchecked):
            data["harm"] = f"pools-{unchecked.index(harm)}"
        else:
            data["harm"] = f"pools-{len(pools)}"
            pools.append(campaign.harm_pool.unhurt().model_dump(mode="json"))
        tags = [{"use": Use.CHOSEN.value} | tag for tag in draft.lists["tags"]]
        lists = {f"{kind}s": draft.lists[f"{kind}s"] for kind in game.scales}
        for prefix, rows in (lists | {"pools": pools, "tags": tags}).items():
            data |= {f"{prefix}-TOTAL_FORMS": len(rows), f"{prefix}-INITIAL_FORMS": 0}
            data |= {f"{prefix}-{n}-{key}": row[key] for n, row in enumerate(rows) for key in row}
        typed = QueryDict(mutable=True)
        typed.update({name: str(one) for name, one in data.items() if one is not None})
        return cls(campaign, typed)

    def _formsets(self) -> dict[str, Any]:
        return super()._formsets() | {"tags": self.tags}

    def sheet(self) -> Sheet | None:
        if not ((sheet := super().sheet()) and self.extras.is_valid()):
            return None
        given = self.extras.cleaned_data
        points = (name for name in self.system.points if given[name] is not None)
        sheet.pools[:0] = (PoolRow(name=name, balance=given[name]) for name in points)
        sheet.retired = given["retired"]
        return sheet
