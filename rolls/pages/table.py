"""What the campaign's front page shows beside the log."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from characters.models import Character
from characters.models.encounters import MOST_IN_AN_ENCOUNTER
from rolls.models import SeatClaim
from rolls.pages.feed import Feed

_SPENT_LISTED = MOST_IN_AN_ENCOUNTER


@dataclass
class Table:
    feed: Feed

    @property
    def layout(self) -> str:
        return self.feed.layout()

    def visible(self) -> QuerySet[Character]:
        member = self.feed.member
        characters = member.campaign.characters.unspent().select_related("owner")
        return characters if member.is_gm else characters.named_to_players()

    @cached_property
    def characters(self) -> list[Character]:
        return list(self.visible())

    @property
    def party(self) -> list[Character]:
        """The players' characters. A player's own come first, and another's claim moves none."""
        member = self.feed.member
        party = [c for c in self.characters if not c.npc and not c.retired]
        if member.is_gm:
            return party
        return sorted(party, key=lambda c: c.owner_id != member.user_id)

    @property
    def has_character(self) -> bool:
        return any(character.owner_id == self.feed.member.user_id for character in self.party)

    @property
    def is_choosing(self) -> bool:
        """Whether the viewer came for a character, and so needs the party in full."""
        return not self.feed.member.is_gm and not self.has_character

    @cached_property
    def may_claim(self) -> bool:
        return not self.feed.member.is_gm and self.feed.member.may_add_character

    @property
    def seat_claim(self) -> SeatClaim | None:
        return SeatClaim.objects.filter(member=self.feed.member).first()

    @property
    def npcs(self) -> list[Character]:
        return [c for c in self.characters if c.npc and not c.retired]

    @property
    def in_sight(self) -> list[Character]:
        """The party and the stage."""
        return [c for c in self.characters if c.is_named_to_players and not c.retired]

    @cached_property
    def retired(self) -> list[Character]:
        """Of the spent copies only the latest, in case one was cleared away by mistake."""
        member = self.feed.member
        retired = [c for c in self.characters if c.retired and (member.is_gm or not c.npc)]
        spent = member.campaign.characters.filter(is_copy=True, retired=True).order_by("-id")
        return retired + list(
            spent.only("name", "campaign")[:_SPENT_LISTED] if member.is_gm else []
        )
