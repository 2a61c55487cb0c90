"""What the table's display shows. It reads as the whole table, whoever's browser it is in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from django.db.models import Case, QuerySet, When

from characters.models import Campaign, Character, Pool
from characters.models.sheets import PUBLIC_ID
from rolls.cards import Card
from rolls.cards.entry import EntryCard
from rolls.models import FREE, Roll, RollRequest
from rolls.pages.feed import LIVE_CARDS
from rolls.pages.request_groups import RequestGroup
from rolls.visibility import Harm, Viewer

ROLLS_SHOWN = 7
# A side with more than this is a crowd, which stands in several rows and has no room for arrows.
MOST_IN_A_ROW = 8


class Aim(NamedTuple):
    """A character's latest roll at someone."""

    card: Card
    # The one of the cast whom it names, if there is exactly one.
    aimed_at: Character | None
    is_from_an_earlier_round: bool


class Figure(NamedTuple):
    """One of the cast, as the whole table may see it."""

    character: Character
    acted: bool
    harm: str
    aim: Aim | None


class Side(NamedTuple):
    """The party, or the stage."""

    is_stage: bool
    figures: list[Figure]

    @property
    def is_crowd(self) -> bool:
        return len(self.figures) > MOST_IN_A_ROW


@dataclass
class Display:
    campaign: Campaign

    @cached_property
    def _table(self) -> Viewer:
        return Viewer(self.campaign.pk)

    @cached_property
    def cards(self) -> list[Card]:
        return self._table.cards(list(self._table.rolls().order_by("-position")[:ROLLS_SHOWN]))

    @cached_property
    def counters(self) -> list[Pool]:
        return list(self._table.counters().in_use())

    @cached_property
    def handout(self) -> EntryCard | None:
        """A GM's latest public entry, until a scene starts or goes on, or a later session rolls."""
        entry = self._table.entries().filter(by_gm=True).order_by("-position").first()
        if entry is None or self.campaign.scene_id not in (None, entry.scene_id):
            return None
        since = self._table.rolls().filter(position__gt=entry.position or 0)
        has_moved_on = since.exclude(scene=None, session=entry.session_id).exists()
        return None if has_moved_on else self._table.entry_card(entry)

    @cached_property
    def sides(self) -> list[Side]:
        """The party, then the stage. One with nobody in it is left out."""
        scene, harm = self.campaign.scene, self._table.harm(self.campaign)
        cast = list(self._table.taking_part().order_by("npc", PUBLIC_ID))
        acted = self._table.acted(scene) if scene else set()
        aims = self._aims(cast, harm)
        figures = [Figure(c, c.pk in acted, harm.get(c.pk, ""), aims.get(c.pk)) for c in cast]
        by_side = groupby(figures, key=lambda figure: figure.character.npc)
        return [Side(is_stage, list(members)) for is_stage, members in by_side]

    def _aims(self, cast: list[Character], harm: Mapping[int, Harm]) -> dict[int | None, Aim]:
        """Who aims at whom, by character id. An earlier round's aim lasts while both are standing.

        An aim is followed by the name on the roll, since an id would tie a renamed NPC to its past.
        """
        scene = self.campaign.scene
        standing = {one.pk for one in cast if harm.get(one.pk) != Harm.DOWN}
        aims = {}
        for roll in self._latest_aimed_rolls(cast):
            named = [one for one in cast if one.name == roll.at_name and not roll.at_off_stage]
            aimed_at = named[0] if len(named) == 1 else None
            is_earlier = scene is not None and roll.round != scene.round
            both_stand = aimed_at is not None and {roll.character_id, aimed_at.pk} <= standing
            if both_stand or not is_earlier:
                aims[roll.character_id] = Aim(self._table.card(roll), aimed_at, is_earlier)
        return aims

    def _latest_aimed_rolls(self, cast: list[Character]) -> QuerySet[Roll]:
        """Each character's last in the scene. Outside a scene, only the rolls on show count."""
        table, scene = self._table, self.campaign.scene
        rolls = table.rolls().filter(table.knows("at_name"), table.knows_as([c.pk for c in cast]))
        rolls = rolls.filter(scene=scene, voided=False).exclude(at_name="")
        if scene:
            rolls = rolls.filter(round__lte=scene.round)
        else:
            rolls = rolls.filter(pk__in=[card.id for card in self.cards])
        # Within a round, a hit says more than the plain dice that were then rolled for its harm.
        is_a_test = Case(When(test=FREE, then=0), default=1)
        latest = dict(rolls.order_by("round", is_a_test, "position").values_list("character", "pk"))
        return table.rolls_among(latest.values())

    @cached_property
    def request_group(self) -> RequestGroup | None:
        """The newest request, until it is cleared, or is answered and the table has moved on."""
        asked = self._table.requests()
        recent = self._table.rolls().order_by("-position").values("pk")[:LIVE_CARDS]
        if not (newest := (asked.waiting() | asked.just_answered().filter(roll__in=recent)).last()):
            return None
        requests: list[RollRequest] = list(asked.filter(batch=newest.batch))
        answers = self._table.rolls().filter(request__in=requests)
        return RequestGroup(requests, "", {roll.pk: self._table.card(roll) for roll in answers})
