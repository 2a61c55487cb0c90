"""A campaign's records as an older server reads them.

Newer fields go by their `Since` marks. This adds the values that an old field could not yet hold.
"""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import BaseModel

from characters.sheets.versions import Since, additions, as_version
from rolls.archive.format import CampaignFile, CharacterRecord, RollRecord
from rolls.models import RollEvent
from rolls.rules.dice import Dice, parse_dice

_BECAME_AN_NPC = Since(2, "the tie between an NPC and its rolls as a player's character")
_D66 = Since(2, "the two faces of a d66")


def left_out(version: int) -> list[str]:
    """What a file of this version lacks that the next one has."""
    marks = [*additions(CampaignFile), _BECAME_AN_NPC, _D66]
    return list(dict.fromkeys(mark.what for mark in marks if mark.version == version + 1))


@dataclass
class Older:
    # The places of the characters that are NPCs now.
    npcs: set[int]

    def written(self, record: BaseModel, version: int) -> dict[str, Any]:
        written = record.model_dump(mode="json", exclude_defaults=True)
        if isinstance(record, RollRecord):
            self._roll(record, written, version)
        elif isinstance(record, CharacterRecord) and record.tags and version < 3:
            # With no scene to end it, a timed tag would last for good.
            written["tags"] = [tag for tag in written["tags"] if "until" not in tag]
        return as_version(type(record), written, version)

    def _roll(self, record: RollRecord, written: dict[str, Any], version: int) -> None:
        if version < 3:
            # The lines of its harm stay in the ledger.
            written["events"] = [e for e in written["events"] if e["kind"] not in RollEvent.HARM]
        if version < _BECAME_AN_NPC.version and not record.npc and record.character in self.npcs:
            del written["character"]
            written.pop("trait", None)
            for event in written["events"]:
                event.pop("ledger", None)
        if version < _D66.version and record.dice.startswith("D66"):
            dice = parse_dice(record.dice)
            written["dice"] = str(Dice((66,), dice.bonus))
            written["faces"] = [replace(dice, bonus=0).total(record.faces)]
