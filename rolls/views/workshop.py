"""The workshop: change the rules, see the odds, and play them."""

from collections.abc import Mapping
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import replace_url

from characters.actions import editing, membership
from characters.errors import BadInput
from characters.forms.base import cleaned
from characters.forms.campaigns import CampaignForm
from characters.forms.encounters import seats_as_gm
from characters.models import Membership
from characters.sheets.ready import ready_sheets
from characters.sheets.systems import DEFAULT_SYSTEM, SYSTEMS
from characters.sheets.variants import Variant
from characters.views.signin import require_open_signup, user_or_new_guest
from characters.views.solo import empty_campaign
from characters.web import throttle
from characters.web.access import Request, get_gm, require_may_start
from rolls.forms.workshop import WorkshopForm, as_fields
from rolls.pages.workshop import DiceFigures, LadderFigures
from rolls.rules import rules_of
from rolls.rules.variant_words import changes_in_words, warnings

# Beside each author's own rules.
STARTING_POINTS = {
    "Moore in 2013": "system=five-by-five&doubles_earn=advancement&karma_buys=nothing"
    "&starting_karma=0",
    "Moore in June 2014": "system=five-by-five-ranked&karma_buys=reroll",
    "D20 + stat": "system=rollover&dice=1D20",
}
_MOST_CHARACTERS_SHOWN = 30


def _form(query: Mapping[str, Any], system: str = DEFAULT_SYSTEM) -> WorkshopForm:
    system = query.get("system") or system
    if system not in SYSTEMS:
        raise BadInput(f"The systems are {', '.join(SYSTEMS)}.")
    return WorkshopForm(system, query)


def _variant(query: Mapping[str, Any]) -> Variant:
    form = _form(query)
    cleaned(form)
    return form.variant


@login_not_required
@vary_on_headers("HX-Request")
def workshop(request: Request, system: str = DEFAULT_SYSTEM, **usual: int) -> HttpResponse:
    """The addresses under /odds/ each bring a system, and perhaps a difficulty."""
    query = usual | request.GET.dict()
    # /odds/compare/ gives each system's Defence under its name.
    compared = {"difficulty": query.get("dicex", ""), "foil": query.get("rollover", "")}
    return _page(request, _form(compared | query, system), reverse("workshop"))


@vary_on_headers("HX-Request")
def campaign_workshop(request: Request, campaign_id: int) -> HttpResponse:
    """The same for a GM, with the campaign's rules to start from and to compare with."""
    gm = get_gm(request.user, campaign_id)
    now = gm.campaign.variant
    query = request.GET.dict() if "system" in request.GET else as_fields(now)
    if query.setdefault("system", now.system) != now.system:
        raise BadInput(f"{gm.campaign} plays {now.game.name}, and keeps its system for good.")
    if request.method != "POST":
        return _page(request, _form(query), request.path, gm)
    membership.configure_campaign(gm, {"rule_changes": _variant(query).changes})
    messages.success(request, "Saved. Rolls already made keep the rules they were made with.")
    return redirect("campaign-rules", campaign_id)


def _page(
    request: Request, form: WorkshopForm, path: str, gm: Membership | None = None
) -> HttpResponse:
    context = {
        "form": form,
        "path": path,
        "member": gm,
        "systems": SYSTEMS.values(),
        "starting_points": STARTING_POINTS,
    }
    if form.is_valid():
        context |= _figures(request, form, gm)
    if not request.htmx:
        status = BadInput.status if form.errors else 200
        return render(request, "workshop/page.html", context, status=status)
    response = render(request, "workshop/page.html#update", context)
    return response if form.errors else replace_url(response, f"{path}?{context['query']}")


def _figures(request: Request, form: WorkshopForm, gm: Membership | None) -> dict[str, Any]:
    variant, other = form.variant, gm.campaign.variant if gm else form.standard
    figures: LadderFigures | DiceFigures
    if rules_of(variant).ladder:
        figures = LadderFigures(variant, other, **form.question)
    else:
        figures = DiceFigures(variant, other, form.foil, **form.question)
    query = form.query_for(form.cleaned_data)
    context: dict[str, Any] = {
        "figures": figures,
        "changes": changes_in_words(variant),
        "warnings": list(warnings(variant)),
        "query": query,
        "link": request.build_absolute_uri(f"{reverse('workshop')}?{query}"),
    }
    if gm:
        party = gm.campaign.characters.party().prefetch_related("rows", "pools")
        context["party"] = list(map(figures.of_character, party[:_MOST_CHARACTERS_SHOWN]))
    elif request.user.is_authenticated:
        context["seats"] = seats_as_gm(request.user).filter(campaign__system=variant.system)
    return context


@login_not_required
@require_POST
def play(request: Request) -> HttpResponse:
    """A solo game, which friends can join. Its builder opens on a ready character."""
    variant = _variant(request.GET)
    if not request.user.is_authenticated:
        require_open_signup()
    gm = empty_campaign(request, user_or_new_guest(request), variant)
    query = {"cast": editing.Cast.MINE, "ready": next(iter(ready_sheets(variant.game)), "")}
    return redirect(reverse("build", args=[gm.campaign_id], query=query))


def new_campaign(request: Request) -> HttpResponse:
    require_may_start(request.user)
    variant = _variant(request.GET)
    form = CampaignForm(request.POST or None)
    form.initial.update(system=variant.system, starting_karma=variant.starting_karma)
    form.fields["system"].disabled = True
    if form.is_valid():
        throttle.take_campaign(request, request.user)
        settings = form.settings()
        settings["rule_changes"] = variant.changes | settings["rule_changes"]
        return redirect(membership.create_campaign(request.user, **settings).campaign)
    context = {"form": form, "changes": changes_in_words(variant)}
    return render(request, "campaigns/new.html", context)
