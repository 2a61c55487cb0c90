"""Finding rolls and entries by their words, or a present name. Hidden fields match nothing."""

import re
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet

from characters.models import Character, Scene, Trait, Visibility
from characters.sheets.systems import SYSTEMS
from characters.text import searchable
from rolls.models import FREE, Entry, Roll
from rolls.rules.base import Outcome, Test
from rolls.visibility import Sight, Viewer

MOST_WORDS = 12
_QUOTES = '"“”„«»「」'
_TERM = re.compile(f"[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|([^\\s{_QUOTES}]+)")
# Single quotation marks round a phrase, which are no apostrophes.
_SINGLE_QUOTES = re.compile(r"(?<!\S)['‘](.+?)['’](?!\S)")
_DICE = re.compile(r"\d*d\d+([+-](\d*d)?\d+)*")
_VALUE = re.compile(r"[+-]?[0-9]{1,3}")
_IN_STEPS = Q(system__in=[key for key, system in SYSTEMS.items() if system.shifts])
_WON = Q(outcome__in=[Outcome.SUCCESS, Outcome.CRITICAL])
_LOST, _ATTACK = Q(outcome=Outcome.FAILURE), ~Q(defender_name="")
_EARNED = Q(karma_earned__gt=0) | Q(advancement_earned__gt=0)
_HAS_A_TARGET = Q(target__isnull=False)
# Our own phrases on a card: the field that each tells of, and the rolls that have it.
_OUR_PHRASES = [
    ("unskilled", "test", Q(test=Test.UNSKILLED)),
    ("trouble", "test", Q(test=Test.TROUBLE)),
    ("needed doubles", "test", Q(test=Test.TROUBLE)),
    ("doubles", "result", Q(result=None)),
    ("a 6 counts as 0", "result", _IN_STEPS & Q(result=0) & ~Q(test=FREE)),
    ("critical success", "outcome", Q(outcome=Outcome.CRITICAL)),
    ("success", "outcome", _WON & ~_ATTACK),
    ("failure", "outcome", _LOST & ~_ATTACK),
    ("hits", "outcome", _WON & _ATTACK),
    ("misses", "outcome", _LOST & _ATTACK),
    ("by", "level", Q(level__gt=0)),
    ("needed or less", "target", _IN_STEPS & Q(target__gt=0)),
    ("needed exactly", "target", _IN_STEPS & Q(target=0)),
    ("needed or more", "target", ~_IN_STEPS & _HAS_A_TARGET),
    ("against a hidden difficulty", "target_hidden", Q(target_hidden=True)),
    ("may be a fumble", "may_fumble", Q(may_fumble=True, fumble=None, rerolled=False)),
    ("ruled a fumble", "fumble", Q(fumble=True)),
    ("ruled no fumble", "fumble", Q(fumble=False)),
    ("harder", "modifier", _IN_STEPS & Q(modifier__lt=0)),
    ("easier", "modifier", _IN_STEPS & Q(modifier__gt=0)),
    ("modifier", "modifier", ~_IN_STEPS & ~Q(modifier=0)),
    ("with and", "tags", ~Q(tags=[])),
    ("bought up for karma", "spent", Q(spent__gt=0)),
    ("karma", "karma_earned", Q(karma_earned__gt=0)),
    ("and advancement", "advancement_earned", Q(advancement_earned__gt=0)),
    ("earned", "karma_earned", _EARNED),
    ("rolled again", "rerolled", Q(rerolled=True)),
    ("second try", "reroll_of_id", Q(reroll_of__isnull=False)),
    ("real dice", "real_dice", Q(real_dice=True)),
    ("private", "visibility", Q(visibility=Visibility.PRIVATE)),
    ("blind", "visibility", Q(visibility=Visibility.BLIND)),
    ("revealed", "revealed", Q(revealed=True)),
    ("rolled by gm", "by_gm", Q(by_gm=True, npc=False)),
    ("imported", "imported", Q(imported=True)),
    ("voided", "voided", Q(voided=True)),
    ("rolled in secret", "voided", Q(sight=Sight.NOTHING.value)),
]
_NUMBERS = ("target", "result", "level")
# Shorter starts of our words would match too much while a name is still being typed.
_SHORTEST_START = 4


def _terms(text: str) -> list[str]:
    text = searchable(_SINGLE_QUOTES.sub(r'"\1"', text))
    terms = (phrase.strip() or word.rstrip(",;:.") or word for phrase, word in _TERM.findall(text))
    return list(filter(None, terms))[:MOST_WORDS]


@dataclass
class Search:
    viewer: Viewer
    # Those whom the viewer knows by name.
    characters: QuerySet[Character]
    shows_dice: bool

    @cached_property
    def rows(self) -> list[Trait]:
        """The Traits and Skills on the sheets that the viewer may read."""
        sheets = self.characters if self.viewer.is_gm else self.characters.filter(npc=False)
        return list(Trait.objects.filter(character__in=sheets).only("character", "kind", "name"))

    def for_words(self, rolls: QuerySet[Roll], text: str) -> QuerySet[Roll]:
        """The rolls that have every word, and every phrase that is in quotation marks."""
        names = {pk: searchable(name) for pk, name in self.characters.values_list("pk", "name")}
        for term in _terms(text):
            named = [pk for pk, name in names.items() if term in name]
            found = (
                self.viewer.knows_as(named) | self._renamed(term) | self._in_a_scene_called(term)
            )
            for key in ("name_key", "label_key", "trait_key", "tag_key"):
                found |= self._where(key, Q(**{f"{key}__contains": term}))
            start = f" {term}" if len(term) >= _SHORTEST_START else f" {term} "
            for phrase, field, has_it in _OUR_PHRASES:
                if start in f" {phrase} ":
                    found |= self._where(field, has_it)
            if _VALUE.fullmatch(term):
                found |= self._where("trait_value", Q(trait_value=term, test=Test.STANDARD))
                found |= self._where("skill_value", Q(skill_value=term) & ~Q(skill_name=""))
                for field in _NUMBERS:
                    found |= self._where(field, Q(**{field: term}))
                if number := int(term):
                    for field in ("spent", "karma_earned", "advancement_earned"):
                        found |= self._where(field, Q(**{field: number}))
                    found |= self._where("modifier", Q(modifier__in=[number, -number]))
            if term in ("an", "npc", "an npc") and not self.viewer.is_gm:
                found |= Q(off_stage=True)
            if _DICE.fullmatch(term):
                dice = Q(dice__icontains=term) & (Q() if self.shows_dice else Q(test=FREE))
                found |= self._where("dice", dice)
            rolls = rolls.filter(found)
        return rolls

    def entries_for_words(self, entries: QuerySet[Entry], text: str) -> QuerySet[Entry]:
        for term in _terms(text):
            entries = entries.filter(Q(text_key__contains=term) | self._in_a_scene_called(term))
        return entries

    @cached_property
    def _scene_names(self) -> dict[int, str]:
        scenes = Scene.objects.filter(campaign=self.viewer.campaign_id).only("name", "gm_name")
        return {one.pk: searchable(f"{one.name} {self.viewer.name_of(one)}") for one in scenes}

    def _in_a_scene_called(self, term: str) -> Q:
        return Q(scene__in=[pk for pk, name in self._scene_names.items() if term in name])

    def for_trait(self, rolls: QuerySet[Roll], text: str) -> QuerySet[Roll]:
        """The rolls of the Trait or Skill with this name or, if none has it, with a part of it."""
        name = searchable(text).strip(_QUOTES)
        whole = self._where("trait_key", Q(trait_key__contains=f"\n{name}\n"))
        whole |= self._renamed(name, whole=True)
        if self.viewer.rolls().filter(whole).exists():
            return rolls.filter(whole)
        return rolls.filter(
            self._where("trait_key", Q(trait_key__contains=name)) | self._renamed(name)
        )

    def _renamed(self, text: str, *, whole: bool = False) -> Q:
        """The rolls of the rows that now have this text in their names."""
        names = ((row, searchable(row.name)) for row in self.rows)
        rows = [row for row, name in names if text == name or (text in name and not whole)]
        ids = [row.pk for row in rows]
        # A character has one Trouble, whose row is made afresh by each edit.
        troubled = [row.character_id for row in rows if row.kind == Trait.Kind.TROUBLE]
        rolled = Q(trait_pk__in=ids) | Q(skill_pk__in=ids)
        return self._where("trait_pk", rolled | Q(character__in=troubled, test=Test.TROUBLE))

    def _where(self, field: str, condition: Q) -> Q:
        return self.viewer.knows(field) & condition
