"""The workshop's form, whose whole state is the query of its address."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django import forms

from characters.fields import LineInput
from characters.sheets.systems import LADDER, LEVELS, SUGGESTED_KARMA, SYSTEMS
from characters.sheets.variants import (
    HOUSE_RULES,
    RANGES,
    SKILL_LEVELS,
    DoublesEarn,
    KarmaBuys,
    Variant,
    tidy_dice,
)
from rolls.forms.play import target_field, within
from rolls.rules import rules_of

_NUMBERS = {
    "karma_per_step": "Karma for a ladder step",
    "trait_price": "Trait price, times its new value",
    "skill_price": "Skill price, times its new value",
    "starting_karma": "Starting Karma",
    "sides": "Sides of a die",
    "points_per_die": "Points for each die",
}
_MENUS: dict[str, tuple[str, dict[str, str]]] = {
    "karma_buys": (
        "Karma buys",
        {
            KarmaBuys.STEPS: "Ladder steps (January 2014)",
            KarmaBuys.REROLL: "A second try (June 2014)",
            KarmaBuys.BOTH: "Steps, or a second try",
            KarmaBuys.NOTHING: "Nothing",
        },
    ),
    "doubles_earn": (
        "Doubles earn",
        {
            DoublesEarn.BOTH: "Karma and Advancement",
            DoublesEarn.KARMA: "Karma only (2014)",
            DoublesEarn.ADVANCEMENT: "Advancement only (2013)",
        },
    ),
}
_TICKS = {
    "trouble_bonus": "1 extra Karma for succeeding at Trouble",
    "zero_buys_critical": "A result of 0 can be bought up to a critical",
}
# These rules are in sight, and the rest are under a fold.
_CHIEF = ("karma_buys", "sides", "points_per_die", "dice")
_STEPS = [(step, step) for step in LADDER]


class DiceInput(LineInput):
    def to_python(self, value: Any) -> str:
        try:
            return tidy_dice(super().to_python(value))
        except ValueError as problem:
            raise forms.ValidationError(str(problem)) from problem


def _cell(trait: int, skill: int) -> str:
    return f"t{trait}{skill}"


def as_fields(variant: Variant) -> dict[str, Any]:
    """Each rule that the workshop offers for this system, with a field for each cell of a table."""
    game, values = SYSTEMS[variant.system], variant.model_dump(mode="json")
    names = [*game.variant_keys, *(HOUSE_RULES if game.points else ())]
    fields = {name: values[name] for name in names}
    if not game.skills:
        fields.pop("skill_price", None)
    for trait, row in zip(LEVELS, fields.pop("table", ()), strict=False):
        fields |= {_cell(trait, skill): row[skill] for skill in SKILL_LEVELS}
    return fields


def query_of(variant: Variant) -> str:
    return WorkshopForm(variant.system, {}).query_for(as_fields(variant))


def _rule_field(name: str) -> forms.Field:
    if name in _NUMBERS:
        return within(_NUMBERS[name], RANGES[name])
    if name in _MENUS:
        return forms.ChoiceField(label=_MENUS[name][0], choices=list(_MENUS[name][1].items()))
    if name in _TICKS:
        return forms.BooleanField(label=_TICKS[name], required=False)
    if name == "dice":
        return DiceInput(label="Dice, to add the stat to", max_length=20, required=False)
    refusal = {"invalid_choice": f"A target is one of {', '.join(map(str, LADDER))}."}
    return forms.TypedChoiceField(choices=_STEPS, coerce=int, error_messages=refusal)


class WorkshopForm(forms.Form):
    """A variant, and the question to ask of it. What is left out or blank is the standard's."""

    def __init__(self, system: str, query: Mapping[str, Any]) -> None:
        self.standard = Variant.of(system)
        game, rules = SYSTEMS[system], rules_of(self.standard)
        self.rule_names = list(usual := as_fields(self.standard))
        if game.points:
            usual["starting_karma"] = SUGGESTED_KARMA
        if rules.ladder:
            usual |= {"target": 6, "karma": 2}
            question = {"target": target_field(rules), "karma": within("Karma in hand", range(100))}
        else:
            usual |= {"value": min(10, game.traits.values[-1]), "modifier": 0}
            question = {
                "value": within("Stat", game.traits.values),
                "modifier": within("Modifier", rules.modifiers),
                "difficulty": target_field(rules),
                "foil": within(f"Defence in {SYSTEMS[self.foil].name}", rules.targets),
            }
        given = {name: typed for name in query if (typed := str(query[name]).strip())}
        super().__init__(usual | given, initial=usual)
        self.fields |= {name: _rule_field(name) for name in self.rule_names} | question
        for name, field in self.fields.items():
            if isinstance(field, forms.IntegerField | DiceInput):
                field.widget.attrs["placeholder"] = usual.get(name, "An even match")

    @property
    def foil(self) -> str:
        """The system that the Dicex essay sets against this one."""
        return "rollover" if self.standard.system == "dicex" else "dicex"

    @cached_property
    def variant(self) -> Variant:
        changes = {name: self.cleaned_data[name] for name in self.rule_names}
        if self.table:
            changes["table"] = [[changes.pop(cell.name) for cell in row] for row in self.table]
        return Variant.of(self.standard.system, changes)

    @property
    def question(self) -> dict[str, Any]:
        return {name: one for name, one in self.cleaned_data.items() if name not in self.rule_names}

    def query_for(self, values: Mapping[str, Any]) -> str:
        """The shortest query that gives these values."""
        changed = {name: one for name, one in values.items() if one != self.initial.get(name)}
        return urlencode({"system": self.standard.system} | changed)

    @cached_property
    def table(self) -> list[list[forms.BoundField]]:
        levels = LEVELS if _cell(1, 0) in self.fields else ()
        return [[self[_cell(trait, skill)] for skill in SKILL_LEVELS] for trait in levels]

    @property
    def table_problem(self) -> str:
        return next((str(cell.errors[0]) for row in self.table for cell in row if cell.errors), "")

    def chief_rules(self) -> Iterator[forms.BoundField]:
        return (self[name] for name in _CHIEF if name in self.fields)

    def other_rules(self) -> list[forms.BoundField]:
        names = (*_NUMBERS, *_MENUS, *_TICKS)
        return [self[name] for name in names if name in self.fields and name not in _CHIEF]

    @property
    def has_changed_other_rules(self) -> bool:
        return any(field.name in self.changed_data for field in self.other_rules())

    def question_fields(self) -> Iterator[forms.BoundField]:
        return (self[name] for name in self.fields if name not in self.rule_names)

    def typed_fields(self) -> list[forms.BoundField]:
        """Those that each have a place for a message. The table has one for all its cells."""
        return [*self.chief_rules(), *self.other_rules(), *self.question_fields()]
