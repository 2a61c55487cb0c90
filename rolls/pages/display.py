"""What the table's display shows. It reads as the whole table, whoever's browser it is in."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from characters.models import Campaign, Character, Scene
from characters.models.sheets import PUBLIC_ID
from rolls.cards import Card
from rolls.models import RollRequest
from rolls.pages.feed import LIVE_CARDS
from rolls.pages.request_groups import RequestGroup
from rolls.visibility import Viewer

ROLLS_SHOWN = 5


class Figure(NamedTuple):
    """One of the cast, as the whole table may see it."""

    character: Character
    acted: bool
    harm: str
    aimed: Card | None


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
    def cast(self) -> list[Figure]:
        """The party, then the stage. The party is left out while there is nothing to say of it."""
        scene, harm = self.campaign.scene, self._table.harm(self.campaign)
        everyone = self._table.taking_part().order_by("npc", PUBLIC_ID)
        shown = everyone if scene or harm else everyone.filter(npc=True)
        acted, aimed = (self._table.acted(scene), self._aimed(scene)) if scene else (set(), {})
        return [Figure(c, c.pk in acted, harm.get(c.pk, ""), aimed.get(c.public_id)) for c in shown]

    def _aimed(self, scene: Scene) -> dict[int | None, Card]:
        """Each character's latest roll at someone in this round."""
        table = self._table
        rolls = table.rolls().filter(table.knows("at_name"), scene=scene, round=scene.round)
        aimed = rolls.filter(voided=False).exclude(at_name="").order_by("position")
        # A hit says more than the plain dice that were then rolled for its harm.
        cards = sorted(table.cards(list(aimed)), key=lambda card: bool(card.outcome))
        return {card.character_id: card for card in cards}

    @cached_property
    def request_group(self) -> RequestGroup | None:
        """The newest request, until it is cleared, or is answered and the table has moved on."""
        asked = self._table.requests()
        recent = self._table.rolls().order_by("-position").values("pk")[:LIVE_CARDS]
        ended_since = self.campaign.scenes.filter(ended_at__gt=OuterRef("roll__created_at"))
        is_fresh = Q(roll__in=recent) & ~Exists(ended_since)
        if not (newest := asked.filter(Q(roll=None) | is_fresh).last()):
            return None
        requests: list[RollRequest] = list(asked.filter(batch=newest.batch))
        answers = self._table.rolls().filter(request__in=requests)
        return RequestGroup(requests, "", {roll.pk: self._table.card(roll) for roll in answers})
