"""Copying NPCs, and moving them on and off the stage."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from characters.actions import editing
from characters.actions import stage as staging
from characters.forms.base import cleaned
from characters.forms.campaigns import CopiesForm, StageForm
from characters.views.replies import changed
from characters.web.access import Request, get_character, get_gm


@require_POST
def duplicate(request: Request, character_id: int) -> HttpResponse:
    gm, npc = get_character(request.user, character_id)
    data = cleaned(CopiesForm(request.POST))
    copies = editing.copy_npc(gm, npc, data["copies"] or 1, on_stage=data["on_stage"])
    return changed(f"Added {', '.join(map(str, copies))}.")


@require_POST
def stage(request: Request, character_id: int) -> HttpResponse:
    gm, npc = get_character(request.user, character_id)
    staging.set_on_stage(gm, npc, request.POST.get("on_stage") == "yes")
    return changed()


@require_POST
def stage_several(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    data = cleaned(StageForm(gm, request.POST))
    npcs = data["characters"]
    if data["move"] == "away":
        # A tick may have been left behind in the closed fold of those off stage.
        npcs = [npc for npc in npcs if npc.on_stage] or npcs
        staging.clear_away(gm, npcs)
        return changed(f"Retired {', '.join(map(str, npcs))}. The Table page can bring them back.")
    staging.stage_npcs(gm, npcs, on_stage=data["move"] == "on")
    return changed()


@require_POST
def make_npc(request: Request, character_id: int) -> HttpResponse:
    gm, character = get_character(request.user, character_id)
    staging.make_npc(gm, character)
    return changed(f"{character} is now an NPC, off stage.")
