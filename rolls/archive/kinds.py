"""The kinds and flags that a campaign file before version 4 told only in words, or by their order.

These are the words that releases 1.0 to 1.2 stored, so they stay as they are if pages are reworded.
"""

import re

from characters.models import LedgerEntry, SheetChange
from characters.sheets.systems import SYSTEMS
from characters.text import numbered
from rolls.archive.format import CampaignFile, CharacterRecord, Line, RollRecord

_FIRST_VERSION_WITH_KINDS = 4
# In the summary of an edit, only a new name and a new concept come before the notes.
_NOTES = re.compile(r"(Renamed .*\. )?(Concept is now “.*”\. )?Edited the notes\.")


def of_character(file: CampaignFile, record: CharacterRecord) -> CharacterRecord:
    """The record, with the kinds of its history, whether it is a copy, and its harm pool."""
    if file.version >= _FIRST_VERSION_WITH_KINDS:
        return record
    history = [one.model_copy(update={"kind": _kind_of(one.summary)}) for one in record.history]
    is_copy = record.is_copy
    if is_copy is None:
        began_as_one = bool(history) and history[0].summary.startswith("Duplicated:")
        is_copy = began_as_one and bool(numbered(record.name)[1])
    pools = record.pools
    if not any(pool.harm for pool in pools):
        first = len(SYSTEMS[file.system].points)
        pools = [pool.model_copy(update={"harm": n == first}) for n, pool in enumerate(pools)]
    return record.model_copy(update={"history": history, "is_copy": is_copy, "pools": pools})


def _kind_of(summary: str) -> SheetChange.Kind:
    if summary == "Now played by nobody.":
        return SheetChange.Kind.NO_PLAYER
    if summary.startswith("Now played by "):
        return SheetChange.Kind.NEW_PLAYER
    return SheetChange.Kind.NOTES if _NOTES.match(summary) else SheetChange.Kind.OTHER


def is_unexplained(file: CampaignFile, line: Line) -> bool:
    if file.version >= _FIRST_VERSION_WITH_KINDS:
        return line.unexplained
    return line.kind == LedgerEntry.Kind.ADJUSTED and line.reason == "Adjusted by hand"


def is_aimed_off_stage(file: CampaignFile, roll: RollRecord) -> bool:
    if file.version >= _FIRST_VERSION_WITH_KINDS:
        return roll.at_off_stage
    is_its_name = roll.at is not None and file.characters[roll.at].name == roll.at_name
    # A defender is always on stage or in the party.
    return roll.at_name == "An NPC" and not (is_its_name or roll.defender_name)
