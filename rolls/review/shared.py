"""A roll for people with no account: as a line of text, and with the rolls that led up to it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse

from characters.text import isolated
from characters.web.invites import SharedLink
from rolls.cards import Card
from rolls.markdown import as_text
from rolls.models import Roll, Share
from rolls.visibility import Viewer

ROLLS_BEFORE = 5


@dataclass
class Shared:
    """It holds only what the whole table may see, whoever asks."""

    roll: Roll
    url: str

    @classmethod
    def of(cls, request: HttpRequest, share: Share) -> "Shared":
        return cls(
            share.roll, SharedLink.to(request, reverse("shared-roll", args=[share.code])).url
        )

    @property
    def is_local(self) -> bool:
        return SharedLink(self.url).is_local

    @cached_property
    def _table(self) -> Viewer:
        return Viewer(self.roll.campaign_id)

    @cached_property
    def card(self) -> Card:
        return self._table.card(self._table.rolls().get(pk=self.roll.pk))

    @cached_property
    def before(self) -> list[Card]:
        """The same character's latest earlier rolls or, with no sheet, the same roller's."""
        roll = self.roll
        # Listing rolls together says that one NPC made them all, which is hidden off stage.
        if roll.off_stage:
            return []
        same = self._table.knows_with(roll)
        if roll.character_id is None:
            renamed = Q(roller=roll.roller_id) if roll.roller_id else Q()
            same &= Q(character_name=roll.character_name) | renamed
        rolls = self._table.rolls().filter(same)
        earlier = rolls.filter(position__lt=roll.position).order_by("-position")
        return self._table.cards(list(earlier[:ROLLS_BEFORE]))

    @property
    def origin(self) -> str:
        if self.card.imported:
            return "Imported from a file, so this server did not see it rolled"
        return "Real dice, entered by hand" if self.card.real_dice else "Rolled by the server"

    def _line(self, safe: Callable[[str], str], bold: str = "{}") -> str:
        card = self.card
        parts = [
            bold.format(safe(card.character_name)),
            card.aim(safe),
            card.label and f"“{safe(card.label)}”",
            safe(card.what),
            card.sum_in_words,
            card.verdict and bold.format(card.verdict),
            card.goal,
            card.spent and f"bought up for {card.spent} Karma",
            card.reroll_of_id and "second try",
            card.rerolled and "rolled again",
            card.real_dice and "real dice",
            card.voided and bold.format("voided"),
        ]
        return " · ".join(str(part) for part in parts if part)

    @property
    def summary(self) -> str:
        return self._line(isolated)

    @property
    def texts(self) -> dict[str, str]:
        bbcode = self._line(_not_bbcode, "[b]{}[/b]")
        return {
            "text": f"{self.summary} {self.url}",
            "markdown": f"{self._line(as_text, '**{}**')} · [see the roll]({self.url})",
            "bbcode": f"{bbcode} · [url={self.url}]see the roll[/url]",
        }


def _not_bbcode(text: str) -> str:
    """BBCode has no escape that all forums know, but none finds a tag behind an invisible space."""
    return isolated(text.replace("[", "[\u200b").replace("@", "@\u200b"))
