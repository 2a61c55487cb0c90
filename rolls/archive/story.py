"""Stores the counters and entries of a campaign file."""

from collections.abc import Sequence

from django.db import transaction

from characters.actions.looks import store_picture
from characters.models import Campaign, Character, Pool, Scene
from characters.pictures import from_base64, read_whole_picture
from characters.web.pacing import give_way
from characters.writes import taking_turns
from rolls.archive import checks
from rolls.archive.format import CampaignFile, EntryRecord
from rolls.archive.storing import Positions, batches, insert
from rolls.models import Entry, GameSession

_SAME_NAMES = {"round", "by_gm", "character_name", "text", "private", "pinned", "edited"}


def store_counters(campaign: Campaign, file: CampaignFile) -> list[Pool]:
    counters = [
        Pool(
            campaign=campaign,
            balance=record.value,
            secret=record.visibility == "private",
            **record.model_dump(exclude={"value", "visibility"}),
        )
        for record in file.counters
    ]
    insert(counters)
    return counters


def store_entries(
    campaign: Campaign,
    file: CampaignFile,
    positions: Positions,
    cast: Sequence[Character],
    sessions: Sequence[GameSession],
    scenes: Sequence[Scene],
) -> None:
    sent = Entry.to.through
    for batch in batches(enumerate(file.entries)):
        entries = []
        for place, record in batch:
            entry = Entry(
                campaign=campaign,
                position=None if record.after is None else positions.of_entry(place),
                created_at=record.at,
                writer_name=record.by,
                character=None if record.character is None else cast[record.character],
                session=None if record.session is None else sessions[record.session],
                scene=None if record.scene is None else scenes[record.scene],
                imported=True,
                revision=0,
                **record.model_dump(include=_SAME_NAMES),
            )
            entry.index()
            entries.append(entry)
        insert(entries)
        stored = list(zip(entries, batch, strict=True))
        insert(
            [
                sent(entry=entry, character=cast[one])
                for entry, (_, record) in stored
                for one in set(record.to)
            ]
        )
        for entry, (place, record) in stored:
            if record.picture:
                with checks.located(f"entries[{place}].picture"):
                    _store_picture(entry, record)


def _store_picture(entry: Entry, record: EntryRecord) -> None:
    give_way()
    picture = read_whole_picture(from_base64(record.picture))
    with taking_turns(), transaction.atomic():
        entry.picture_id = store_picture(picture)
        entry.save(update_fields=["picture"])
