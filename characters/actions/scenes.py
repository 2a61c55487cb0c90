"""Starting a scene, stepping through its rounds, and ending it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from characters.actions.tags import store_tags
from characters.errors import Refused
from characters.history import recording_edit
from characters.models import Character, Membership, Scene, SceneEvent, Tag
from characters.sheets.sheet import MOST_ROUNDS, TagRow
from characters.writes import Write, reread, writing


def start_scene(gm: Membership, name: str = "", gm_name: str = "") -> Scene:
    with writing(gm, as_gm=True) as write:
        campaign = write.campaign
        if campaign.scene_id:
            raise Refused("A scene is running already. End it first.")
        scene = campaign.scenes.create(name=name, gm_name=gm_name, started_at=write.now)
        campaign.scene = scene
        campaign.save(update_fields=["scene"])
        _record(write, scene, SceneEvent.Kind.START)
        return scene


def _record(write: Write, scene: Scene, kind: SceneEvent.Kind) -> None:
    scene.events.create(kind=kind, round=scene.round, revision=write.revision)


def running_scene(write: Write, scene_id: int | None) -> Scene:
    """A page names the scene that it shows, so that a late tap does nothing to the next one."""
    scene = write.campaign.scene
    if scene is None or scene_id not in (None, scene.pk):
        raise Refused("That scene has ended.")
    return scene


def name_scene(gm: Membership, name: str, scene_id: int | None = None) -> None:
    """Give the running scene the name that players see, or take that away."""
    with writing(gm, as_gm=True) as write:
        scene = running_scene(write, scene_id)
        scene.name = name
        scene.save(update_fields=["name"])


def go_to_round(
    gm: Membership, number: int, scene_id: int | None = None, shown: int | None = None
) -> list[Tag]:
    """Step forward or back, and give the tags that ended. Naming this round changes nothing.

    A page names the round that it showed, so that a late step forward never becomes one back.
    """
    with writing(gm, as_gm=True) as write:
        scene = running_scene(write, scene_id)
        left = scene.round
        if shown is not None and left not in (shown, number):
            raise Refused(f"That step to round {number} came too late. This is round {left}.")
        if abs(number - left) > 1 or not 1 <= number <= MOST_ROUNDS:
            raise Refused(f"This is round {left}, which does not lead to round {number}.")
        scene.round = number
        scene.save(update_fields=["round"])
        if number != left:
            _record(write, scene, SceneEvent.Kind.ROUND)
        if number < left:
            _bring_back_tags(write, scene)
        if number <= left:
            return []
        ended = _end_tags(write, f"(Round {left} ended.)", until=left)
        for tag in ended:
            scene.ended_tags.create(character=tag.character, tag=tag.as_row().model_dump())
        return ended


def end_scene(gm: Membership, scene_id: int | None = None) -> list[Tag]:
    """Gives the tags that ended with it."""
    with writing(gm, as_gm=True) as write:
        scene = running_scene(write, scene_id)
        scene.ended_at, write.campaign.scene = write.now, None
        scene.save(update_fields=["ended_at"])
        write.campaign.save(update_fields=["scene"])
        _record(write, scene, SceneEvent.Kind.END)
        scene.ticks.all().delete()
        scene.ended_tags.all().delete()
        scene.encounters.clear()
        scene.copies.clear()
        brought = write.campaign.counters.filter(ends_with_scene=True)
        brought.update(removed=True, ends_with_scene=False)
        # Every split of a Defence lapses.
        write.campaign.characters.unspent().update(defence_revision=write.revision)
        return _end_tags(write, "(The scene ended.)", until__isnull=False)


def _end_tags(write: Write, why: str, **which: object) -> list[Tag]:
    found = Tag.objects.filter(character__campaign=write.campaign, **which)
    ended = list(found.select_related("character"))
    for character in dict.fromkeys(tag.character for tag in ended):
        with recording_edit(write, character, why, by_the_rules=True):
            character.tags.filter(**which).delete()
    return ended


def _bring_back_tags(write: Write, scene: Scene) -> None:
    ended, tags = scene.ended_tags.filter(tag__until=scene.round), defaultdict(list)
    for one in ended.select_related("character"):
        tags[one.character].append(TagRow(**one.tag))
    for character, rows in tags.items():
        with recording_edit(write, character, f"(Back to round {scene.round}.)", by_the_rules=True):
            store_tags(character, rows)
    ended.delete()


def give_back_tags(
    write: Write, character: Character, tags: Sequence[TagRow], scene_id: int | None
) -> None:
    """Return tags that were used up in this scene. One whose time has run out since stays ended."""
    scene, living = write.campaign.scene, [tag for tag in tags if not tag.until]
    if scene and scene.pk == scene_id:
        for tag in tags:
            if isinstance(tag.until, int) and tag.until < scene.round:
                scene.ended_tags.create(character=character, tag=tag.model_dump())
            elif tag.until:
                living.append(tag)
    with recording_edit(write, character, "(Given back by a void.)", by_the_rules=True):
        store_tags(character, living)


def ended_in_words(tags: Iterable[Tag]) -> str:
    """Such as "Blessed ended for Wren, Bram."."""
    bearers = defaultdict(list)
    for tag in tags:
        bearers[tag.name].append(tag.character.name)
    return " ".join(f"{name} ended for {', '.join(names)}." for name, names in bearers.items())


def set_acted(
    member: Membership,
    character: Character,
    acted: bool,
    scene_id: int | None = None,
    number: int | None = None,
) -> None:
    """Tick or untick by hand. A page names the round that it showed."""
    with writing(member) as write:
        reread(write, character)
        if not write.campaign.scene_id:
            raise Refused("No scene is running.")
        scene = running_scene(write, scene_id)
        if number not in (None, scene.round):
            raise Refused(f"That tick was for round {number}, and this is round {scene.round}.")
        tick = {"acted": acted, "revision": write.revision}
        scene.ticks.update_or_create(round=scene.round, character=character, defaults=tick)
