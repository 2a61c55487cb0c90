"""Writes a campaign file piece by piece, so that its size does not matter."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from django.http import StreamingHttpResponse

from characters.errors import BadInput
from characters.models import Campaign, Membership
from characters.web.access import require_gm
from characters.web.downloads import attachment
from rolls.archive.format import CAMPAIGN_FORMAT, Settings
from rolls.archive.records import Records

# Each points only into those before it.
_LISTS = (
    *("characters", "counters", "ledger", "sessions", "encounters", "scenes", "requests"),
    *("rolls", "entries"),
)
_BEGIN_READING = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ"}


def export_response(gm: Membership, version: int | None) -> StreamingHttpResponse:
    """The file as a download. A caller who asks for a `version` is never given another."""
    require_gm(gm)
    newest = CAMPAIGN_FORMAT.newest
    if version is not None and version != newest:
        raise BadInput(
            f"This server writes only version {newest} of the campaign file. "
            "If the other server cannot read that, upgrade the other server."
        )
    headers = attachment(gm.campaign.name, "json")
    return StreamingHttpResponse(
        export_pieces(gm.campaign), content_type="application/json", headers=headers
    )


def export_pieces(campaign: Campaign) -> Iterator[str]:
    """The file's text, with one record to a line."""
    with _snapshot():
        campaign.refresh_from_db()
        head: dict[str, Any] = {
            "format": CAMPAIGN_FORMAT.name,
            "version": CAMPAIGN_FORMAT.newest,
            "name": campaign.name,
            "system": campaign.system,
        }
        settings = Settings.of_campaign(campaign)
        if changed := settings.model_dump(mode="json", exclude_defaults=True):
            head["settings"] = changed
        yield json.dumps(head, ensure_ascii=False).removesuffix("}")
        records = Records(campaign)
        for name in _LISTS:
            yield f',\n"{name}": ['
            separator = "\n"
            for batch in getattr(records, name)():
                lines = (record.model_dump_json(exclude_defaults=True) for record in batch)
                yield separator + ",\n".join(lines)
                separator = ",\n"
            yield "\n]"
        yield "}\n"


@contextmanager
def _snapshot() -> Iterator[None]:
    """One moment's view while play goes on. `atomic` would take SQLite's write lock."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN_READING[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
