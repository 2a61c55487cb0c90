"""A GM's request and its answers, side by side. Fivefold counts them, and the GM rules."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from characters.models import Trait
from characters.text import fold
from rolls.cards import Card
from rolls.models import RollRequest
from rolls.pages.rows import Row
from rolls.rules.base import Outcome


@dataclass(frozen=True)
class RequestGroup:
    """One request, to all the characters that it went to."""

    requests: list[RollRequest]
    terms: str
    # The screen's cards by roll id, and its rows by character id.
    cards: Mapping[int | None, Card] = field(default_factory=dict)
    rows: Mapping[int, Row] = field(default_factory=dict)

    @property
    def is_answered(self) -> bool:
        return all(request.roll_id for request in self.requests)

    def answers(self) -> Iterator[tuple[RollRequest, Card | None]]:
        return ((request, self.cards.get(request.roll_id)) for request in self.requests)

    @property
    def tally(self) -> str:
        """Such as "3 of 5", or "At least 3 of 5" if an answer is a secret from the viewer.

        Rolls against no difficulty have no successes to count.
        """
        cards = [card for _, card in self.answers() if card]
        outcomes = [card.outcome for card in cards if card.outcome]
        successes = sum(outcome != Outcome.FAILURE for outcome in outcomes)
        if any(card.secret for card in cards):
            return f"At least {successes} of {len(self.requests)}" if successes else ""
        return f"{successes} of {len(self.requests)}" if outcomes else ""

    @property
    def waiting_npcs(self) -> list[Row]:
        waiting = [one.character_id for one in self.requests if not one.roll_id]
        return [self.rows[pk] for pk in waiting if pk in self.rows and self.rows[pk].character.npc]

    @property
    def npc_traits(self) -> list[str]:
        return _names(trait for row in self.waiting_npcs for trait in row.traits)

    @property
    def npc_skills(self) -> list[str]:
        return _names(skill for row in self.waiting_npcs for skill in row.skills)


def _names(rows: Iterable[Trait]) -> list[str]:
    return list({fold(row.name): row.name for row in rows}.values())
