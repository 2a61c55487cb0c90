"""Reads a stored sheet as a value, and records how it differs after an edit."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from characters.guises import change_guise
from characters.models import Character, Guise, Pool, SheetChange, Tag, Trait, User
from characters.sheets.sheet import (
    CHARACTER_FORMAT,
    CharacterFile,
    Counts,
    Looks,
    PoolRow,
    Row,
    Sheet,
    SheetSnapshot,
    Trouble,
)
from characters.sheets.systems import System
from characters.text import numbered
from characters.writes import Write


def read_sheet(character: Character) -> Sheet:
    return sheet_of(character, character.rows.all(), character.pools.all(), character.tags.all())


def read_character_file(character: Character, *, with_portrait: bool = True) -> CharacterFile:
    sheet = read_sheet(character)
    sheet.tags, sheet.pools = sheet.lasting_tags, [pool.as_written() for pool in sheet.pools]
    looks = Looks(
        colour=character.colour if character.colour_chosen else None,
        portrait=portrait_in_base64(character) if with_portrait else None,
    )
    header = {
        "format": CHARACTER_FORMAT.name,
        "version": CHARACTER_FORMAT.newest,
        "system": character.campaign.system,
    }
    # Not validated, since a stored sheet that is over a limit must still download.
    return CharacterFile.model_construct(None, **header | dict(sheet) | dict(looks))


def portrait_in_base64(who: Character | Guise) -> str | None:
    return b64encode(who.portrait.large).decode() if who.portrait else None


def sheet_of(
    character: Character,
    rows: Iterable[Trait],
    pools: Iterable[Pool] = (),
    tags: Iterable[Tag] = (),
) -> Sheet:
    sheet = Sheet(
        name=character.name,
        concept=character.concept,
        notes=character.notes,
        pools=[
            PoolRow(
                name=pool.name,
                balance=pool.balance,
                maximum=pool.maximum,
                counts=None if pool.built_in else Counts(pool.counts),
                harm=pool.harm,
                pk=pool.pk,
            )
            for pool in pools
            if not pool.removed
        ],
        tags=[tag.as_row() for tag in tags],
        npc=character.npc,
        retired=character.retired,
    )
    for row in rows:
        if row.kind == Trait.Kind.TROUBLE:
            sheet.trouble = Trouble(name=row.name, description=row.description)
        else:
            sheet.lists[row.kind].append(Row.model_validate(row, from_attributes=True))
    return sheet


def snapshot_of(character: Character) -> SheetSnapshot:
    return SheetSnapshot(
        name=character.name,
        in_party=not (character.npc or character.retired),
        player=character.player_name,
        traits=[row.name for row in character.rows.all() if row.kind == Trait.Kind.TRAIT],
        tags=[tag.name for tag in character.tags.all()],
    )


def record(
    write: Write,
    character: Character,
    summary: str,
    *,
    kind: SheetChange.Kind = SheetChange.Kind.OTHER,
    notable: bool = False,
    before: SheetSnapshot | None = None,
) -> None:
    """Add a line to the history. Call this before making the change, or else pass `before`."""
    character.changes.create(
        revision=write.revision,
        kind=kind,
        summary=summary,
        notable=notable,
        before=(before or snapshot_of(character)).model_dump(),
        **write.signature,
    )


def record_player(write: Write, character: Character, player: User | None) -> None:
    """Call this before giving the character to that player, or to nobody."""
    kind = SheetChange.Kind.NEW_PLAYER if player else SheetChange.Kind.NO_PLAYER
    record(write, character, f"Now played by {player or 'nobody'}.", kind=kind)


def record_arrival(write: Write, character: Character, origin: str) -> None:
    """Start a new character's history with all that it came with."""
    sheet = read_sheet(character)
    values = [f"{row.name} {row.value}" for row in sheet.traits + sheet.skills]
    values += [f"Trouble “{sheet.trouble.name}”"] if sheet.trouble else []
    values += [f"{pool.balance} {pool.name}" for pool in sheet.pools if pool.balance]
    effects = {tag.name: tag.effect(write.campaign.game) for tag in sheet.tags if tag.modifier}
    values += [f"{name} ({effect})" for name, effect in effects.items()]
    summary = f"{origin}: {', '.join(values) or 'an empty sheet'}."
    record(write, character, summary, notable=True, before=SheetSnapshot(name=character.name))


@contextmanager
def recording_edit(
    write: Write, character: Character, source: str = "", *, by_the_rules: bool = False
) -> Iterator[Sheet]:
    """Yield the sheet as stored, and write whatever then changes into its history.

    A change that the rules make by themselves is not pointed out to the GMs.
    """
    stored = Character.objects.filter(pk=character.pk)
    was = stored.select_related("owner").prefetch_related("rows", "tags").get()
    before = read_sheet(was)
    yield before
    after = read_sheet(stored.get())
    character.revision = write.revision
    if _defence(before) != _defence(after):
        character.defence_revision = write.revision
    character.is_copy = was.is_copy and bool(numbered(after.name)[1])
    character.save(update_fields=["revision", "defence_revision", "is_copy"])
    if after.retired and not before.retired:
        character.left_revision = write.revision
        character.save(update_fields=["left_revision"])
    if was.npc and was.name != after.name:
        change_guise(was, character)
    if changes := list(_differences(write.campaign.game, before, after)):
        summary = " ".join([*changes, source]).strip()
        notable = (_values(before), _defence(before)) != (_values(after), _defence(after))
        notable = notable and not by_the_rules
        kind = SheetChange.Kind.NOTES if before.notes != after.notes else SheetChange.Kind.OTHER
        record(write, character, summary, kind=kind, notable=notable, before=snapshot_of(was))


def changes_since(character: Character, revision: int) -> str:
    changes = character.changes.filter(revision__gt=revision).order_by("id")
    return " ".join(f"{change.actor_name}: {change.summary}" for change in changes)


def _defence(sheet: Sheet) -> tuple[int | None, int] | None:
    return (sheet.defence.pk, sheet.defence.value) if sheet.defence else None


def _values(sheet: Sheet) -> set[tuple[str, str, int]]:
    values = {(kind, row.name, row.value) for kind, rows in sheet.lists.items() for row in rows}
    return values | {(tag.use, tag.name, tag.modifier) for tag in sheet.tags if tag.modifier}


def _differences(system: System, before: Sheet, after: Sheet) -> Iterator[str]:
    if before.name != after.name:
        yield f"Renamed {before.name} to {after.name}."
    if before.concept != after.concept:
        yield f"Concept is now “{after.concept}”."
    if before.notes != after.notes:
        yield "Edited the notes."
    for kind, scale in system.scales.items():
        yield from _list_differences(scale.noun, before.lists[kind], after.lists[kind])
    if before.trouble and after.trouble and before.trouble.name == after.trouble.name:
        if before.trouble != after.trouble:
            yield "Edited the description of the Trouble."
    elif before.trouble != after.trouble:
        yield f"Trouble is now “{after.trouble.name}”." if after.trouble else "Removed the Trouble."
    yield from _list_differences("pool", before.pools, after.pools)
    took_harm = [pool.pk for pool in before.pools if pool.harm]
    for pool in after.pools:
        if pool.harm and pool.pk not in took_harm:
            yield f"{pool.name} now takes harm."
    yield from _tag_differences(system, before, after)
    if before.retired != after.retired:
        yield "Retired." if after.retired else "Back in play."


def _tag_differences(system: System, before: Sheet, after: Sheet) -> Iterator[str]:
    olds = {tag.pk: tag for tag in before.tags}
    for new in after.tags:
        old, effect = olds.pop(new.pk, None), new.effect(system)
        if old is None:
            terms = ", ".join(filter(None, [effect, new.lasts]))
            yield f"Added tag {new.name} ({terms})." if terms else f"Added tag {new.name}."
            continue
        if old.name != new.name:
            yield f"Renamed {old.name} to {new.name}."
        if old.effect(system) != effect:
            yield f"{new.name} is now {effect}." if effect else f"{new.name} has no modifier now."
        if old.until != new.until:
            if new.until:
                yield f"{new.name} now lasts {new.lasts}."
            else:
                yield f"{new.name} now lasts until it is removed."
        if old.description != new.description:
            yield f"Edited the description of {new.name}."
    yield from (f"Removed tag {old.name}." for old in olds.values())


def _list_differences(
    noun: str, before: Iterable[Row | PoolRow], after: Iterable[Row | PoolRow]
) -> Iterator[str]:
    olds, news = {row.pk: row for row in before}, {row.pk: row for row in after}
    for pk, new in news.items():
        if old := olds.get(pk):
            yield from _row_differences(old, new)
        elif isinstance(new, Row):
            yield f"Added {noun} {new.name} at {new.value}."
        else:
            yield f"Added {noun} {new.name}."
    yield from (f"Removed {noun} {old.name}." for pk, old in olds.items() if pk not in news)
    if [pk for pk in olds if pk in news] != [pk for pk in news if pk in olds]:
        yield f"Reordered the {noun}s."


def _row_differences(old: Row | PoolRow, new: Row | PoolRow) -> Iterator[str]:
    if old.name != new.name:
        yield f"Renamed {old.name} to {new.name}."
    if isinstance(old, Row) and isinstance(new, Row):
        if old.value != new.value:
            yield f"{new.name} from {old.value} to {new.value}."
        if old.description != new.description:
            yield f"Edited the description of {new.name}."
        if old.defence != new.defence:
            yield f"{new.name} now defends." if new.defence else f"{new.name} no longer defends."
    elif isinstance(old, PoolRow) and isinstance(new, PoolRow):
        if old.maximum != new.maximum:
            if new.maximum is None:
                yield f"{new.name} has no maximum."
            else:
                yield f"{new.name} has maximum {new.maximum}."
        if old.counts != new.counts:
            yield f"{new.name} now counts {new.counts}."
