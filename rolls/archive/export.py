"""Writes a campaign file piece by piece, so that its size does not matter."""

import json
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

from django.db import connection
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from pydantic import BaseModel

from characters.access import require_gm
from characters.actions.editing import DUPLICATED
from characters.history import portrait_in_base64, read_sheet
from characters.models import (
    Campaign,
    Character,
    Encounter,
    LedgerEntry,
    Membership,
    Pool,
    Scene,
    Tag,
)
from characters.models.sheets import COLOURS
from characters.responses.downloads import Download, attachment
from characters.sheet import Counts
from characters.text import numbered
from rolls.archive.format import (
    CharacterRecord,
    EncounterRecord,
    Line,
    PartRecord,
    RollFacts,
    RollRecord,
    SceneRecord,
    Session,
    Settings,
    places_by_name,
)
from rolls.models import FREE, RollEvent

BATCH = 200
_SIGNATURE = {"at": F("created_at"), "by": F("actor_name")}
_BEGIN_READING = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ"}
# These only sharpen old recaps, which is no reason to shut older servers out.
_ONLY_IN_VERSION_2: Any = {"ended_at": True, "history": {"__all__": {"before"}}}


def export_response(gm: Membership) -> Download:
    require_gm(gm)
    headers = attachment(gm.campaign.name, "json")
    return Download(_pieces(gm.campaign), content_type="application/json", headers=headers)


def export_campaign(campaign: Campaign) -> str:
    return "".join(_pieces(campaign))


def _pieces(campaign: Campaign) -> Iterator[str]:
    with _snapshot():
        campaign.refresh_from_db()
        records = _Records(campaign)
        version = 3 if _needs_version_3(campaign, records) else _oldest_version(campaign)
        left_out = _ONLY_IN_VERSION_2 if version == 1 else None
        settings = Settings.model_validate(campaign, from_attributes=True)
        head = {"format": "fivefold.campaign", "version": version, "name": campaign.name}
        head |= {"system": campaign.system}
        if changed := settings.model_dump(exclude_defaults=True):
            head["settings"] = changed
        yield json.dumps(head, ensure_ascii=False).removesuffix("}")
        # The rolls come last, since they point into the other lists.
        for name in (
            "characters",
            "ledger",
            "sessions",
            *["encounters", "scenes"] * (version > 2),
            "rolls",
        ):
            yield f',\n"{name}": ['
            for place, batch in enumerate(getattr(records, name)()):
                lines = (
                    one.model_dump_json(exclude_defaults=True, exclude=left_out) for one in batch
                )
                yield ("," if place else "") + ",".join(f"\n{line}" for line in lines)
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


def _needs_version_3(campaign: Campaign, records: "_Records") -> bool:
    pools = Pool.objects.in_use().filter(character__campaign=campaign, built_in=False)
    kept = campaign.characters.filter(is_copy=False, changes__summary__startswith=f"{DUPLICATED}:")
    # An older file names a defender and no more, which is enough while only it has that name.
    namesakes = [name for name, place in records.named.items() if place is None]
    lost = Q(at__isnull=False) & (~Q(at__name=F("at_name")) | Q(at_name__in=namesakes))
    aimed = ~Q(at_name=F("defender_name")) | lost | Q(events__kind=RollEvent.Kind.APPLIED)
    return (
        campaign.show_harm
        or campaign.characters.count() > records.colours_in_order
        or campaign.characters.exclude(portrait=None, colour_chosen=False).exists()
        or campaign.scenes.exists()
        or campaign.encounters.exists()
        or any(numbered(name)[1] for name in kept.values_list("name", flat=True))
        or any(
            counts != Counts.guess(records.starts.get(pk, 0), maximum)
            for pk, counts, maximum in pools.values_list("pk", "counts", "maximum")
        )
        or records.entries.filter(settled=True).exists()
        or campaign.rolls.filter(aimed, at_name__gt="").exists()
    )


def _oldest_version(campaign: Campaign) -> int:
    """The oldest version that holds all of this campaign, for older servers' sake."""
    new_rolls = Q(in_the_open=True) | ~Q(tags=[]) | Q(karma_owed__gt=0) | Q(dice__startswith="D66")
    became_an_npc = Q(npc=False, character__npc=True)
    uses_new = (
        campaign.open_rolls
        or campaign.manual_sessions
        or not campaign.allow_sharing
        or Tag.objects.filter(character__campaign=campaign).exists()
        or campaign.sessions.exclude(summary="").exists()
        or _needs_session_ends(campaign)
        or campaign.rolls.filter(new_rolls | became_an_npc).exists()
    )
    return 2 if uses_new else 1


def _needs_session_ends(campaign: Campaign) -> bool:
    """Whether a session outlasted its usual end, or ended before an award that this would take."""
    sessions = list(campaign.sessions.order_by("number").defer("summary", "notes"))
    awards = LedgerEntry.objects.filter(pool__character__campaign=campaign, events=None)
    for session, following in zip_longest(sessions, sessions[1:]):
        usual = session.usual_end(following) if following else session.ends_at
        end = session.ended_at or usual
        if end > usual or (end < usual and awards.filter(created_at__range=(end, usual)).exists()):
            return True
    return False


def _batches(rows: QuerySet[Any], column: str = "id", size: int = BATCH) -> Iterator[list[Any]]:
    """Models or dictionaries, in the order of a column that is unique among them."""
    after = -1
    while batch := list(rows.filter(**{f"{column}__gt": after}).order_by(column)[:size]):
        after = batch[-1][column] if isinstance(batch[-1], dict) else getattr(batch[-1], column)
        yield batch


def _places(ids: Iterable[int]) -> dict[int, int]:
    return {pk: place for place, pk in enumerate(ids)}


def _colours_in_order(campaign: Campaign) -> int:
    """How many of the first characters have the colours that a reader would give them."""
    count = 0
    for colour, retired in campaign.characters.values_list("colour", "retired")[: len(COLOURS)]:
        if colour != count:
            break
        count += 1
        if retired:
            break
    return count


class _Records:
    """The file's lists in batches, with each id turned into a place."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.character_places = _places(campaign.characters.values_list("pk", flat=True))
        self.session_places = _places(
            campaign.sessions.order_by("number").values_list("pk", flat=True)
        )
        self.named = places_by_name(campaign.characters.values_list("name", flat=True))
        self.scene_places = _places(campaign.scenes.values_list("pk", flat=True))
        self.entries = LedgerEntry.objects.filter(pool__character__campaign=campaign)
        # What each pool was made with, from which a reader guesses the way that it counts.
        openings = self.entries.filter(kind=LedgerEntry.Kind.OPENING)
        self.starts = dict(openings.values_list("pool", "amount"))
        self.colours_in_order = _colours_in_order(campaign)
        self.portrait_places: dict[str, int] = {}
        self.pool_places: dict[int, dict[str, int]] = {}
        self.trait_places: dict[int, int] = {}
        self.line_ids = array("q")

    def characters(self) -> Iterator[list[BaseModel]]:
        whole = self.campaign.characters.prefetch_related("rows", "pools", "tags", "changes")
        for batch in _batches(whole, size=10):
            yield list(map(self._character, batch))

    def _character(self, character: Character) -> CharacterRecord:
        sheet, place = read_sheet(character), self.character_places[character.pk]
        pools: list[Pool] = sorted(character.pools.all(), key=lambda pool: pool.removed)
        self.pool_places |= {
            pool.pk: {"character": place, "pool": n} for n, pool in enumerate(pools)
        }
        sheet.pools = [pool.as_written(self.starts.get(pool.pk or 0, 0)) for pool in sheet.pools]
        self.trait_places |= _places(row.pk or 0 for row in sheet.traits)
        history = [
            {"at": c.created_at, "by": c.actor_name, "summary": c.summary, "notable": c.notable}
            | {"before": c.before or None}
            for c in reversed(character.changes.all())
        ]
        removed = [pool.name for pool in pools if pool.removed]
        more = {"on_stage": character.on_stage, "removed_pools": removed, "history": history}
        record = CharacterRecord.model_validate(dict(sheet) | more | self._looks(character, place))
        record.is_copy = (
            None if character.is_copy == record.looks_like_a_copy else character.is_copy
        )
        return record

    def _looks(self, character: Character, place: int) -> dict[str, Any]:
        looks: dict[str, Any] = {}
        if character.colour_chosen or place >= self.colours_in_order:
            looks = {"colour": character.colour, "colour_chosen": character.colour_chosen}
        if character.portrait_id:
            first = self.portrait_places.setdefault(character.portrait_id, place)
            looks["portrait"] = portrait_in_base64(character) if first == place else None
            looks["portrait_of"] = None if first == place else first
            looks["portrait_met"] = character.portrait_met and not character.is_named_to_players
        return looks

    def encounters(self) -> Iterator[list[BaseModel]]:
        for batch in _batches(self.campaign.encounters.prefetch_related("cast")):
            yield list(map(self._encounter, batch))

    def _encounter(self, encounter: Encounter) -> EncounterRecord:
        cast = [
            PartRecord(character=self.character_places[part.character_id], copies=part.copies)
            for part in encounter.cast.all()
        ]
        return EncounterRecord(name=encounter.name, notes=encounter.notes, cast=cast)

    def ledger(self) -> Iterator[list[BaseModel]]:
        self.line_ids.extend(self.entries.order_by("id").values_list("id", flat=True).iterator())
        for start in range(0, len(self.line_ids), BATCH):
            batch = LedgerEntry.objects.filter(pk__in=self.line_ids[start : start + BATCH].tolist())
            lines: Any = batch.order_by("id").values(
                "pool", "kind", "amount", "reason", "settled", **_SIGNATURE
            )
            yield [Line.model_validate(line | self.pool_places[line["pool"]]) for line in lines]

    def sessions(self) -> Iterator[list[BaseModel]]:
        for batch in _batches(self.campaign.sessions.all(), "number"):
            yield [Session.model_validate(one, from_attributes=True) for one in batch]

    def scenes(self) -> Iterator[list[BaseModel]]:
        for batch in _batches(self.campaign.scenes.all()):
            yield list(map(self._scene, batch))

    def _scene(self, scene: Scene) -> SceneRecord:
        record = {
            name: getattr(scene, name) for name in ("name", "round", "started_at", "ended_at")
        }
        if not scene.ended_at:
            later_tests = scene.rolls.exclude(test=FREE).filter(
                character=OuterRef("character"),
                round=OuterRef("round"),
                position__gt=OuterRef("revision"),
                voided=False,
            )
            lists: dict[str, Any] = {
                "ticks": scene.ticks.exclude(Exists(later_tests)).values(
                    "character", "round", "acted"
                ),
                "ended_tags": scene.ended_tags.values("character", "tag"),
            }
            for name, rows in lists.items():
                record[name] = [
                    r | {"character": self.character_places[r["character"]]} for r in rows
                ]
            places = _places(self.campaign.encounters.values_list("pk", flat=True))
            record["encounters"] = [places[one.pk] for one in scene.encounters.all()]
            record["copies"] = [self.character_places[one.pk] for one in scene.copies.all()]
        return SceneRecord.model_validate(record)

    def rolls(self) -> Iterator[list[BaseModel]]:
        ours = ("id", "position", "session", "character", "trait_pk", "house_rules", "imported")
        rolls = self.campaign.rolls.values(*ours, "at", "scene", *RollFacts.model_fields)
        for batch in _batches(rolls, "position"):
            events = self._events([roll["id"] for roll in batch])
            for roll in batch:
                del roll["position"]
                roll["events"] = events[roll.pop("id")]
                roll["session"] = self.session_places[roll["session"]]
                roll["trait"] = self.trait_places.get(roll.pop("trait_pk"))
                roll["character"] = self.character_places.get(roll["character"])
                roll["scene"] = self.scene_places.get(roll["scene"])
                roll["at"] = self.character_places.get(roll["at"])
                if defender := roll["defender_name"]:
                    is_implied = roll["at"] == self.named.get(defender)
                    roll |= {"at_name": "", "at": None if is_implied else roll["at"]}
            yield list(map(RollRecord.model_validate, batch))

    def _events(self, roll_ids: list[int]) -> dict[int, list[dict[str, Any]]]:
        lines = defaultdict(list)
        ties = RollEvent.entries.through.objects.filter(rollevent__roll__in=roll_ids)
        for event_id, entry_id in sorted(ties.values_list("rollevent", "ledgerentry")):
            lines[event_id].append(bisect_left(self.line_ids, entry_id))
        events = defaultdict(list)
        found: Any = RollEvent.objects.filter(roll__in=roll_ids)
        for event in found.values("id", "roll", "kind", "note", **_SIGNATURE):
            ledger = lines[event.pop("id")]
            events[event.pop("roll")].append(event | {"ledger": ledger})
        return events
