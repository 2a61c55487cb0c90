"""Reads a campaign as the records of its file, a batch at a time."""

from array import array
from base64 import b64encode
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import Any

from django.db.models import F, Prefetch, QuerySet
from pydantic import BaseModel

from characters.history import portrait_in_base64, read_sheet
from characters.models import Campaign, Character, Encounter, Guise, LedgerEntry, Pool, Scene
from characters.sheets.sheet import Sheet
from characters.text import NAME_LENGTH
from rolls.archive.format import (
    EARLIER_ROLLS,
    CharacterRecord,
    CounterRecord,
    EncounterRecord,
    EntryRecord,
    GivenColours,
    GuiseRecord,
    Line,
    PartRecord,
    RequestRecord,
    RollFacts,
    RollRecord,
    SceneRecord,
    Session,
    places_by_name,
    rules_in_a_file,
)
from rolls.models import DefenceShare, Entry, RollEvent, RollRequest

BATCH = 200
# Each may have a picture.
ENTRIES_IN_A_BATCH = 50
_SIGNATURE = {"at": F("created_at"), "by": F("actor_name")}


def _batches(rows: QuerySet[Any], column: str = "id", size: int = BATCH) -> Iterator[list[Any]]:
    """Models or dictionaries, in the order of a column that is unique among them."""
    after = -1
    while batch := list(rows.filter(**{f"{column}__gt": after}).order_by(column)[:size]):
        after = batch[-1][column] if isinstance(batch[-1], dict) else getattr(batch[-1], column)
        yield batch


def _places(ids: Iterable[int]) -> dict[int, int]:
    return {pk: place for place, pk in enumerate(ids)}


def _players(campaign: Campaign) -> dict[int | None, str]:
    """The members' names by user id. Namesakes are numbered, so that each gets only their own."""
    names: dict[int | None, str] = {}
    for seat in campaign.members.select_related("user"):
        others = (f"{str(seat)[: NAME_LENGTH - 7]} ({number})" for number in count(2))
        names[seat.user_id] = next(n for n in chain([str(seat)], others) if n not in names.values())
    return names


def _guise(guise: Guise) -> GuiseRecord:
    kept = {name: getattr(guise, name) for name in GuiseRecord.model_fields}
    return GuiseRecord.model_validate(kept | {"portrait": portrait_in_base64(guise)})


def _counter(counter: Pool) -> CounterRecord:
    flags = ("players_may_change", "removed", "ends_with_scene")
    return CounterRecord(
        name=counter.name,
        value=counter.balance,
        maximum=counter.maximum,
        visibility="private" if counter.secret else "public",
        **{name: getattr(counter, name) for name in flags},
    )


class Records:
    """Each id becomes a place, so read the lists in the file's order."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.character_places = _places(campaign.characters.values_list("pk", flat=True))
        self.session_places = _places(
            campaign.sessions.order_by("number").values_list("pk", flat=True)
        )
        self.named = places_by_name(campaign.characters.values_list("name", flat=True))
        self.scene_places = _places(campaign.scenes.values_list("pk", flat=True))
        self.scene_start = campaign.scene.first_revision if campaign.scene else None
        self.lines = LedgerEntry.objects.of_campaign(campaign)
        # What each pool was made with, from which a reader guesses the way that it counts.
        openings = self.lines.filter(kind=LedgerEntry.Kind.OPENING)
        self.starts = dict(openings.values_list("pool", "amount"))
        self.players = _players(campaign)
        self.colours = GivenColours()
        self.portrait_places: dict[str, int] = {}
        self.pool_places: dict[int, dict[str, int]] = {}
        self.trait_places: dict[int, int] = {}
        self.tag_places: dict[int, int] = {}
        self.skill_names: dict[int | None, str] = {}
        self.line_ids, self.request_ids, self.roll_positions = array("q"), array("q"), array("q")

    def characters(self) -> Iterator[list[BaseModel]]:
        shares = Prefetch("shares", DefenceShare.objects.standing())
        whole = self.campaign.characters.prefetch_related(
            "rows", "pools", "tags", "changes", shares, "guises"
        )
        for batch in _batches(whole, size=10):
            yield list(map(self._character, batch))

    def _character(self, character: Character) -> CharacterRecord:
        sheet, place = read_sheet(character), self.character_places[character.pk]
        pools: list[Pool] = sorted(character.pools.all(), key=lambda pool: pool.removed)
        self.pool_places |= {
            pool.pk: {"character": place, "pool": n} for n, pool in enumerate(pools)
        }
        sheet.pools = [pool.as_written(self.starts.get(pool.pk or 0, 0)) for pool in sheet.pools]
        for rows in (sheet.traits, sheet.skills):
            self.trait_places |= _places(row.pk or 0 for row in rows)
        self.tag_places |= _places(tag.pk or 0 for tag in sheet.tags)
        self.skill_names |= {row.pk: row.name for row in sheet.skills}
        history = [
            {"at": c.created_at, "by": c.actor_name, "summary": c.summary, "notable": c.notable}
            | {"kind": c.kind, "before": c.before or None}
            for c in reversed(character.changes.all())
        ]
        removed = [pool.name for pool in pools if pool.removed]
        more = {"on_stage": character.on_stage, "removed_pools": removed, "history": history}
        more |= {
            "name_met": character.name_met,
            "guises": list(map(_guise, character.guises.all())),
        }
        return CharacterRecord.model_validate(
            dict(sheet) | more | self._looks(character, sheet, place) | self._in_play(character)
        )

    def _in_play(self, character: Character) -> dict[str, Any]:
        split = [
            {"attacker": self.character_places[one.attacker_id], "share": one.share}
            for one in character.shares.all()
        ]
        return {
            "played_by": self.players.get(character.owner_id, character.played_by),
            "claimable": character.claimable,
            "is_copy": character.is_copy or None,
            "copy_of": self.character_places.get(character.copy_of or 0),
            "last_defender": self.character_places.get(character.last_defender or 0),
            "aims_at_fallen": character.aims_at_fallen,
            "last_skill": self.trait_places.get(character.last_skill or 0),
            "attack_stat": self.trait_places.get(character.attack_stat or 0),
            "split": split,
            "left_after": self._left_after(character),
        }

    def _left_after(self, character: Character) -> int | None:
        if self.scene_start is None or character.left_revision <= self.scene_start:
            return None
        return self._rolls_before(character.left_revision) or None

    def _rolls_before(self, revision: int) -> int:
        return self.campaign.rolls.filter(position__lt=revision).count()

    def _looks(self, character: Character, sheet: Sheet, place: int) -> dict[str, Any]:
        looks: dict[str, Any] = {}
        if character.colour_chosen or character.colour != self.colours.next_for(sheet):
            looks = {"colour": character.colour, "colour_chosen": character.colour_chosen}
        self.colours.note(sheet, character.colour)
        if character.portrait_id:
            first = self.portrait_places.setdefault(character.portrait_id, place)
            looks["portrait"] = portrait_in_base64(character) if first == place else None
            looks["portrait_of"] = None if first == place else first
            looks["portrait_met"] = character.portrait_met and not character.is_named_to_players
        return looks

    def counters(self) -> Iterator[list[BaseModel]]:
        places = count()
        for batch in _batches(self.campaign.counters.all()):
            self.pool_places |= {counter.pk: {"pool": next(places)} for counter in batch}
            yield list(map(_counter, batch))

    def encounters(self) -> Iterator[list[BaseModel]]:
        for batch in _batches(self.campaign.encounters.prefetch_related("cast")):
            yield list(map(self._encounter, batch))

    def _encounter(self, encounter: Encounter) -> EncounterRecord:
        cast = [
            PartRecord(character=self.character_places[part.character_id], copies=part.copies)
            for part in encounter.cast.all()
        ]
        kept = ("name", "scene_name", "notes", "counter")
        return EncounterRecord(cast=cast, **{name: getattr(encounter, name) for name in kept})

    def ledger(self) -> Iterator[list[BaseModel]]:
        self.line_ids.extend(self.lines.order_by("id").values_list("id", flat=True).iterator())
        for start in range(0, len(self.line_ids), BATCH):
            batch = LedgerEntry.objects.filter(pk__in=self.line_ids[start : start + BATCH].tolist())
            lines: Any = batch.order_by("id").values(
                "pool",
                "kind",
                "amount",
                "asked",
                "sets_balance",
                "reason",
                "unexplained",
                "secret",
                "settled",
                "pool_name",
                "pool__name",
                **_SIGNATURE,
            )
            for line in lines:
                if line.pop("pool__name") == line["pool_name"]:
                    del line["pool_name"]
            yield [Line.model_validate(line | self.pool_places[line["pool"]]) for line in lines]

    def sessions(self) -> Iterator[list[BaseModel]]:
        previous = 0
        with_entries = set(self.campaign.entries.values_list("session", flat=True).distinct())
        for batch in _batches(self.campaign.sessions.all(), "number"):
            records = [Session.model_validate(one, from_attributes=True) for one in batch]
            for session, record in zip(batch, records, strict=True):
                if session.number == previous + 1:
                    record.number = None
                if session.pk not in with_entries:
                    record.last_roll_at = None
                previous = session.number
            yield list(records)

    def requests(self) -> Iterator[list[BaseModel]]:
        asked = RollRequest.objects.filter(character__campaign=self.campaign)
        batches: dict[int, int] = {}
        for batch in _batches(asked.values("id", *RequestRecord.model_fields)):
            for request in batch:
                self.request_ids.append(request.pop("id"))
                request["character"] = self.character_places[request["character"]]
                request["batch"] = batches.setdefault(request["batch"], len(batches))
            yield list(map(RequestRecord.model_validate, batch))

    def scenes(self) -> Iterator[list[BaseModel]]:
        for batch in _batches(self.campaign.scenes.prefetch_related("falls")):
            yield list(map(self._scene, batch))

    def _scene(self, scene: Scene) -> SceneRecord:
        record = {
            name: getattr(scene, name)
            for name in ("name", "gm_name", "round", "started_at", "ended_at")
        }
        record["falls"] = [
            {"line": bisect_left(self.line_ids, fall.line_id)}
            | {"round": fall.round, "name": fall.name, "shown": fall.shown}
            for fall in scene.falls.all()
        ]
        if not scene.ended_at:
            lists: dict[str, Any] = {
                "ticks": scene.ticks.values("character", "round", "acted", after=F("revision")),
                "ended_tags": scene.ended_tags.values("character", "tag"),
            }
            for name, rows in lists.items():
                record[name] = [
                    r | {"character": self.character_places[r["character"]]} for r in rows
                ]
            for tick in record["ticks"]:
                tick["after"] = self._rolls_before(tick["after"])
            places = _places(self.campaign.encounters.values_list("pk", flat=True))
            record["encounters"] = [places[one.pk] for one in scene.encounters.all()]
            record["copies"] = [self.character_places[one.pk] for one in scene.copies.all()]
        return SceneRecord.model_validate(record)

    def rolls(self) -> Iterator[list[BaseModel]]:
        ours = ("id", "position", "session", "character", "trait_pk", "rule_changes", "imported")
        pointers = ("at", "scene", "request", "skill_pk", "tags_off", "roller", "roller_known_as")
        rolls = self.campaign.rolls.values(
            *ours, *pointers, *EARLIER_ROLLS, *RollFacts.model_fields
        )
        pointing = self.campaign.rolls.exclude(against=None, reroll_of=None)
        pointed_at = set(chain.from_iterable(pointing.values_list(*EARLIER_ROLLS)))
        places, earlier_places = count(), {}
        for batch in _batches(rolls, "position"):
            events = self._events([roll["id"] for roll in batch])
            for roll, place in zip(batch, places, strict=False):
                self.roll_positions.append(roll.pop("position"))
                if roll["id"] in pointed_at:
                    earlier_places[roll["id"]] = place
                for name in EARLIER_ROLLS:
                    roll[name] = earlier_places.get(roll[name])
                if changes := roll.pop("rule_changes"):
                    roll |= rules_in_a_file(changes)
                roll["events"] = events[roll.pop("id")]
                roll["session"] = self.session_places[roll["session"]]
                roll["trait"] = self.trait_places.get(roll.pop("trait_pk"))
                roll["character"] = self.character_places.get(roll["character"])
                roll["scene"] = self.scene_places.get(roll["scene"])
                roll["at"] = self.character_places.get(roll["at"])
                if roll["request"]:
                    roll["request"] = bisect_left(self.request_ids, roll["request"])
                skill = roll.pop("skill_pk")
                if self.skill_names.get(skill) != roll["skill_name"]:
                    roll["skill"] = self.trait_places.get(skill)
                off = map(self.tag_places.get, roll["tags_off"])
                roll["tags_off"] = [place for place in off if place is not None]
                if defender := roll["defender_name"]:
                    is_implied = roll["at"] == self.named.get(defender)
                    roll["at_name"] = "" if is_implied or roll["at"] is not None else defender
                    roll["at"] = None if is_implied else roll["at"]
                known_as = self.players.get(roll.pop("roller"), roll["roller_known_as"])
                roll["roller_known_as"] = "" if known_as == roll["events"][0]["by"] else known_as
            yield list(map(RollRecord.model_validate, batch))

    def entries(self) -> Iterator[list[BaseModel]]:
        """Removed ones stay behind."""
        kept = self.campaign.entries.filter(removed_at=None).defer("text_key")
        kept = kept.select_related("picture").prefetch_related("to")
        landed = _batches(kept.exclude(position=None), "position", size=ENTRIES_IN_A_BATCH)
        handouts = _batches(kept.filter(position=None), size=ENTRIES_IN_A_BATCH)
        for batch in chain(landed, handouts):
            yield list(map(self._entry, batch))

    def _entry(self, entry: Entry) -> EntryRecord:
        kept = ("round", "by_gm", "character_name", "text", "private", "pinned", "edited")
        return EntryRecord(
            at=entry.created_at,
            by=self.players.get(entry.writer_id, entry.writer_name),
            after=entry.position and bisect_left(self.roll_positions, entry.position),
            session=self.session_places.get(entry.session_id or 0),
            scene=self.scene_places.get(entry.scene_id or 0),
            character=self.character_places.get(entry.character_id or 0),
            picture=b64encode(entry.picture.large).decode() if entry.picture else "",
            to=[self.character_places[one.pk] for one in entry.to.all()],
            **{name: getattr(entry, name) for name in kept},
        )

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
