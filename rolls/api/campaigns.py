"""Calls about the caller, campaigns and characters."""

from django.conf import settings
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.urls import reverse
from ninja import Router, Status

from characters import pictures
from characters.actions import cast, deleting, editing, looks, membership, points, stage, tags
from characters.errors import BadInput, Gone, Refused
from characters.history import read_character_file
from characters.models import Character, Membership
from characters.models.campaigns import MOST_CHARACTERS
from characters.paste.reader import read_paste
from characters.paste.table import Table
from characters.sheets.sheet import CharacterFile, TagRow
from characters.sheets.variants import HOUSE_RULES
from characters.spreadsheets import files
from characters.web import throttle
from characters.web.access import (
    get_character,
    get_gm,
    get_gm_even_if_deleted,
    get_member,
    get_own_character,
    require_gm,
)
from characters.web.invites import find_invite
from characters.web.pacing import heavy
from rolls.api.schemas import (
    KEY_HEADER,
    TAKES_A_PICTURE,
    ApiRequest,
    CampaignChanges,
    CampaignOut,
    CharacterOut,
    Me,
    NewCampaign,
    PasteIn,
    PastePreview,
    PathId,
    PoolChange,
    StageIn,
    answers,
    pk,
)
from rolls.archive import export, restore
from rolls.archive.format import CampaignFile, as_columns
from rolls.archive.reading import read_campaign

router = Router(tags=["Campaigns and characters"])


@router.get("/me", response=answers(200, Me))
def me(request: ApiRequest) -> Me:
    return Me(id=str(request.auth.pk), username=request.auth.username, name=str(request.auth))


@router.get("/campaigns", response=answers(200, list[CampaignOut]))
def list_campaigns(request: ApiRequest, deleted: bool = False) -> list[CampaignOut]:
    """With `deleted`, the deleted ones that the caller can bring back."""
    seats = request.auth.memberships.select_related("campaign")
    return list(map(CampaignOut.of, seats.restorable() if deleted else seats.undeleted()))


@router.post("/campaigns", response=answers(201, CampaignOut))
def create_campaign(request: ApiRequest, body: NewCampaign) -> Status:
    throttle.take_campaign(request, request.auth)
    gm = membership.create_campaign(request.auth, **as_columns(body.model_dump()))
    return Status(201, CampaignOut.of(gm))


# Described by hand, since Ninja would read the whole file into records at once.
_FILE = {"application/json": {"schema": {"$ref": "#/components/schemas/CampaignFile"}}}
_TAKES_A_FILE = {"requestBody": {"required": True, "content": _FILE}}
_BYTES = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_TAKES_A_TABLE = {"requestBody": {"required": True, "content": _BYTES}}


@router.post(
    "/campaigns/import",
    response=answers(201, CampaignOut),
    openapi_extra=_TAKES_A_FILE,
)
@heavy("POST", most_bytes=settings.CAMPAIGN_UPLOAD_BYTES)
def import_campaign(request: ApiRequest) -> Status:
    throttle.take_import(request, request.auth, len(request.body))
    file = read_campaign(request.body, MOST_CHARACTERS)
    return Status(201, CampaignOut.of(restore.import_campaign(request.auth, file)))


@router.patch("/campaigns/{id}", response=answers(200, CampaignOut))
def change_campaign(request: ApiRequest, id: PathId, body: CampaignChanges) -> CampaignOut:
    gm = get_gm(request.auth, pk(id))
    changes = body.model_dump(exclude_unset=True)
    kept = HOUSE_RULES if "rules" in changes else HOUSE_RULES + gm.campaign.game.variant_keys
    membership.configure_campaign(gm, as_columns(changes), rules_kept=kept)
    return CampaignOut.of(get_member(request.auth, gm.campaign_id))


@router.delete("/campaigns/{id}", response=answers(204, None))
def delete_campaign(request: ApiRequest, id: PathId) -> Status:
    """It is kept for 30 days, in which any of its GMs can restore it."""
    deleting.delete_campaign(get_gm(request.auth, pk(id)))
    return Status(204, None)


@router.post("/campaigns/{id}/restore", response=answers(200, CampaignOut))
def restore_campaign(request: ApiRequest, id: PathId) -> CampaignOut:
    gm = get_gm_even_if_deleted(request.auth, pk(id))
    deleting.restore_campaign(gm)
    return CampaignOut.of(gm)


@router.get("/campaigns/{id}/export", response=answers(200, CampaignFile))
@heavy("GET")
def export_campaign(
    request: ApiRequest, id: PathId, version: int | None = None
) -> StreamingHttpResponse:
    """The file is in the newest version. Asking for any other `version` is refused."""
    return export.export_response(get_member(request.auth, pk(id)), version)


@router.post("/invites/{code}/accept", response=answers(200, CampaignOut))
def accept_invite(request: ApiRequest, code: str) -> CampaignOut:
    try:
        campaign = find_invite(request, code)
    except Gone as error:
        raise Http404 from error
    return CampaignOut.of(membership.join_campaign(request.auth, campaign))


@router.get("/campaigns/{id}/characters", response=answers(200, list[CharacterOut]))
def list_characters(request: ApiRequest, id: PathId) -> list[CharacterOut]:
    member = get_member(request.auth, pk(id))
    characters = member.campaign.characters.prefetch_related("rows", "pools", "tags")
    visible = characters if member.is_gm else characters.filter(npc=False)
    return [character_out(member, character, request) for character in visible]


@router.post("/campaigns/{id}/characters", response=answers(201, CharacterOut))
@heavy("POST")
def create_character(request: ApiRequest, id: PathId, file: CharacterFile) -> Status:
    member = get_member(request.auth, pk(id))
    if file.portrait:
        throttle.take_portrait(request, request.auth)
    [character] = editing.import_character(member, file)
    return Status(201, character_out(member, character, request))


@router.post("/campaigns/{id}/characters/paste", response=answers(201, list[CharacterOut]))
def paste_characters(request: ApiRequest, id: PathId, body: PasteIn) -> Status:
    member = get_member(request.auth, pk(id))
    sheets = read_paste(member.campaign.game, body.text).checked_sheets()
    created = editing.create_characters(member, sheets, origin="Pasted")
    return Status(201, [character_out(member, character, request) for character in created])


@router.post(
    "/campaigns/{id}/cast", response=answers(201, list[CharacterOut]), openapi_extra=_TAKES_A_TABLE
)
@heavy("POST", most_bytes=files.MOST_BYTES)
def upload_cast(request: ApiRequest, id: PathId, update: bool = False) -> Status:
    """A spreadsheet's rows, as NPCs. Without `update`, a name that the cast has is a 409."""
    gm = get_gm(request.auth, pk(id))
    table = Table.of(gm.campaign.game, files.read_records(request.body))
    plans = cast.plan(gm.campaign, table, among_the_cast=True)
    sheets = cast.checked_sheets(table, plans)
    if (taken := [plan.npc.name for plan in plans if plan.npc]) and not update:
        raise Refused(f"The cast has {', '.join(taken[:10])} already. Add ?update=true to update.")
    stored = cast.store(gm, table, plans, sheets)
    return Status(201, [character_out(gm, npc, request) for npc in stored])


@router.post("/campaigns/{id}/characters/paste/preview", response=answers(200, PastePreview))
def preview_paste(request: ApiRequest, id: PathId, body: PasteIn) -> PastePreview:
    paste = read_paste(get_member(request.auth, pk(id)).campaign.game, body.text)
    return PastePreview(sheets=paste.sheets, warnings=paste.warnings, problems=paste.problems)


@router.get("/characters/{id}", response=answers(200, CharacterOut))
def read_character(request: ApiRequest, id: PathId) -> CharacterOut:
    return character_out(*get_character(request.auth, pk(id)), request)


@router.post("/characters/{id}/stage", response=answers(200, CharacterOut))
def stage_npc(request: ApiRequest, id: PathId, body: StageIn) -> CharacterOut:
    gm, character = get_character(request.auth, pk(id))
    require_gm(gm)
    if not character.npc:
        raise Refused("Only an NPC goes on and off the stage.")
    stage.set_on_stage(gm, character, body.on_stage)
    return character_out(gm, character, request).model_copy(update=dict(body))


@router.post("/characters/{id}/pools", response=answers(200, CharacterOut))
def change_pool(
    request: ApiRequest, id: PathId, body: PoolChange, key: str = KEY_HEADER
) -> CharacterOut:
    member, character = get_own_character(request.auth, pk(id))
    if not (pool := points.find_pool(character, body.name)):
        raise BadInput(f"name: this sheet has no pool called {body.name}.")
    if not body.change:
        raise BadInput("change: zero changes nothing.")
    reason = body.reason or ""
    points.adjust_pool(member, pool, body.change, key, reason=reason, clamp=body.clamp)
    return character_out(member, character, request)


@router.post("/characters/{id}/tags", response=answers(201, CharacterOut) | {200: CharacterOut})
def set_tag(request: ApiRequest, id: PathId, tag: TagRow) -> Status:
    """Adds the tag, or replaces the one of that name. A timed tag never replaces a lasting one."""
    member, character = get_own_character(request.auth, pk(id))
    added = tags.set_tag(member, [character], tag.model_copy(update={"pk": None}))
    return Status(201 if added else 200, character_out(member, character, request))


@router.delete("/characters/{id}/tags/{path:name}", response=answers(200, CharacterOut))
def remove_tag(request: ApiRequest, id: PathId, name: str) -> CharacterOut:
    member, character = get_own_character(request.auth, pk(id))
    if not tags.remove_tag(member, character, name):
        raise Http404
    return character_out(member, character, request)


@router.put(
    "/characters/{id}/portrait",
    response=answers(200, CharacterOut),
    openapi_extra=TAKES_A_PICTURE,
)
@heavy("PUT", most_bytes=pictures.MOST_BYTES)
def set_portrait(request: ApiRequest, id: PathId) -> CharacterOut:
    """The middle square of the picture is kept."""
    member, character = get_own_character(request.auth, pk(id))
    throttle.take_portrait(request, request.auth)
    looks.set_portrait(member, character, pictures.read_picture(request.body))
    return character_out(member, character, request)


@router.delete("/characters/{id}/portrait", response=answers(200, CharacterOut))
def remove_portrait(request: ApiRequest, id: PathId) -> CharacterOut:
    member, character = get_own_character(request.auth, pk(id))
    looks.set_portrait(member, character, None)
    return character_out(member, character, request)


def character_out(member: Membership, character: Character, request: HttpRequest) -> CharacterOut:
    hidden = {} if member.controls(character) else {"notes": None, "pools": None}
    file = dict(read_character_file(character, with_portrait=False))
    file["tags"] = [tag.as_row() for tag in character.tags.all()]
    if character.portrait_id:
        path = reverse("portrait", args=[character.portrait_id, "large"])
        file["portrait_url"] = request.build_absolute_uri(path)
    added = {"id": character.pk, "on_stage": (character.npc and character.on_stage) or None}
    return CharacterOut.model_validate(file | hidden | added)
