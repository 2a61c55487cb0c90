"""What the socket tells a campaign's open pages.

Most writes are new public rolls, and for most pages such a roll changes only the log. Those pages
are sent its card, rendered once. Every other page is sent the revision alone, and fetches the rest.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.template.loader import render_to_string

from characters.models import Campaign, Membership, Visibility
from rolls.models import GameSession, Roll
from rolls.pages.feed import LIVE_CARDS, changed_rolls
from rolls.visibility import Viewer

# The revision of a campaign that has been deleted.
_GONE = -1


@dataclass(frozen=True)
class News:
    revision: int
    # The socket's message for each member, by user id, and for the display, by its code.
    messages: Mapping[int | str, str] = field(default_factory=dict)


def ping(revision: int) -> str:
    return json.dumps({"revision": revision})


def read_news(known: Mapping[int, int | None]) -> dict[int, News]:
    """The news of each campaign whose revision is no longer the one given for it."""
    watched = Campaign.objects.undeleted().filter(pk__in=known)
    rows = watched.values_list("pk", "revision", "display_code")
    now = {pk: (revision, display) for pk, revision, display in rows}
    news = {}
    for campaign_id, after in known.items():
        revision, display = now.get(campaign_id, (_GONE, None))
        if revision != after:
            news[campaign_id] = _news(campaign_id, after, revision, display)
    return news


def _news(campaign_id: int, after: int | None, revision: int, display: str | None) -> News:
    if revision == _GONE:
        return News(revision)
    is_gm = dict(Membership.objects.filter(campaign=campaign_id).values_list("user", "is_gm"))
    listeners: list[int | str] = [*is_gm, display] if display else [*is_gm]
    messages = dict.fromkeys(listeners, ping(revision))
    # This viewer is the table as a whole, so the socket carries nothing that is not public.
    table = Viewer(campaign_id)
    if after is not None and (rolls := _only_public_rolls(table, after, revision)):
        cards = render_to_string(
            "parts/log.html", {"cards": table.cards(rolls), "out_of_band": True}
        )
        push = json.dumps({"revision": revision, "after": after, "cards": cards})
        # A roll also changes the tray, pools and requests of its player, and GMs see more of it.
        # The player of whoever it is aimed at is offered harm to apply.
        involved = {u for roll in rolls for u in (roll.roller_id, roll.owner_id, roll.at_owner_id)}
        messages |= {user: push for user, gm in is_gm.items() if not gm and user not in involved}
    return News(revision, messages)


def _only_public_rolls(table: Viewer, after: int, revision: int) -> list[Roll]:
    """The new public rolls between two revisions, or none if anything else has happened too."""
    if not 0 < revision - after <= LIVE_CARDS:
        return []
    rolls = [
        roll
        for roll in changed_rolls(table, after)
        if after < roll.position <= revision and roll.visibility == Visibility.PUBLIC
    ]
    # Each write raises the revision by one, and a roll's position is the revision that made it.
    if len(rolls) != revision - after:
        return []
    # A tag that a roll uses up leaves a sheet that other players may have open.
    if any(roll.used_up and not roll.npc for roll in rolls):
        return []
    # A defence also changes the card of its hit, and a second try that of the first.
    if any(roll.against_id or roll.reroll_of_id for roll in rolls):
        return []
    # A roll that starts a game session also ends every Defence split.
    since = min(roll.created_at for roll in rolls)
    begun = GameSession.objects.filter(pk=rolls[0].session_id, started_at__gte=since)
    return [] if begun.exists() else rolls
