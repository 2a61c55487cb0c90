"""The log's filters, for the page, the CSV and the API. None can match on a hidden field."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

import django_filters as filters
from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone
from django_filters.fields import ModelChoiceField

from characters.forms.base import cleaned
from characters.models import Character, Membership, User, Visibility
from characters.models.sheets import PUBLIC_ID
from characters.text import LABEL_LENGTH, NAME_LENGTH, TRAIT_LENGTH, one_line, searchable
from rolls.forms.review import SessionField
from rolls.models import Entry, Roll
from rolls.models.rolls import OUTCOMES, TESTS
from rolls.review.search import Search
from rolls.rules import rules_of
from rolls.rules.base import Outcome, Test
from rolls.visibility import Viewer

MOST_FORMER_PLAYERS = 30
_BY_NAME = "name:"
YES_OR_NO = [("true", "Yes"), ("false", "No")]
OUTCOME_CHOICES = OUTCOMES | {"fumble": "Fumble, or may be"}
SECRECY_CHOICES = dict(Visibility.choices) | {"secret": "Still secret"}


def _choice(label: str, choices: Any, method: str = "by_field", **kwargs: Any) -> filters.Filter:
    return filters.ChoiceFilter(
        label=label, choices=list(dict(choices).items()), method=method, empty_label="Any", **kwargs
    )


def _day(label: str, method: str) -> filters.Filter:
    bounds = [MinValueValidator(date(1970, 1, 2)), MaxValueValidator(date(9998, 12, 31))]
    widget = forms.DateInput({"type": "date"})
    return filters.DateFilter(label=label, method=method, validators=bounds, widget=widget)


class SessionFilter(filters.Filter):
    field_class = SessionField


class PlayerField(ModelChoiceField):
    """Takes a user's id or, for rolls whose account is gone, "name:" and the name on them."""

    def to_python(self, value: Any) -> Any:
        name = one_line(str(value).removeprefix(_BY_NAME))
        by_name = str(value).startswith(_BY_NAME) and 0 < len(name) <= NAME_LENGTH
        return name if by_name else super().to_python(value)


class PlayerFilter(filters.ModelChoiceFilter):
    field_class = PlayerField


class RollFilter(filters.FilterSet):
    q = filters.CharFilter(
        label="Search the log",
        method="search",
        max_length=LABEL_LENGTH,
        widget=forms.SearchInput,
    )
    session = SessionFilter(label="Session")
    since = _day("From", "from_day")
    until = _day("To", "to_day")
    character = filters.ModelChoiceFilter(
        label="Character", method="by_character", empty_label="Any", to_field_name="known_id"
    )
    player = PlayerFilter(label="Player", method="by_player", empty_label="Any")
    trait = filters.CharFilter(
        label="Trait, Skill or stat",
        method="by_trait",
        max_length=TRAIT_LENGTH,
        widget=forms.TextInput({"list": "trait-names"}),
    )
    test = _choice("Kind of test", TESTS)
    outcome = _choice("Outcome", OUTCOME_CHOICES, "by_outcome")
    spent = _choice("Karma spent", YES_OR_NO, "by_spend")
    visibility = _choice("Secrecy", SECRECY_CHOICES, "by_secrecy")
    real_dice = _choice("Real dice", YES_OR_NO, "by_flag")
    voided = _choice("Voided", YES_OR_NO, "by_flag")

    def __init__(self, member: Membership, data: Any, viewer: Viewer | None = None) -> None:
        self.viewer = viewer or Viewer.of(member)
        super().__init__(data, self.viewer.rolls())
        campaign = self.campaign = member.campaign
        known = (
            campaign.characters.all() if member.is_gm else campaign.characters.named_to_players()
        )
        # The rolls of spent copies are found by the names on them.
        self.characters: QuerySet[Character] = known.unspent()
        self.finder = Search(
            self.viewer, self.characters, rules_of(campaign.variant).takes_difficulty
        )
        self.filters["session"].extra["campaign"] = campaign
        self.filters["character"].queryset = known.annotate(
            known_id=F("pk") if member.is_gm else PUBLIC_ID
        )
        # Looking for everyone who ever rolled would read the whole log, so the menu has members.
        self.players = Q(pk__in=campaign.members.values("user"))
        rolled = Exists(self.by_player(self.viewer.rolls(), "player", OuterRef("pk")))
        self.filters["player"].queryset = User.objects.filter(self.players | rolled)

    def menus(self) -> list[forms.BoundField]:
        """The filters to show beside the search, less what the campaign's system cannot give."""
        fields, rules = self.form.fields, rules_of(self.campaign.variant)
        absent = {"q", *set(Test) - set(rules.tests)}
        if not self.campaign.game.points:
            absent |= {"spent", Outcome.CRITICAL, "fumble"}
        for name in ("test", "outcome"):
            fields[name].widget.choices = [c for c in fields[name].choices if c[0] not in absent]
        chosen = self.form.cleaned_data.get("player") if self.form.is_valid() else None
        of = self.form.cleaned_data.get("character") if self.form.is_valid() else None
        named = dict.fromkeys(
            filter(None, [*self.characters.only("name", "alias", "campaign"), of])
        )
        fields["character"].widget.choices = [
            ("", "Any"),
            *((self.viewer.id_of(one), one.name) for one in named),
        ]
        fields["character"].widget.attrs["translate"] = "no"
        users = User.objects.filter(self.players | Q(pk=getattr(chosen, "pk", None)))
        listed = {str(user.pk): str(user) for user in users}
        listed |= {_BY_NAME + name: f"{name} (no account)" for name in self._former_players()}
        by_name = sorted(listed.items(), key=lambda choice: searchable(choice[1]))
        fields["player"].widget.choices = [("", "Any"), *by_name]
        fields["player"].widget.attrs["translate"] = "no"
        self.form["trait"].label = " or ".join(s.noun for s in self.campaign.game.scales.values())
        return [field for field in self.form if field.name not in absent]

    def _former_players(self) -> Iterator[str]:
        """The names on rolls whose account is gone. A query for each reads no more of the log."""
        rolls = self.viewer.rolls().filter(self._where("roller_name", roller=None))
        names, name = rolls.order_by("roller_name").values_list("roller_name", flat=True), ""
        for _ in range(MOST_FORMER_PLAYERS):
            if not (name := names.filter(roller_name__gt=name).first() or ""):
                return
            yield name

    def checked(self) -> QuerySet[Roll]:
        cleaned(self.form)
        rolls: QuerySet[Roll] = self.qs
        return rolls

    def entries(self) -> QuerySet[Entry]:
        """The entries among these rolls. A filter that only a roll can match leaves none."""
        chosen = {name: value for name, value in cleaned(self.form).items() if value}
        entries = self.viewer.entries().exclude(position=None)
        entries = self.finder.entries_for_words(entries, chosen.pop("q", ""))
        if session := chosen.pop("session", None):
            entries = entries.filter(session=session)
        if since := chosen.pop("since", None):
            entries = self.from_day(entries, "since", since)
        if until := chosen.pop("until", None):
            entries = self.to_day(entries, "until", until)
        if character := chosen.pop("character", None):
            entries = entries.filter(Q(known_id=self.viewer.id_of(character)))
        if player := chosen.pop("player", None):
            by_name = Q(writer=None, writer_name=player)
            entries = entries.filter(by_name if isinstance(player, str) else Q(writer=player))
        return entries.none() if chosen else entries

    def _where(self, field: str, **lookups: Any) -> Q:
        return self.viewer.knows(field) & Q(**lookups)

    def search(self, rolls: QuerySet, name: str, text: str) -> QuerySet:
        return self.finder.for_words(rolls, text)

    def from_day(self, rolls: QuerySet, name: str, day: date) -> QuerySet:
        return rolls.filter(created_at__gte=_midnight(day))

    def to_day(self, rolls: QuerySet, name: str, day: date) -> QuerySet:
        return rolls.filter(created_at__lt=_midnight(day + timedelta(days=1)))

    def by_character(self, rolls: QuerySet, name: str, character: Character) -> QuerySet:
        return rolls.filter(self.viewer.knows_as([character.pk]))

    def by_player(self, rolls: QuerySet, name: str, user: User | OuterRef | str) -> QuerySet:
        if isinstance(user, str):
            return rolls.filter(self._where("roller_name", roller=None, roller_name=user))
        return rolls.filter(self._where("roller_id", roller=user))

    def by_trait(self, rolls: QuerySet, name: str, trait: str) -> QuerySet:
        return self.finder.for_trait(rolls, trait)

    def by_field(self, rolls: QuerySet, name: str, value: object) -> QuerySet:
        return rolls.filter(self._where(name, **{name: value}))

    def by_flag(self, rolls: QuerySet, name: str, answer: str) -> QuerySet:
        return self.by_field(rolls, name, answer == "true")

    def by_outcome(self, rolls: QuerySet, name: str, outcome: str) -> QuerySet:
        if outcome == "fumble":
            return self.by_field(rolls, "may_fumble", True).filter(Q(fumble=True) | Q(fumble=None))
        return self.by_field(rolls, name, outcome)

    def by_spend(self, rolls: QuerySet, name: str, answer: str) -> QuerySet:
        lookup = "spent__gt" if answer == "true" else "spent"
        return rolls.filter(self._where(name, **{lookup: 0}))

    def by_secrecy(self, rolls: QuerySet, name: str, secrecy: str) -> QuerySet:
        if secrecy == "secret":
            return rolls.filter(revealed=False).exclude(visibility=Visibility.PUBLIC)
        return self.by_field(rolls, name, secrecy)


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))
