"""Making and changing sheets."""

import itertools
import re
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any

from django.core.exceptions import PermissionDenied

from characters.actions import looks, points, tags
from characters.errors import BadInput, Refused
from characters.history import changes_since, read_sheet, record_arrival, recording_edit
from characters.models import Campaign, Character, Membership, Trait
from characters.models.campaigns import MOST_CHARACTERS, MOST_EVER
from characters.sheets.merging import Merge
from characters.sheets.sheet import (
    CharacterFile,
    Looks,
    PoolRow,
    Sheet,
    check_sheet,
    points_name,
    pool_problems,
)
from characters.sheets.systems import ADVANCEMENT, KARMA, SYSTEMS
from characters.text import NAME_LENGTH, fold, in_order, numbered
from characters.writes import Write, reread, writing


class Cast(StrEnum):
    """Who plays a new character."""

    CLAIMABLE = "claimable"
    NPC = "npc"
    MINE = "mine"


class StaleEdit(Refused):
    """Someone else edited the sheet after this form was opened."""


class NameTaken(Refused):
    """The name is in use. Going back to correct a typo would otherwise make a second character."""


def create_characters(
    member: Membership,
    sheets: Sequence[Sheet],
    cast: Cast = Cast.MINE,
    *,
    origin: str = "Built",
    key: str = "",
    namesakes: bool = True,
) -> list[Character]:
    """Create a character for each sheet, or none if any is refused. A repeat creates nothing."""
    written = [sheet.portrait if isinstance(sheet, Looks) else None for sheet in sheets]
    pictures = [looks.picture_in_file(portrait) if portrait else None for portrait in written]
    with writing(member) as write:
        if not member.is_gm and (cast != Cast.MINE or any(sheet.npc for sheet in sheets)):
            raise PermissionDenied("Only a GM can add an NPC, or a character for someone else.")
        for sheet in sheets:
            check_sheet(write.campaign.game, sheet)
        if write.is_repeat(key, write.campaign.pk, sheets, cast):
            return []
        if not namesakes:
            _refuse_namesakes(member, sheets)
        marked = [write.campaign.harm_pool.mark(write.campaign.game, sheet) for sheet in sheets]
        created = [_create(write, sheet, cast, origin) for sheet in marked]
        for character, sheet, picture in zip(created, sheets, pictures, strict=True):
            if isinstance(sheet, Looks):
                digest = looks.store_picture(picture) if picture else None
                looks.take_looks(character, digest, sheet.colour)
        return created


def _refuse_namesakes(member: Membership, sheets: Sequence[Sheet]) -> None:
    characters = member.campaign.characters
    known = characters.active() if member.is_gm else characters.party()
    taken = {fold(name) for name in known.values_list("name", flat=True)}
    if names := [sheet.name for sheet in sheets if fold(sheet.name) in taken]:
        raise NameTaken(
            f"This campaign already has {', '.join(names)}. "
            "To correct a character, choose Edit on its sheet."
        )


def import_character(
    member: Membership,
    file: CharacterFile,
    cast: Cast = Cast.MINE,
    key: str = "",
    *,
    namesakes: bool = True,
) -> list[Character]:
    if file.system != member.campaign.system:
        raise BadInput(
            f"system: this character is for {SYSTEMS[file.system].name}, "
            f"and the campaign plays {member.campaign.game.name}."
        )
    return create_characters(member, [file], cast, origin="Imported", key=key, namesakes=namesakes)


def _require_room(write: Write) -> None:
    if write.campaign.characters.active().count() >= MOST_CHARACTERS:
        raise Refused(
            f"A campaign holds up to {MOST_CHARACTERS:,} characters in play. Retire some."
        )


def _create(write: Write, sheet: Sheet, cast: Cast, origin: str) -> Character:
    member, campaign = write.member, write.campaign
    given = {points_name(campaign.game, pool.name): pool.balance for pool in sheet.pools}
    if campaign.characters.count() >= MOST_EVER:
        raise Refused(f"A campaign holds up to {MOST_EVER:,} characters, retired ones included.")
    if not sheet.retired:
        _require_room(write)
    if not member.may_add_character:
        raise PermissionDenied("The sheets are locked, so a GM must add your next character.")
    has_extra = given.get(KARMA, 0) > campaign.variant.starting_karma or given.get(ADVANCEMENT)
    if campaign.sheets_locked and not member.is_gm and has_extra:
        raise PermissionDenied("The sheets are locked, so leave out Karma and Advancement.")
    tags.require_unlocked(write, sheet.tags)
    npc = sheet.npc or cast == Cast.NPC
    character = campaign.characters.create(
        name=sheet.name,
        concept=sheet.concept,
        notes=sheet.notes,
        retired=sheet.retired,
        npc=npc,
        owner_id=member.user_id if cast == Cast.MINE and not npc else None,
        claimable=cast == Cast.CLAIMABLE and not npc,
        revision=write.revision,
    )
    store_rows(character, sheet)
    tags.store_tags(character, sheet.lasting_tags)
    open_points(write, character, given, origin)
    _store_pools(write, character, sheet.pools, origin)
    record_arrival(write, character, origin)
    return character


def open_points(
    write: Write, character: Character, given: dict[str | None, int], origin: str = ""
) -> None:
    """`origin` is the ledger's reason for the balances that are `given`."""
    for position, name in enumerate(write.campaign.game.points):
        pool = character.pools.create(name=name, built_in=True, position=position)
        starting = write.campaign.variant.starting_karma if name == KARMA else 0
        if amount := given.get(name, starting):
            reason = origin if name in given else "Starting Karma"
            points.post(write, pool, amount, points.Kind.OPENING, reason)


def edit_character(
    member: Membership, character: Character, sheet: Sheet, opened: dict[str, Any], revision: int
) -> None:
    """Store what differs between `sheet` and `opened`, the snapshot that its form started from.

    Replacing someone else's edit takes the `revision` that holds it, as proof of having been told.
    Balances of existing pools are never taken from `sheet`.
    """
    with writing(member) as write:
        reread(write, character)
        with recording_edit(write, character) as before:
            merge = Merge(opened, sheet, before)
            if merge.clashes and character.revision != revision:
                raise StaleEdit(" ".join([stale_message(character, revision), *merge.clashes]))
            sheet = merge.sheet
            check_sheet(write.campaign.game, sheet)
            if write.campaign.sheets_locked and not member.is_gm:
                _refuse_raises(before, sheet)
            character.name, character.concept = sheet.name, sheet.concept
            character.notes = sheet.notes
            character.save(update_fields=["name", "concept", "notes"])
            store_rows(character, sheet)
            _store_pools(write, character, sheet.pools, "Added to the sheet")


def revise_npc(
    gm: Membership, npc: Character, revise: Callable[[Sheet], Sheet], origin: str
) -> None:
    """Store what `revise` makes of the sheet as it now stands, its balances and tags included."""
    with writing(gm, as_gm=True) as write:
        reread(write, npc)
        with recording_edit(write, npc, f"({origin}.)") as before:
            sheet = write.campaign.harm_pool.mark(write.campaign.game, revise(before))
            check_sheet(write.campaign.game, sheet)
            npc.concept, npc.notes = sheet.concept, sheet.notes
            npc.save(update_fields=["concept", "notes"])
            store_rows(npc, sheet)
            tags.replace_tags(npc, sheet.tags)
            # A balance must fit under its maximum at each step.
            wanted = {pool.pk: pool.balance for pool in sheet.pools if pool.pk}
            npc.pools.filter(pk__in=wanted).update(maximum=None)
            for pool in npc.pools.filter(pk__in=wanted):
                if change := wanted[pool.pk] - pool.balance:
                    points.post(
                        write, pool, change, points.Kind.ADJUSTED, origin, sets_balance=True
                    )
            _store_pools(write, npc, sheet.pools, origin)


def edit_notes(member: Membership, character: Character, notes: str, opened: str) -> None:
    """Replace the notes, unless someone has changed them from `opened` to something else."""
    with writing(member) as write:
        reread(write, character)
        if character.notes not in (opened, notes):
            raise StaleEdit("The notes were changed while you were typing.")
        with recording_edit(write, character):
            character.notes = notes
            character.save(update_fields=["notes"])


def stale_message(character: Character, revision: int) -> str:
    return f"This sheet changed while you were editing. {changes_since(character, revision)}"


def _refuse_raises(before: Sheet, after: Sheet) -> None:
    for kind, rows in after.lists.items():
        # Rows are matched by name, since a new name for a high Trait is as good as a raise.
        stored = {fold(row.name): row.value for row in before.lists[kind]}
        for row in rows:
            if row.value > stored.get(fold(row.name), -1):
                raise Refused(f"The sheets are locked: {row.name} is new, renamed or raised.")
    if after.defence and after.defence.value > (before.defence.value if before.defence else -1):
        raise Refused(f"The sheets are locked: defending with {after.defence.name} is a raise.")


def store_rows(character: Character, sheet: Sheet) -> None:
    stored = {(row.kind, row.pk): row for row in character.rows.all()}
    for kind, rows in sheet.lists.items():
        for position, row in enumerate(rows):
            trait = stored.pop((kind, row.pk or 0), None) or Trait(character=character, kind=kind)
            trait.name, trait.value, trait.description = row.name, row.value, row.description
            trait.defence, trait.position = row.defence, position
            trait.save()
    character.rows.filter(pk__in=[pk for _, pk in stored]).delete()
    if sheet.trouble:
        character.rows.create(kind=Trait.Kind.TROUBLE, **sheet.trouble.model_dump())


def _store_pools(write: Write, character: Character, rows: Sequence[PoolRow], why: str) -> None:
    system = write.campaign.game
    stored = {pool.pk: pool for pool in character.pools.in_use().filter(built_in=False)}
    character.pools.update(harm=False)
    for position, row in enumerate(row for row in rows if not points_name(system, row.name)):
        if pool := stored.pop(row.pk or 0, None):
            for problem in pool_problems(
                system, [row.model_copy(update={"balance": pool.balance})]
            ):
                raise Refused(problem.message)
            pool.name, pool.maximum, pool.position = row.name, row.maximum, position
            pool.counts, pool.harm = row.counts or pool.counts, row.harm
            pool.save(update_fields=["name", "maximum", "counts", "harm", "position"])
        else:
            points.add_pool(write, character, row, position, why)
    for pool in stored.values():
        if pool.balance:
            points.post(write, pool, -pool.balance, points.Kind.ADJUSTED, "Taken off the sheet")
        pool.removed = True
        pool.save(update_fields=["removed"])


def unretire(member: Membership, character: Character) -> None:
    with writing(member) as write:
        reread(write, character)
        if character.retired:
            _require_room(write)
        with recording_edit(write, character):
            character.retired = False
            character.save(update_fields=["retired"])


def copy_npc(
    gm: Membership, npc: Character, count: int, *, on_stage: bool = False
) -> list[Character]:
    """Add copies under the next free numbers, as in "Raider 2"."""
    with writing(gm, as_gm=True) as write:
        reread(write, npc)
        if not npc.npc:
            raise Refused("Only an NPC can be duplicated.")
        return add_copies(write, npc, read_sheet(npc), count, on_stage=on_stage)


def add_copies(
    write: Write, npc: Character, sheet: Sheet, count: int, *, on_stage: bool, first: int = 2
) -> list[Character]:
    """Copies count on from the number in its name, if it has one, or else from `first`."""
    stem, ending = numbered(npc.name)
    first = in_order(npc.name)[1] + 1 if ending else first
    taken = _names_in_use(write.campaign)
    endings = (re.sub(r"\d+", str(number), ending or " 1") for number in itertools.count(first))
    names = (stem[: NAME_LENGTH - len(ending)] + ending for ending in endings)
    copies = []
    for name in itertools.islice((name for name in names if name not in taken), count):
        named = sheet.model_copy(update={"name": name, "retired": False})
        # Numbered copies share a picture, and are told apart by their colours.
        copy = add_likeness(write, npc, named, Cast.NPC, "Duplicated", same_colour=False)
        copy.on_stage, copy.is_copy = on_stage, True
        copy.copy_of = (npc.is_copy and npc.copy_of) or npc.pk
        copy.save(update_fields=["on_stage", "is_copy", "copy_of"])
        copies.append(copy)
    return copies


def _names_in_use(campaign: Campaign) -> set[str]:
    """A retired copy's name is free again once the scene that it left is over."""
    in_use = set(campaign.characters.active().values_list("name", flat=True))
    if campaign.scene:
        left = campaign.characters.filter(left_revision__gt=campaign.scene.first_revision)
        in_use.update(left.values_list("name", flat=True))
    return in_use


def add_likeness(
    write: Write, model: Character, sheet: Sheet, cast: Cast, origin: str, *, same_colour: bool
) -> Character:
    """Create a character from the sheet of `model`, with its portrait and its attacking stat."""
    character = _create(write, sheet, cast, origin)
    colour = model.colour if model.colour_chosen and same_colour else None
    if model.portrait_id or colour is not None:
        looks.take_looks(character, model.portrait_id, colour)
    if attack := next((row.name for row in sheet.traits if row.pk == model.attack_stat), None):
        character.attack_stat = character.rows.get(kind=Trait.Kind.TRAIT, name=attack).pk
        character.save(update_fields=["attack_stat"])
    return character
