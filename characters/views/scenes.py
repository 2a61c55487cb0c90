"""The moves of the scene's bar, and ticking who has acted."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from characters.access import Request, get_gm, get_own_character
from characters.actions import scenes
from characters.forms.base import cleaned
from characters.forms.scenes import RoundForm, SceneForm, TickForm
from characters.views.replies import changed


@require_POST
def start(request: Request, campaign_id: int) -> HttpResponse:
    scenes.start_scene(get_gm(request.user, campaign_id), **cleaned(SceneForm(request.POST)))
    return changed()


@require_POST
def go_to_round(request: Request, campaign_id: int, scene_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    ended = scenes.go_to_round(gm, cleaned(RoundForm(request.POST))["round"], scene_id)
    return changed(scenes.ended_in_words(ended))


@require_POST
def end(request: Request, campaign_id: int, scene_id: int) -> HttpResponse:
    ended = scenes.end_scene(get_gm(request.user, campaign_id), scene_id)
    return changed(scenes.ended_in_words(ended))


@require_POST
def tick(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    shown = cleaned(TickForm(request.GET))
    acted = request.POST.get("acted") == "yes"
    scenes.set_acted(member, character, acted, shown["scene"], shown["round"])
    return changed()
