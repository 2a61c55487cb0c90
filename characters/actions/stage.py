"""Bringing NPCs into a scene, and taking them out of it."""

from collections.abc import Sequence

from characters.history import record, recording_edit
from characters.models import Character, Membership
from characters.writes import Write, catch_up, writing


def set_on_stage(gm: Membership, npc: Character, on_stage: bool) -> None:
    stage_npcs(gm, [npc], on_stage)


def stage_npcs(gm: Membership, npcs: Sequence[Character], on_stage: bool) -> None:
    with writing(gm, as_gm=True) as write:
        for npc in npcs:
            catch_up(npc)
            npc.on_stage = on_stage
            npc.save(update_fields=["on_stage"])
        if not on_stage:
            _note_as_gone(write, npcs)


def _note_as_gone(write: Write, gone: Sequence[Character]) -> None:
    """Nobody aims at them any longer, and the hits on them and their shares of a Defence lapse."""
    ids = [one.pk for one in gone]
    write.campaign.characters.filter(last_defender__in=ids).update(last_defender=None)
    write.campaign.characters.filter(pk__in=ids).update(left_revision=write.revision)


def clear_away(gm: Membership, npcs: Sequence[Character]) -> None:
    """Retire NPCs. None is deleted, so one that was ticked by mistake can be brought back."""
    with writing(gm, as_gm=True) as write:
        for npc in npcs:
            catch_up(npc)
            with recording_edit(write, npc):
                npc.retired = True
                npc.save(update_fields=["retired"])
        _note_as_gone(write, npcs)


def make_npc(gm: Membership, character: Character) -> None:
    """Make a player's character an NPC, off stage. Its earlier rolls stay as they were seen."""
    with writing(gm, as_gm=True) as write:
        catch_up(character)
        if character.npc:
            return
        record(write, character, "Now an NPC.")
        character.npc, character.on_stage = True, False
        character.owner, character.claimable, character.revision = None, False, write.revision
        character.save(update_fields=["npc", "on_stage", "owner", "claimable", "revision"])
        _note_as_gone(write, [character])
