"""Writes a campaign file piece by piece, so that its size does not matter."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection
from pydantic import BaseModel
from pydantic_core import to_json

from characters.models import Campaign, Membership
from characters.sheets.versions import as_version
from characters.web.access import require_gm
from characters.web.downloads import Download, attachment
from characters.web.pacing import give_way
from rolls.archive.format import CAMPAIGN_FORMAT, CampaignFile, Settings
from rolls.archive.older import Older
from rolls.archive.records import Records

_NEWEST = CAMPAIGN_FORMAT.newest
# Each points only into those before it.
_LISTS = ("characters", "ledger", "sessions", "encounters", "scenes", "requests", "rolls")
_BEGIN_READING = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ"}


def export_response(gm: Membership, version: int | None = None) -> Download:
    """With no version, the oldest that loses nothing."""
    require_gm(gm)
    headers = attachment(f"{gm.campaign.name} {f'version {version}' if version else ''}", "json")
    return Download(_pieces(gm.campaign, version), content_type="application/json", headers=headers)


def export_campaign(campaign: Campaign, version: int | None = None) -> str:
    return "".join(_pieces(campaign, version))


def _pieces(campaign: Campaign, version: int | None) -> Iterator[str]:
    with _snapshot():
        campaign.refresh_from_db()
        is_npc = campaign.characters.values_list("npc", flat=True)
        older = Older({place for place, npc in enumerate(is_npc) if npc})
        version = version or _oldest_version(campaign, older)

        def line(record: BaseModel) -> str:
            if version == _NEWEST:
                return record.model_dump_json(exclude_defaults=True)
            return to_json(older.written(record, version)).decode()

        head: dict[str, Any] = {"format": "fivefold.campaign", "version": version}
        head |= {"name": campaign.name, "system": campaign.system}
        if changed := older.written(_settings(campaign), version):
            head["settings"] = changed
        yield json.dumps(head, ensure_ascii=False).removesuffix("}")
        records = Records(campaign)
        for name in _lists_in(version):
            yield f',\n"{name}": ['
            for place, batch in enumerate(getattr(records, name)()):
                yield ("," if place else "") + ",".join(f"\n{line(one)}" for one in batch)
            yield "\n]"
        yield "}\n"


def _settings(campaign: Campaign) -> Settings:
    return Settings.model_validate(campaign, from_attributes=True)


def _lists_in(version: int) -> list[str]:
    return list(as_version(CampaignFile, {name: [] for name in _LISTS}, version))


def _oldest_version(campaign: Campaign, older: Older) -> int:
    """Found by writing each record both ways. It stops at the first that needs the newest."""
    version, records = 1, Records(campaign, terse=True)
    for name in (None, *_LISTS):
        for batch in getattr(records, name)() if name else [[_settings(campaign)]]:
            give_way()
            while name and name not in _lists_in(version):
                version += 1
            for record in batch:
                whole = older.written(record, _NEWEST)
                while older.written(record, version) != whole:
                    version += 1
            if version == _NEWEST:
                return version
    return version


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
