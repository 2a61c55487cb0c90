"""Stores a campaign file as a new campaign."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from typing import Any

from django.db import transaction
from django.utils import timezone

from characters.actions.editing import store_rows
from characters.actions.looks import picture_in_file, store_picture
from characters.actions.tags import store_tags
from characters.guises import spare_id
from characters.history import read_sheet
from characters.models import (
    Campaign,
    Character,
    Encounter,
    EndedTag,
    Fall,
    LedgerEntry,
    Membership,
    Part,
    Pool,
    Scene,
    SheetChange,
    Tick,
    User,
)
from characters.sheets.sheet import Counts, Sheet
from characters.sheets.variants import Variant
from characters.web.pacing import give_way
from characters.writes import taking_turns
from rolls.actions.removal import purge_campaign
from rolls.archive import checks, kinds, story
from rolls.archive.format import (
    EARLIER_ROLLS,
    CampaignFile,
    CharacterRecord,
    GivenColours,
    GuiseRecord,
    RollRecord,
    Signed,
    as_columns,
)
from rolls.archive.storing import Positions, batches, insert
from rolls.models import DefenceShare, GameSession, Roll, RollEvent, RollRequest


def import_campaign(user: User, file: CampaignFile) -> Membership:
    settings = as_columns(file.settings.model_dump())
    variant = Variant.read(file.system, settings["rule_changes"], "settings", "rules")
    checks.check_characters(file)
    checks.check_encounters(file)
    checks.check_scenes(file)
    checks.check_requests(file)
    checks.check_counters(file)
    balances = checks.running_balances(file)
    positions = Positions(len(file.rolls), checks.entry_places(file))

    # One long transaction would stop every other table on SQLite. Until the last short one the
    # campaign has no members, so nobody sees it, and an expiry, so a crash leaves nothing behind.
    campaign = Campaign.objects.create(
        name=file.name,
        system=file.system,
        revision=max(positions.last, len(file.requests)),
        expires_at=timezone.now() + timedelta(hours=6),
        **settings | {"rule_changes": variant.changes},
    )
    try:
        _fill(campaign, file, balances, positions)
        with taking_turns(), transaction.atomic():
            campaign.expires_at = None
            campaign.save(update_fields=["expires_at"])
            return Membership.objects.create(campaign=campaign, user=user, is_gm=True)
    except Exception:
        purge_campaign(campaign)
        raise


def _fill(
    campaign: Campaign, file: CampaignFile, balances: list[int], positions: Positions
) -> None:
    """Rolls are checked as they are stored, so that no more than a batch is ever in memory."""
    starts: dict[int | None, dict[int, int]] = defaultdict(dict)
    for line in file.ledger:
        if line.kind == LedgerEntry.Kind.OPENING:
            starts[line.character][line.pool] = line.amount
    stored: list[tuple[Character, list[Pool]]] = []
    colours = GivenColours()
    for place, written in enumerate(file.characters):
        record = kinds.of_character(file, written)
        if record.colour is None:
            given = {"colour": colours.next_for(record), "colour_chosen": False}
            record = record.model_copy(update=given)
        colours.note(record, record.colour or 0)
        shared = None if record.portrait_of is None else stored[record.portrait_of][0].portrait_id
        with checks.located(f"characters[{place}]"):
            stored.append(_store_character(campaign, record, starts[place], shared))
    sheets = [(character, read_sheet(character)) for character, _ in stored]
    cast = [character for character, _ in stored]
    _store_what_is_kept(file, sheets, positions)
    scenes = _store_scenes(campaign, file, cast, positions)
    pools: dict[int | None, list[Pool]] = {place: own for place, (_, own) in enumerate(stored)}
    pools[None] = story.store_counters(campaign, file)
    line_ids: list[int] = []
    for lines in batches(zip(file.ledger, balances, strict=True)):
        entries = [
            LedgerEntry(
                pool=pools[line.character][line.pool],
                pool_name=line.pool_name or pools[line.character][line.pool].name,
                kind=line.kind,
                amount=line.amount,
                asked=line.asked,
                sets_balance=line.sets_balance,
                balance=balance,
                reason=line.reason,
                unexplained=kinds.is_unexplained(file, line),
                secret=line.secret,
                settled=line.settled,
                **_signature(line),
            )
            for line, balance in lines
        ]
        insert(entries)
        line_ids += (entry.pk for entry in entries)
    insert(
        [
            Fall(scene=scene, line_id=line_ids[fall.line], **fall.model_dump(exclude={"line"}))
            for scene, record in zip(scenes, file.scenes, strict=True)
            for fall in record.falls
        ]
    )
    sessions = [
        GameSession(campaign=campaign, **dict(session) | {"number": number})
        for number, session in zip(checks.session_numbers(file), file.sessions, strict=True)
    ]
    insert(sessions)

    answers: dict[int | None, int] = {}
    roll_ids = array("q")
    before: tuple[int | None, int | None] = (None, None)
    for batch in batches(enumerate(checks.checked_rolls(file), start=1)):
        for count, (roll, record) in batch:
            roll.campaign, roll.session, roll.imported = campaign, sessions[record.session], True
            roll.position = roll.revision = positions.of_roll(count)
            roll.created_at, roll.roller_name = record.events[0].at, record.events[0].by
            roll.roller_known_as = record.roller_known_as
            roll.session.last_roll_at = (
                file.sessions[record.session].last_roll_at or roll.created_at
            )
            roll.at = None if record.at is None else stored[record.at][0]
            roll.at_off_stage = kinds.is_aimed_off_stage(file, record)
            if record.scene is not None:
                roll.scene = scenes[record.scene]
                roll.opens_round = before != (record.scene, record.round)
            before = record.scene, record.round
            roll.index_for_search()
            if record.character is not None:
                roll.character, sheet = sheets[record.character]
                roll.trait_pk = _id_at(record.trait, sheet.traits)
                by_name = next((s.pk for s in sheet.skills if s.name == roll.skill_name), None)
                roll.skill_pk = _id_at(record.skill, sheet.skills) or by_name
                roll.tags_off = [sheet.tags[place].pk for place in record.tags_off]
        _store_rolls([pair for _, pair in batch], line_ids)
        roll_ids.extend(roll.pk for _, (roll, _record) in batch)
        _tie_to_earlier_rolls([pair for _, pair in batch], roll_ids)
        answers |= {record.request: roll.pk for _, (roll, record) in batch}
    insert(
        [
            RollRequest(
                **dict(asked) | {"character": stored[asked.character][0], "batch": asked.batch + 1},
                roll_id=answers.get(place),
            )
            for place, asked in enumerate(file.requests)
        ]
    )
    story.store_entries(campaign, file, positions, cast, sessions, scenes)
    _end_sessions(sessions)


def _id_at(place: int | None, rows: Sequence[Any]) -> int | None:
    return None if place is None else int(rows[place].pk)


def _store_what_is_kept(
    file: CampaignFile, sheets: list[tuple[Character, Sheet]], positions: Positions
) -> None:
    """What points from a character to its own rows, or to another that may come after it."""
    cast, shares, now = [character for character, _ in sheets], [], positions.last
    for record, (character, sheet) in zip(file.characters, sheets, strict=True):
        kept = {
            "copy_of": _id_at(record.copy_of, cast),
            "last_defender": _id_at(record.last_defender, cast),
            "last_skill": _id_at(record.last_skill, sheet.skills),
            "attack_stat": _id_at(record.attack_stat, sheet.traits),
        }
        if record.left_after is not None:
            kept["left_revision"] = positions.of_roll(record.left_after)
        if any(kept.values()):
            give_way()
            with taking_turns():
                Character.objects.filter(pk=character.pk).update(**kept)
        shares += [
            DefenceShare(
                defender=character, attacker=cast[one.attacker], share=one.share, revision=now
            )
            for one in record.split
        ]
    insert(shares)


def _store_scenes(
    campaign: Campaign, file: CampaignFile, cast: list[Character], positions: Positions
) -> list[Scene]:
    encounters = [
        Encounter(campaign=campaign, **{name: one for name, one in record if name != "cast"})
        for record in file.encounters
    ]
    insert(encounters)
    insert(
        [
            Part(encounter=encounter, character=cast[part.character], copies=part.copies)
            for encounter, prepared in zip(encounters, file.encounters, strict=True)
            for part in prepared.cast
        ]
    )
    scenes = [
        Scene(
            campaign=campaign,
            **record.model_dump(include={"name", "gm_name", "round", "started_at", "ended_at"}),
        )
        for record in file.scenes
    ]
    insert(scenes)
    if scenes and not scenes[-1].ended_at:
        scene, record = scenes[-1], file.scenes[-1]
        # A tick may come after the last roll.
        campaign.scene, campaign.revision = scene, campaign.revision + 1
        with taking_turns():
            campaign.save(update_fields=["scene", "revision"])
            scene.encounters.add(*(encounters[place] for place in record.encounters))
            scene.copies.add(*(cast[place] for place in record.copies))
        insert(
            [
                Tick(
                    scene=scene,
                    character=cast[one.character],
                    round=one.round,
                    acted=one.acted,
                    revision=positions.of_roll(one.after) + 1,
                )
                for one in record.ticks
            ]
        )
        insert(
            [
                EndedTag(scene=scene, character=cast[one.character], tag=one.tag.model_dump())
                for one in record.ended_tags
            ]
        )
    return scenes


def _store_rolls(rolls: list[tuple[Roll, RollRecord]], line_ids: list[int]) -> None:
    events, ties, tie = [], [], RollEvent.entries.through
    for roll, record in rolls:
        for told in record.events:
            event = RollEvent(
                roll=roll,
                kind=told.kind,
                note=told.note,
                revision=roll.position,
                **_signature(told),
            )
            events.append(event)
            ties += [tie(rollevent=event, ledgerentry_id=line_ids[place]) for place in told.ledger]
    for rows in ([roll for roll, _ in rolls], events, ties):
        insert(rows)


def _tie_to_earlier_rolls(rolls: list[tuple[Roll, RollRecord]], roll_ids: Sequence[int]) -> None:
    """The earlier one may be in the same batch, and has no id until that is stored."""
    for name in EARLIER_ROLLS:
        tied = []
        for roll, record in rolls:
            if (place := getattr(record, name)) is not None:
                setattr(roll, f"{name}_id", roll_ids[place])
                tied.append(roll)
        with taking_turns():
            Roll.objects.bulk_update(tied, [name])


def _end_sessions(sessions: list[GameSession]) -> None:
    for session, following in pairwise(sessions):
        session.ended_at = session.ended_at or session.usual_end(following)
    for batch in batches(sessions):
        give_way()
        with taking_turns():
            GameSession.objects.bulk_update(batch, ["last_roll_at", "ended_at"])


def _store_character(
    campaign: Campaign, record: CharacterRecord, starts: dict[int, int], portrait_id: str | None
) -> tuple[Character, list[Pool]]:
    give_way()
    about = record.model_dump(include={"name", "concept", "notes", "npc", "retired", "on_stage"})
    about |= record.model_dump(include={"played_by", "claimable", "aims_at_fallen", "name_met"})
    about["is_copy"] = bool(record.is_copy) and record.npc
    # Saving a new character would otherwise give it a colour.
    about |= {"colour": record.colour, "colour_chosen": True}
    picture = picture_in_file(record.portrait) if record.portrait else None
    with taking_turns(), transaction.atomic():
        if portrait_id := store_picture(picture) if picture else portrait_id:
            about |= {"portrait_id": portrait_id, "portrait_met": record.portrait_met}
        character = campaign.characters.create(**about)
        if not record.colour_chosen:
            campaign.characters.filter(pk=character.pk).update(colour_chosen=False)
        store_rows(character, record)
        store_tags(character, record.tags)
    for guise in record.guises:
        _store_guise(character, guise)
    pools = [Pool(**pool.model_dump()) for pool in record.pools]
    pools += [Pool(name=name, removed=True) for name in record.removed_pools]
    for place, pool in enumerate(pools):
        pool.character, pool.position = character, min(place, len(record.pools))
        pool.built_in = place < len(campaign.game.points)
        if not (pool.built_in or pool.removed):
            guess = Counts.guess(starts.get(place, 0), pool.maximum)
            pool.counts = record.pools[place].counts or guess
    insert(pools)
    insert(
        [
            SheetChange(
                character=character,
                revision=0,
                kind=c.kind,
                summary=c.summary,
                notable=c.notable,
                before=c.before.model_dump() if c.before else {},
                **_signature(c),
            )
            for c in record.history
        ]
    )
    return character, pools


def _store_guise(character: Character, record: GuiseRecord) -> None:
    give_way()
    picture = picture_in_file(record.portrait) if record.portrait else None
    with taking_turns(), transaction.atomic():
        character.guises.create(
            number=character.pk if record.name == character.name else spare_id(character),
            portrait_id=store_picture(picture) if picture else None,
            **record.model_dump(exclude={"portrait"}) | {"colour": record.colour or 0},
        )


def _signature(record: Signed) -> dict[str, Any]:
    return {"created_at": record.at, "actor_name": record.by}
