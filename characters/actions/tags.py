"""Adding, changing and removing tags."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.exceptions import PermissionDenied

from characters.errors import BadInput, Refused
from characters.history import recording_edit
from characters.models import Character, Membership, Tag
from characters.models.sheets import CharacterQuerySet
from characters.sheets.merging import merge_part
from characters.sheets.sheet import MOST_TAGS, TagRow, tag_problems
from characters.text import fold
from characters.writes import Write, reread, writing


def set_tag(member: Membership, characters: Sequence[Character], tag: TagRow) -> bool:
    """Give each character the tag, in place of any of that name. True if the first had none.

    With a `pk`, the tag replaces that stored one, whatever it is called.
    """
    with writing(member) as write:
        added = [_set(write, character, tag) for character in characters]
        return added[0]


def edit_tag(
    member: Membership,
    characters: Sequence[Character],
    tag: TagRow,
    opened: dict[str, Any],
    scene_id: int | None = None,
) -> None:
    """Save a tag's form, which changes only what its user changed from `opened`.

    The first character's tag is the one that was opened, if any. A form that finds a tag of its
    name on a sheet has not shown that one's description, and so does not blank it. It
    names the scene that it showed, so that a timed tag which arrives late stays out of the next.
    """
    with writing(member) as write:
        if tag.until and scene_id not in (None, write.campaign.scene_id):
            raise Refused("The scene that this tag was for has ended.")
        if opened:
            if not (stored := characters[0].tags.filter(pk=tag.pk or 0).first()):
                raise Refused("That tag is no longer on the sheet.")
            tag, clashes = merge_part(opened, tag, stored.as_row())
            if clashes:
                raise Refused(f"This tag changed while you were typing. {' '.join(clashes)}")
        for character in characters:
            namesake = named(character.tags.exclude(pk=tag.pk or 0), tag.name)
            description = tag.description or (namesake.description if namesake else "")
            _set(write, character, tag.model_copy(update={"description": description}))


def _set(write: Write, character: Character, tag: TagRow) -> bool:
    for problem in tag_problems(write.campaign.game, [tag]):
        raise BadInput(problem.message)
    scene = write.campaign.scene if tag.until else None
    if tag.until and not scene:
        raise Refused("No scene is running, so a tag cannot last to a round or to its end.")
    if scene and isinstance(tag.until, int) and tag.until < scene.round:
        raise Refused(f"Round {tag.until} is over. This is round {scene.round}.")
    reread(write, character)
    with recording_edit(write, character):
        return _put(write, character, tag)


def _put(write: Write, character: Character, tag: TagRow) -> bool:
    stored = list(character.tags.all())
    edited = next((one for one in stored if one.pk == tag.pk), None)
    namesake = named(stored, tag.name)
    if namesake and namesake != edited:
        if tag.until and not namesake.until:
            raise Refused(
                f"{character} has {namesake} for good, and would lose it. Use another name."
            )
        if edited:
            raise Refused(f"{character} has a tag called {namesake} already.")
    old = edited or namesake
    require_unlocked(write, [tag, old] if old else [tag])
    if old:
        Tag.objects.filter(pk=old.pk).update(**tag.model_dump() | {"until": tag.until})
    elif len(stored) < MOST_TAGS:
        character.tags.create(**tag.model_dump())
    else:
        raise Refused(f"A sheet holds up to {MOST_TAGS} tags, and {character}'s is full.")
    return old is None


def remove_tag(member: Membership, character: Character, name: str) -> bool:
    """True if there was such a tag."""
    return bool(remove_tags(member, [character], name))


def remove_tags(member: Membership, characters: Sequence[Character], name: str) -> list[Character]:
    """Gives those who had it."""
    bearers = []
    with writing(member) as write:
        for character in characters:
            reread(write, character)
            if tag := named(character.tags.all(), name):
                require_unlocked(write, [tag])
                with recording_edit(write, character):
                    tag.delete()
                bearers.append(character)
    return bearers


def give_tag(member: Membership, giver: Character, tag_id: int, receiver_id: int) -> str:
    """Move a tag to another sheet, and say what happened. A player gives only within the party."""
    with writing(member) as write:
        reread(write, giver)
        if not (tag := giver.tags.filter(pk=tag_id).first()):
            raise Refused("That tag is no longer on the sheet.")
        if not (receiver := receivers(member, giver).filter(pk=receiver_id).first()):
            raise Refused("They are no longer there to take it.")
        require_unlocked(write, [tag])
        if named(receiver.tags.all(), tag.name):
            raise Refused(f"{receiver} has a tag called {tag} already. Rename one first.")
        source = f"(From {giver}.)" if giver.is_named_to_players else "(From an NPC.)"
        with recording_edit(write, receiver, source):
            _put(write, receiver, tag.as_row().model_copy(update={"pk": None}))
        with recording_edit(write, giver, f"(Given to {receiver}.)"):
            tag.delete()
        return f"{receiver} now has {tag}."


def receivers(member: Membership, giver: Character) -> CharacterQuerySet:
    others = member.campaign.characters.active().exclude(pk=giver.pk)
    return others.named_to_players() if member.is_gm else others.party()


def named(tags: Iterable[Tag], name: str) -> Tag | None:
    return next((tag for tag in tags if fold(tag.name) == fold(name)), None)


def require_unlocked(write: Write, tags: Iterable[Tag | TagRow]) -> None:
    locked = write.campaign.sheets_locked and not write.member.is_gm
    if locked and any(tag.modifier for tag in tags):
        raise PermissionDenied("The sheets are locked, so only a GM changes a tag with a modifier.")


def replace_tags(character: Character, tags: Sequence[TagRow]) -> None:
    """Those with a `pk` keep their rows."""
    character.tags.exclude(pk__in=[tag.pk for tag in tags if tag.pk]).delete()
    for tag in (tag for tag in tags if tag.pk):
        character.tags.filter(pk=tag.pk or 0).update(**tag.model_dump())
    store_tags(character, tags)


def store_tags(character: Character, tags: Iterable[TagRow]) -> None:
    """Add the tags that the character lacks, as far as its sheet has room."""
    stored = list(character.tags.all())
    new = [tag for tag in tags if not named(stored, tag.name)][: MOST_TAGS - len(stored)]
    Tag.objects.bulk_create(Tag(character=character, **tag.model_dump()) for tag in new)
