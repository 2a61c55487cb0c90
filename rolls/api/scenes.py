"""Calls about the running scene, and harm."""

from django.http import Http404
from django.shortcuts import get_object_or_404
from ninja import Router, Status

from characters.actions import encounters, scenes
from characters.errors import BadInput
from characters.models import Membership
from characters.web.access import get_character, get_gm, get_member, get_own_character
from rolls.actions import harm
from rolls.api.campaigns import character_out
from rolls.api.schemas import (
    KEY_HEADER,
    ActedIn,
    ApiRequest,
    ApplyIn,
    CharacterOut,
    PathId,
    SceneChanges,
    SceneIn,
    SceneOut,
    answers,
    pk,
)
from rolls.visibility import Viewer, get_roll

router = Router(tags=["Scenes and harm"])


@router.post("/campaigns/{id}/scene", response=answers(201, SceneOut))
def start_scene(request: ApiRequest, id: PathId, body: SceneIn | None = None) -> Status:
    gm = get_gm(request.auth, pk(id))
    if body and body.encounter:
        encounter = get_object_or_404(gm.campaign.encounters.all(), pk=pk(body.encounter))
        encounters.start_encounter(gm, encounter, body.name)
    else:
        scenes.start_scene(gm, body.name if body else "")
    return Status(201, _scene(gm))


@router.get("/campaigns/{id}/scene", response=answers(200, SceneOut))
def read_scene(request: ApiRequest, id: PathId) -> SceneOut:
    return _scene(get_member(request.auth, pk(id)))


@router.patch("/campaigns/{id}/scene", response=answers(200, SceneOut))
def go_to_round(request: ApiRequest, id: PathId, body: SceneChanges) -> SceneOut:
    """Steps to a round, names the scene for the players, or both."""
    gm = get_gm(request.auth, pk(id))
    scene_id = _scene_id(gm)
    if body.round is None and body.name is None:
        raise BadInput("Give a round or a name.")
    if body.round is not None:
        scenes.go_to_round(gm, body.round, scene_id)
    if body.name is not None:
        scenes.name_scene(gm, body.name, scene_id)
    return _scene(gm)


@router.delete("/campaigns/{id}/scene", response=answers(204, None))
def end_scene(request: ApiRequest, id: PathId) -> Status:
    """The copies that its encounters made are cleared away. Everyone else stays on stage."""
    gm = get_gm(request.auth, pk(id))
    encounters.finish_scene(gm, _scene_id(gm))
    return Status(204, None)


@router.post("/characters/{id}/acted", response=answers(200, SceneOut))
def set_acted(request: ApiRequest, id: PathId, body: ActedIn) -> SceneOut:
    member, character = get_own_character(request.auth, pk(id))
    scenes.set_acted(member, character, body.acted)
    return _scene(member)


@router.post("/rolls/{id}/apply", response=answers(200, CharacterOut))
def apply_harm(
    request: ApiRequest, id: PathId, body: ApplyIn, key: str = KEY_HEADER
) -> CharacterOut:
    member, roll = get_roll(request.auth, pk(id))
    if not body.amount:
        raise BadInput("amount: zero changes nothing.")
    harm.apply_harm(member, roll, body.amount, body.pool, key)
    return character_out(*get_character(request.auth, roll.at_id or 0), request)


def _scene_id(member: Membership) -> int:
    if member.campaign.scene_id is None:
        raise Http404
    return member.campaign.scene_id


def _scene(member: Membership) -> SceneOut:
    if not (scene := member.campaign.scene):
        raise Http404
    viewer = Viewer.of(member)
    cast, acted = list(viewer.in_play()), viewer.acted(scene)
    name = scene.name or viewer.name_of(scene)
    return SceneOut(
        name=name,
        name_is_secret=name != scene.name,
        round=scene.round,
        acted=[str(viewer.id_of(one)) for one in cast if one.pk in acted],
        on_stage=[str(viewer.id_of(one)) for one in cast if one.npc and one.on_stage],
    )
