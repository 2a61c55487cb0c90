"""Preparing an encounter, starting it, and clearing up after it."""

from collections import Counter
from collections.abc import Collection, Sequence

from django.db.models import Q

from characters.actions import counters, editing, scenes, stage
from characters.errors import BadInput, Refused
from characters.history import read_sheet
from characters.models import (
    Campaign,
    Character,
    Encounter,
    LedgerEntry,
    Membership,
    Part,
    Scene,
    Tag,
)
from characters.models.encounters import MOST_COPIES, MOST_ENCOUNTERS, MOST_IN_AN_ENCOUNTER
from characters.sheets.counters import PlannedCounter
from characters.sheets.sheet import Counts, Sheet
from characters.text import numbered
from characters.writes import catch_up, writing

# An NPC's id, and how many copies of it. None stands for the NPC itself.
Role = tuple[int, int | None]


def check_cast(cast: Sequence[Role], npcs: Collection[int]) -> None:
    if (size := sum(copies or 1 for _, copies in cast)) > MOST_IN_AN_ENCOUNTER:
        raise BadInput(f"An encounter holds up to {MOST_IN_AN_ENCOUNTER} characters, not {size}.")
    if any(copies is not None and not 1 <= copies <= MOST_COPIES for _, copies in cast):
        raise BadInput(f"A part of the cast has from 1 to {MOST_COPIES} copies.")
    if any(pk not in npcs for pk, _ in cast):
        raise BadInput("An encounter's cast are NPCs of its own campaign.")
    themselves = [pk for pk, copies in cast if copies is None]
    if len(set(themselves)) < len(themselves):
        raise BadInput("An NPC can appear as itself only once.")


def copies_of(pk: int, count: int) -> list[Role]:
    """As many entries as that number needs."""
    return [(pk, min(count - done, MOST_COPIES)) for done in range(0, count, MOST_COPIES)]


def npcs_among(campaign: Campaign, cast: Sequence[Role]) -> set[int]:
    named = campaign.characters.filter(npc=True, pk__in=[pk for pk, _ in cast])
    return set(named.values_list("pk", flat=True))


def require_room(campaign: Campaign, more: int = 1) -> None:
    if campaign.encounters.count() + more > MOST_ENCOUNTERS:
        raise Refused(f"A campaign holds up to {MOST_ENCOUNTERS} encounters. Delete some.")


def save_encounter(
    gm: Membership,
    encounter: Encounter | None,
    name: str,
    notes: str,
    cast: Sequence[Role],
    revision: int | None = None,
    *,
    scene_name: str = "",
    counter: PlannedCounter | None = None,
) -> Encounter:
    """Add an encounter, or replace this one. A form gives the `revision` that it was opened at."""
    with writing(gm, as_gm=True) as write:
        check_cast(cast, npcs_among(write.campaign, cast))
        if encounter:
            catch_up(encounter)
            if revision not in (None, encounter.revision):
                now = ", ".join(map(str, encounter.cast.all())) or "nobody"
                seen = (
                    f"Players will see it as “{encounter.scene_name}”."
                    if encounter.scene_name
                    else "Players will see no name."
                )
                raise editing.StaleEdit(
                    f"This was edited while you were typing. It is now called “{encounter}”, "
                    f"with {now} and the notes “{encounter.notes}”. {seen}"
                )
            encounter.cast.all().delete()
        else:
            require_room(write.campaign)
            encounter = Encounter(campaign=write.campaign)
        encounter.name, encounter.notes, encounter.revision = name, notes, write.revision
        encounter.scene_name, encounter.counter = scene_name, counter
        encounter.save()
        Part.objects.bulk_create(
            Part(encounter=encounter, character_id=pk, copies=copies) for pk, copies in cast
        )
        return encounter


def delete_encounter(gm: Membership, encounter: Encounter) -> None:
    with writing(gm, as_gm=True) as write:
        write.campaign.encounters.filter(pk=encounter.pk).delete()


def save_stage(gm: Membership, name: str) -> Encounter:
    """An NPC that has copies on stage counts as one more copy, so that all come back fresh."""
    with writing(gm, as_gm=True) as write:
        npcs = write.campaign.characters.unspent().filter(npc=True)
        originals = list(npcs.filter(is_copy=False))
        if not (on_stage := list(npcs.filter(on_stage=True))):
            raise Refused("Nobody is on stage.")
        sources = [_original(npc, originals) if npc.is_copy else npc for npc in on_stage]
        copied = {source for source, npc in zip(sources, on_stage, strict=True) if npc.is_copy}
        cast: list[Role] = []
        for one, count in Counter(sources).items():
            cast += copies_of(one.pk, count) if one in copied else [(one.pk, None)]
        return save_encounter(gm, None, name, "", cast)


def _original(copy: Character, originals: list[Character]) -> Character:
    """The NPC that it was copied from or, where that is not known, one of that name.

    If that has other values by now, the copy stands in for it.
    """

    def values(npc: Character) -> list[tuple[str, int]]:
        return list(npc.rows.exclude(kind="trouble").values_list("name", "value"))

    for npc in originals:
        if copy.copy_of:
            is_kin = copy.copy_of == (npc.copy_of if npc.is_copy else npc.pk)
        else:
            is_kin = numbered(npc.name)[0] == numbered(copy.name)[0]
        if is_kin and values(npc) == values(copy):
            return npc
    originals.append(copy)
    return copy


def start_encounter(
    gm: Membership, encounter: Encounter, name: str = "", scene_id: int | None = None
) -> Scene:
    """Begin a scene with this cast on stage or, given the running scene's id, reinforce that."""
    with writing(gm, as_gm=True) as write:
        catch_up(encounter)
        if scene_id:
            scene = scenes.running_scene(write, scene_id)
        else:
            scene = scenes.start_scene(gm, name or encounter.scene_name, encounter.name)
        scene.encounters.add(encounter)
        if encounter.counter:
            counters.bring_counter(write, encounter.counter)
        for part in encounter.cast.select_related("character"):
            npc = part.character
            if part.copies:
                made = editing.add_copies(
                    write, npc, _fresh(npc), part.copies, on_stage=True, first=1
                )
                scene.copies.add(*made)
                continue
            if npc.retired:
                editing.unretire(gm, npc)
            stage.set_on_stage(gm, npc, True)
        return scene


def _fresh(npc: Character) -> Sheet:
    """Its sheet, unhurt, and with its other pools as they were made."""
    sheet = read_sheet(npc)
    openings = LedgerEntry.objects.filter(pool__character=npc, kind=LedgerEntry.Kind.OPENING)
    starts = dict(openings.values_list("pool", "amount"))
    for row in (row for row in sheet.pools if row.counts):
        start = starts.get(row.pk or 0, row.balance if row.counts == Counts.DOWN else 0)
        if row.harm:
            start = (row.maximum or start) if row.counts == Counts.DOWN else 0
        row.balance = start if row.maximum is None else min(start, row.maximum)
    return sheet


def leftovers(scene: Scene) -> tuple[list[Character], list[Character]]:
    """The copies that a scene's end offers to clear away, and the others who are on stage."""
    npcs = scene.campaign.characters.active().filter(npc=True)
    there = npcs.filter(Q(on_stage=True) | Q(pk__in=scene.copies.values("pk")))
    # A copy that an encounter names as itself has become someone.
    someone = set(
        Part.objects.filter(character__in=there, copies=None).values_list("character", flat=True)
    )
    copies = [npc for npc in there if npc.is_copy and npc.pk not in someone]
    return copies, [npc for npc in there if npc.on_stage and npc not in copies]


def finish_scene(
    gm: Membership,
    scene_id: int,
    clear: Collection[int] | None = None,
    keep: Collection[int] = (),
    *,
    leave_stage: bool = False,
) -> list[Tag]:
    """End a scene, and clear away these copies or, by default, those that its encounters made.

    Those to `keep` join the cast. Gives the tags that ended, of those who stay in play.
    """
    with writing(gm, as_gm=True) as write:
        scene = scenes.running_scene(write, scene_id)
        copies, others = leftovers(scene)
        clear = set(scene.copies.values_list("pk", flat=True)) if clear is None else clear
        ended = scenes.end_scene(gm, scene_id)
        stage.clear_away(gm, [copy for copy in copies if copy.pk in clear])
        kept = [copy for copy in copies if copy.pk in keep and copy.pk not in clear]
        Character.objects.filter(pk__in=[copy.pk for copy in kept]).update(is_copy=False)
        if leave_stage:
            stage.stage_npcs(gm, others + kept, on_stage=False)
        return [tag for tag in ended if tag.character_id not in clear]
