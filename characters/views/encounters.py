"""The pages on which a GM prepares."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from characters import text
from characters.actions import encounters, reuse
from characters.actions.editing import StaleEdit
from characters.errors import Refused
from characters.forms.base import cleaned, ids_in
from characters.forms.encounters import EncounterForm, EncounterNameForm, StartFromForm, seats_as_gm
from characters.models import Encounter, Membership
from characters.paste.table import MOST_ROWS
from characters.views.editing import is_to_save, saved
from characters.views.replies import changed
from characters.web import throttle
from characters.web.access import Request, get_encounter, get_gm, get_member, require_may_start
from characters.web.pacing import heavy


def listed(gm: Membership) -> list[Encounter]:
    found = gm.campaign.encounters.defer("notes").prefetch_related("cast__character")
    return sorted(found, key=lambda encounter: text.in_order(encounter.name))


def _sources(gm: Membership) -> QuerySet[Membership]:
    return seats_as_gm(gm.user).filter(campaign__system=gm.campaign.system).exclude(pk=gm.pk)


def _search(request: Request) -> str:
    return request.GET.get("q", "")[: text.LABEL_LENGTH]


def prepare(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    cast = gm.campaign.characters.cast(_search(request))
    context = {"member": gm, "encounters": listed(gm), "cast": cast, "sources": _sources(gm)}
    context["party"] = gm.campaign.characters.party()
    context["parts"] = range(0, len(cast), MOST_ROWS)
    return render(request, "prepare/page.html", context)


def new(request: Request, campaign_id: int) -> HttpResponse:
    return _edit(request, get_gm(request.user, campaign_id), None)


def edit(request: Request, encounter_id: int) -> HttpResponse:
    return _edit(request, *get_encounter(request.user, encounter_id))


def _edit(request: Request, gm: Membership, encounter: Encounter | None) -> HttpResponse:
    data = request.POST.copy()
    form = EncounterForm(gm.campaign, encounter, _search(request), data or None)
    if is_to_save(request, form):
        name, notes, revision = map(form.cleaned_data.__getitem__, ("name", "notes", "revision"))
        scene_name = form.cleaned_data["scene_name"]
        try:
            encounters.save_encounter(
                gm,
                encounter,
                name,
                notes,
                form.cast(),
                revision,
                scene_name=scene_name,
                counter=form.counter(),
            )
            return saved(request, redirect("prepare", gm.campaign_id))
        except Refused as refusal:
            form.add_error(None, str(refusal))
            if encounter and isinstance(refusal, StaleEdit):
                data["revision"] = str(encounter.revision)
                form.add_error(None, "Save again to replace that with what is below.")
    context = {"member": gm, "encounter": encounter, "form": form}
    return render(request, "prepare/encounter.html", context)


@require_POST
def delete(request: Request, encounter_id: int) -> HttpResponse:
    gm, encounter = get_encounter(request.user, encounter_id)
    encounters.delete_encounter(gm, encounter)
    messages.success(request, f"{encounter} is deleted. Its NPCs stay.")
    return redirect("prepare", gm.campaign_id)


@require_POST
def save_stage(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    encounter = encounters.save_stage(gm, **cleaned(EncounterNameForm(request.POST)))
    return changed(f"Saved {encounter}: {', '.join(map(str, encounter.cast.all()))}.")


@heavy("POST")
def bring_over(request: Request, campaign_id: int, source_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    source = get_object_or_404(_sources(gm), pk=get_member(gm.user, source_id).pk)
    cast = [npc for npc in source.campaign.characters.active().cast() if not npc.is_copy]
    if request.method != "POST":
        context = {"member": gm, "source": source.campaign, "cast": cast}
        return render(request, "prepare/bring.html", context | {"encounters": listed(source)})
    ticked = set(ids_in(request.POST, "characters"))
    prepared = source.campaign.encounters.filter(pk__in=ids_in(request.POST, "encounters"))
    reuse.bring_over(gm, source, [npc for npc in cast if npc.pk in ticked], list(prepared))
    return redirect("prepare", campaign_id)


@heavy("POST")
def start_from(request: Request) -> HttpResponse:
    require_may_start(request.user)
    form = StartFromForm(request.user, request.POST or None)
    if form.is_valid():
        throttle.take_campaign(request, request.user)
        return redirect(reuse.start_from(**form.cleaned_data).campaign)
    return render(request, "campaigns/start_from.html", {"form": form})
