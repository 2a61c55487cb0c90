"""The log as CSV that Excel opens correctly."""

import csv
import io
from collections.abc import Iterator
from datetime import tzinfo

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone

from characters.models import Campaign
from characters.web.downloads import attachment
from characters.web.paging import page_of
from rolls.cards import Card
from rolls.models import Roll
from rolls.rules.base import REROLL_PRICE
from rolls.visibility import Viewer

ROWS_AT_A_TIME = 200
COLUMNS = (
    *("Time", "Game session", "Character", "Rolled by", "Test", "Trait", "Trait value", "Skill"),
    *("Skill value", "Shift or modifier", "Defender", "Target", "Dice", "Faces", "Result"),
    *("First outcome", "Final outcome", "Level", "Fumble", "Karma earned", "Advancement earned"),
    *("Karma spent", "Label", "Secrecy", "Real dice", "Voided", "Imported", "Tags"),
    *("Local time", "Void reason", "Ruling note", "Aimed at", "Round", "Re-roll"),
)


def csv_response(
    campaign: Campaign, viewer: Viewer, rolls: QuerySet[Roll]
) -> StreamingHttpResponse:
    # Read now, since the rows are written after the request's zone has been put away.
    chunks = _chunks(campaign, viewer, rolls, timezone.get_current_timezone())
    name = f"{campaign.name} log{' GM only' if viewer.is_gm else ''}"
    return StreamingHttpResponse(
        chunks, content_type="text/csv; charset=utf-8", headers=attachment(name, "csv")
    )


def _chunks(
    campaign: Campaign, viewer: Viewer, rolls: QuerySet[Roll], zone: tzinfo
) -> Iterator[str]:
    # Without this mark Excel takes UTF-8 for the local code page.
    yield "\ufeff" + _csv([list(COLUMNS)])
    cursor: str | None = ""
    while cursor is not None:
        page = page_of(rolls, "position", cursor, ROWS_AT_A_TIME)
        sessions = campaign.sessions.defer("notes").in_bulk(
            {roll.session_id for roll in page.items}
        )
        cards = viewer.cards(page.items)
        yield _csv([_row(card, str(sessions[card.session_id]), zone) for card in cards])
        cursor = page.next


def _row(card: Card, session: str, zone: tzinfo) -> list[object]:
    fumble = {True: "yes", False: "no", None: "possible" if card.may_fumble else ""}[card.fumble]
    secrecy = f"{card.visibility}, revealed" if card.revealed else card.visibility or "secret"
    return [
        card.created_at.astimezone(zone).isoformat(" ", "seconds"),
        session,
        card.character_name,
        card.roller_name,
        card.test,
        card.trait_name,
        card.trait_value if card.test == "standard" else None,
        card.skill_name,
        card.skill_value or None,
        card.modifier,
        card.defender_name,
        card.target,
        card.dice,
        card.faces_in_words,
        "doubles" if card.faces and card.result is None else card.result,
        card.first_outcome,
        card.outcome,
        card.level,
        fumble,
        *(card.earned or (None, None)),
        REROLL_PRICE if card.rerolled and card.spent is not None else card.spent,
        card.label,
        secrecy,
        card.real_dice,
        card.voided,
        None if card.secret else card.imported,
        "; ".join(card.tag_names),
        # With an offset, as in the first column, a spreadsheet takes it for text.
        f"{card.created_at.astimezone(zone):%Y-%m-%d %H:%M:%S}",
        card.void_reason,
        card.ruling_note,
        card.at_name,
        card.round,
        "rolled again" if card.rerolled else "second try" if card.reroll_of_id else "",
    ]


def _csv(rows: list[list[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows([_cell(value) for value in row] for row in rows)
    return out.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    # A spreadsheet would run it as a formula, in full-width characters too.
    is_formula = isinstance(value, str) and value.startswith(tuple("=+-@＝＋－＠"))
    return f"'{value}" if is_formula else value
