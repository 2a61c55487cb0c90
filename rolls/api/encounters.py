"""Calls about prepared encounters, all for GMs only."""

from ninja import Router, Status

from characters.actions import encounters
from characters.models import Encounter, Membership
from characters.web.access import get_encounter, get_gm
from rolls.api.schemas import ApiRequest, EncounterIn, EncounterOut, PartIn, PathId, answers, pk

router = Router(tags=["Encounters"])


@router.get("/campaigns/{id}/encounters", response=answers(200, list[EncounterOut]))
def list_encounters(request: ApiRequest, id: PathId) -> list[EncounterOut]:
    gm = get_gm(request.auth, pk(id))
    return list(map(_out, gm.campaign.encounters.prefetch_related("cast")))


@router.post("/campaigns/{id}/encounters", response=answers(201, EncounterOut))
def create_encounter(request: ApiRequest, id: PathId, body: EncounterIn) -> Status:
    return Status(201, _save(get_gm(request.auth, pk(id)), None, body))


@router.put("/encounters/{id}", response=answers(200, EncounterOut))
def replace_encounter(request: ApiRequest, id: PathId, body: EncounterIn) -> EncounterOut:
    return _save(*get_encounter(request.auth, pk(id)), body)


@router.delete("/encounters/{id}", response=answers(204, None))
def delete_encounter(request: ApiRequest, id: PathId) -> Status:
    encounters.delete_encounter(*get_encounter(request.auth, pk(id)))
    return Status(204, None)


def _save(gm: Membership, encounter: Encounter | None, body: EncounterIn) -> EncounterOut:
    cast = [(pk(part.character), part.copies) for part in body.cast]
    return _out(
        encounters.save_encounter(
            gm,
            encounter,
            body.name,
            body.notes,
            cast,
            scene_name=body.scene_name,
            counter=body.counter,
        )
    )


def _out(encounter: Encounter) -> EncounterOut:
    cast = [PartIn(character=str(p.character_id), copies=p.copies) for p in encounter.cast.all()]
    return EncounterOut(
        id=str(encounter.pk),
        name=encounter.name,
        scene_name=encounter.scene_name,
        notes=encounter.notes,
        cast=cast,
        counter=encounter.counter,
    )
