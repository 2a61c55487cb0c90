"""What a live page fetches: the cards that changed after its cursor."""

from dataclasses import dataclass
from functools import cached_property

from characters.models import Membership
from rolls.cards import Card
from rolls.models import Roll
from rolls.visibility import Viewer

# A live page keeps this many cards. The log page has the rest.
LIVE_CARDS = 30


@dataclass
class Feed:
    """The member's campaign was read first, so no change up to its revision can be missed."""

    member: Membership
    cursor: int | None = None
    size = LIVE_CARDS

    @property
    def revision(self) -> int:
        return self.member.campaign.revision

    @cached_property
    def viewer(self) -> Viewer:
        return Viewer.of(self.member)

    def changed(self, revision: int) -> bool:
        return self.cursor is None or revision > self.cursor

    @cached_property
    def rolls(self) -> list[Roll]:
        if self.cursor is not None:
            news = list(self.viewer.news(self.cursor).order_by("-revision")[: LIVE_CARDS + 1])
            if len(news) <= LIVE_CARDS:
                return sorted(news, key=lambda roll: -roll.position)
        return list(self.viewer.rolls().order_by("-position")[:LIVE_CARDS])

    @property
    def cards(self) -> list[Card]:
        return self.viewer.cards(self.rolls)
