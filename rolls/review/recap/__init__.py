"""What happened in one game session, or in the whole campaign.

Read as the whole table, a recap is safe to read aloud. Read as a member, it also has what only
they may see, and each such part says so.
"""

from functools import cached_property

from characters.models import Campaign, LedgerEntry
from rolls.models import GameSession
from rolls.review.recap import ending
from rolls.review.recap.counts import RollCount, count_rolls
from rolls.review.recap.ledgers import KarmaAccount, Ledgers
from rolls.review.recap.party import left_out, party_in
from rolls.review.recap.story import Event, Part, Scope, story_of
from rolls.visibility import Viewer

MOST_NAMES = 60
MOST_CHANGES = 60


class Recap:
    """Each part is read when it is first asked for."""

    def __init__(
        self,
        campaign: Campaign,
        viewer: Viewer,
        session: GameSession | None,
        accounts_for: Viewer | None = None,
    ) -> None:
        """`accounts_for` gets their Karma accounts beside a recap that is the whole table's."""
        self.campaign, self.session = campaign, session
        self.notes = session.notes if session and viewer.is_gm else ""
        self._scope = Scope(campaign, viewer, session)
        self._party = party_in(campaign, session)
        self._accounts_for = accounts_for or viewer

    @cached_property
    def events(self) -> Part[Event]:
        return story_of(self._scope)

    @cached_property
    def on_stage(self) -> Part[str]:
        party = {snapshot.name for one in self._party for snapshot in one.throughout}
        names = ending.on_stage(self._scope, party)
        return Part(names[:MOST_NAMES], is_cut=len(names) > MOST_NAMES)

    @cached_property
    def counters(self) -> list[ending.Standing]:
        return ending.counters(self._scope)

    @cached_property
    def left_out(self) -> list[str]:
        return left_out(self._scope, self._party) if self._scope.rolls().exists() else []

    @cached_property
    def has_unseen_rolls(self) -> bool:
        viewer = self._scope.viewer
        return not viewer.is_gm and self._scope.rolls().exclude(viewer.knows("roller_id")).exists()

    @cached_property
    def changes(self) -> Part[LedgerEntry]:
        lines = self._ledgers(self._scope.viewer).changes(MOST_CHANGES + 1)
        return Part(lines[-MOST_CHANGES:], is_cut=len(lines) > MOST_CHANGES)

    @cached_property
    def accounts(self) -> list[KarmaAccount]:
        present = {one.character.pk for one in self._party if one.was_there}
        return self._ledgers(self._accounts_for).karma(present)

    def _ledgers(self, reader: Viewer) -> Ledgers:
        party = [one.character for one in self._party]
        return Ledgers([one for one in party if reader.controls(one.owner_id)], self.session)

    @cached_property
    def shares(self) -> list[RollCount]:
        return count_rolls(self._scope, self._party)

    @property
    def rolls(self) -> int:
        return sum(share.rolls for share in self.shares)

    @property
    def most_rolls(self) -> int:
        return max(share.rolls for share in self.shares)
