"""Bringing what a GM has prepared in one campaign into another.

Each character is a write of its own, so that other tables on SQLite keep playing.
"""

from collections.abc import Sequence
from typing import Any

from characters.actions import encounters, membership
from characters.actions.editing import Cast, add_likeness
from characters.errors import Refused
from characters.history import read_sheet
from characters.models import Campaign, Character, Encounter, Membership
from characters.sheets.sheet import Sheet
from characters.web.access import require_gm
from characters.web.pacing import give_way
from characters.writes import writing

_ORIGIN = "Brought from another campaign"


def bring_over(
    gm: Membership,
    source: Membership,
    characters: Sequence[Character],
    prepared: Sequence[Encounter],
) -> None:
    """An encounter brings its cast. What is here already, alike in all, is not doubled."""
    require_gm(source)
    if source.campaign.system != gm.campaign.system:
        raise Refused(f"{source.campaign} plays another system.")
    encounters.require_room(gm.campaign, len(prepared))
    casts = {one: list(one.cast.select_related("character")) for one in prepared}
    wanted = [*characters, *(part.character for cast in casts.values() for part in cast)]
    # Not those made below: two of the source's that are alike stay two.
    here = list(gm.campaign.characters.unspent().filter(npc=True))
    ids = {one.pk: _bring(gm, one, here).pk for one in dict.fromkeys(wanted)}
    known = list(gm.campaign.encounters.values_list("name", "notes", "pk"))
    for one, parts in casts.items():
        cast = [(ids[part.character_id], part.copies) for part in parts]
        namesakes = (pk for name, notes, pk in known if (name, notes) == (one.name, one.notes))
        if not any(_cast_of(pk) == cast for pk in namesakes):
            encounters.save_encounter(
                gm, None, one.name, one.notes, cast, scene_name=one.scene_name, counter=one.counter
            )


def _cast_of(encounter_id: int) -> list[encounters.Role]:
    return list(Encounter(pk=encounter_id).cast.values_list("character", "copies"))


def _as_written(sheet: Sheet) -> dict[str, Any]:
    """Without what only play changes."""
    lasting = sheet.model_copy(update={"tags": sheet.lasting_tags, "retired": False})
    return lasting.model_dump(exclude={"pools": {"__all__": {"balance"}}})


def _bring(gm: Membership, character: Character, here: list[Character]) -> Character:
    give_way()
    sheet = read_sheet(character)
    for npc in here:
        if npc.name == sheet.name and _as_written(read_sheet(npc)) == _as_written(sheet):
            here.remove(npc)
            return npc
    with writing(gm, as_gm=True) as write:
        return add_likeness(write, character, sheet, Cast.CLAIMABLE, _ORIGIN, same_colour=True)


def start_from(source: Membership, name: str, with_party: bool) -> Membership:
    """A new campaign with this one's settings, cast and encounters, and none of its past."""
    require_gm(source)
    old = source.campaign
    fields = (field.name for field in Campaign._meta.fields if field.editable)
    settings = {
        name: getattr(old, name) for name in fields if name not in ("id", "name", "invite_code")
    }
    gm = membership.create_campaign(source.user, name, **settings)
    characters = old.characters.active().filter(is_copy=False)
    wanted = characters if with_party else characters.filter(npc=True)
    bring_over(gm, source, list(wanted), list(old.encounters.all()))
    return gm
