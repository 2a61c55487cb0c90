"""The moves of the scene's bar, and ticking who has acted."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from characters.actions import encounters, scenes
from characters.forms.base import cleaned, ids_in
from characters.forms.scenes import RoundForm, SceneForm, SceneNameForm, TickForm
from characters.models import SheetChange
from characters.views.encounters import listed
from characters.views.replies import changed
from characters.web.access import Request, get_gm, get_own_character


def start(request: Request, campaign_id: int) -> HttpResponse:
    """Begin a scene, with an encounter or none, or reinforce the one that is running."""
    gm = get_gm(request.user, campaign_id)
    if request.method != "POST":
        return render(request, "prepare/_start.html", {"member": gm, "encounters": listed(gm)})
    data = cleaned(SceneForm(request.POST))
    if data["encounter"]:
        encounter = get_object_or_404(gm.campaign.encounters.all(), pk=data["encounter"])
        encounters.start_encounter(gm, encounter, data["name"], data["scene"])
    else:
        scenes.start_scene(gm, data["name"])
    return changed()


def name(request: Request, campaign_id: int, scene_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    if request.method != "POST":
        scene = get_object_or_404(gm.campaign.scenes.all(), pk=scene_id)
        return render(request, "prepare/_name.html", {"scene": scene})
    scenes.name_scene(gm, cleaned(SceneNameForm(request.POST))["name"], scene_id)
    return changed()


@require_POST
def go_to_round(request: Request, campaign_id: int, scene_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    step = cleaned(RoundForm(request.POST))
    ended = scenes.go_to_round(gm, step["round"], scene_id, step["shown"] or step["round"] - 1)
    return changed(scenes.ended_in_words(ended))


def end(request: Request, campaign_id: int, scene_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    if request.method != "POST":
        scene = get_object_or_404(gm.campaign.scenes.all(), pk=scene_id)
        copies, others = encounters.leftovers(scene)
        edits = SheetChange.objects.filter(character__in=copies, kind=SheetChange.Kind.NOTES)
        noted = set(edits.values_list("character", flat=True))
        context = {"scene": scene, "copies": copies, "others": others, "noted": noted}
        return render(request, "prepare/_end.html", {"member": gm, **context})
    clear, offered = ids_in(request.POST, "clear"), ids_in(request.POST, "offered")
    leave_stage = "leave_stage" in request.POST
    ended = encounters.finish_scene(gm, scene_id, clear, offered, leave_stage=leave_stage)
    return changed(scenes.ended_in_words(ended))


@require_POST
def tick(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    shown = cleaned(TickForm(request.GET))
    acted = request.POST.get("acted") == "yes"
    scenes.set_acted(member, character, acted, shown["scene"], shown["round"])
    return changed()
