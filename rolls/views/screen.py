"""The GM's screen, and the moves made from it."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from characters.errors import Refused
from characters.forms.base import OnceForm, cleaned, ids_in
from characters.forms.campaigns import AwardForm
from characters.models import LedgerEntry, Membership
from characters.views.replies import changed
from characters.web.access import Request, get_character, get_gm, require_gm
from characters.web.paging import read_cursor
from rolls.actions import gangs, requests, rolling, rulings
from rolls.forms.play import (
    ChoiceForm,
    FreeRollForm,
    GangForm,
    NoteForm,
    NpcAnswersForm,
    RequestForm,
    RollForm,
    TargetRollForm,
)
from rolls.pages.feed import Feed
from rolls.pages.ledger import ledger_lines, linked
from rolls.pages.screen import Screen
from rolls.views.live import feed_for, rolled, update
from rolls.views.sheet import reroll
from rolls.visibility import get_roll


def screen(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    feed = Feed(gm)
    context = {
        "member": gm,
        "feed": feed,
        "screen": Screen(feed, chosen_id=_chosen(request)),
        "form": ChoiceForm(gm),
        "request_form": RequestForm(gm, auto_id="ask-%s"),
        "award_form": AwardForm(gm, auto_id="award-%s"),
        "target_form": TargetRollForm(gm, auto_id="target-%s"),
        "free_form": FreeRollForm(auto_id="free-%s"),
    }
    return render(request, "screen/page.html", context)


def screen_feed(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    data = request.GET
    choice = ChoiceForm(gm, data).choice()
    ticked = frozenset(data.getlist("characters"))
    answering = frozenset(data.getlist("request"))
    feed = feed_for(request, gm)
    screen = Screen(feed, choice, data.get("search", ""), ticked, answering, _chosen(request))
    return update(request, "screen/page.html#update", feed, screen.layout, {"screen": screen})


def _chosen(request: Request) -> int | None:
    return next(iter(ids_in(request.GET, "chosen")), None)


def row_menu(request: Request, character_id: int) -> HttpResponse:
    gm, character = get_character(request.user, character_id)
    require_gm(gm)
    if character.retired:
        raise Refused(f"{character} is retired.")
    screen = Screen(Feed(gm, folded=frozenset({"off-stage"})), chosen_id=character.pk)
    latest = list(ledger_lines(character).filter(kind=LedgerEntry.Kind.ADJUSTED)[:1])
    context = {"member": gm, "character": character, "row": screen.chosen, "lines": linked(latest)}
    return render(request, "screen/_more.html", context)


@require_POST
def roll_row(request: Request, character_id: int) -> HttpResponse:
    """A roll from a row or the panel. With `gang`, those NPCs all make it."""
    gm, character = get_character(request.user, character_id)
    require_gm(gm)
    if "reroll" in request.POST:
        return rolled(gm, reroll(request, gm, character))
    form = RollForm(gm, request.POST)
    key = cleaned(form)["key"]
    if "gang" not in request.POST:
        return rolled(gm, rolling.roll_test(gm, character, form.order(), key, even_late=True))
    gang = GangForm(request.POST).ids()
    lacking = ", ".join(map(str, gangs.roll_together(gm, character, gang, form.order(), key)))
    return changed(lacking and f"These did not roll, since they have no such test: {lacking}.")


@require_POST
def spread_out(request: Request, campaign_id: int) -> HttpResponse:
    gangs.spread_out(get_gm(request.user, campaign_id), GangForm(request.POST).ids())
    return changed()


def see_changes(request: Request, campaign_id: int) -> HttpResponse:
    """The list of new sheets and changed values. It posts back how far it has shown them."""
    gm = get_gm(request.user, campaign_id)
    if request.method != "POST":
        screen = Screen(Feed(gm, folded=frozenset({"off-stage"})))
        return render(request, "screen/_changes.html", {"screen": screen})
    seen = min(read_cursor(request.POST.get("seen")) or 0, gm.campaign.revision)
    Membership.objects.filter(pk=gm.pk, changes_seen__lt=seen).update(changes_seen=seen)
    return changed()


@require_POST
def ask(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    form = RequestForm(gm, request.POST)
    requests.request_rolls(gm, cleaned(form)["characters"], form.terms())
    return changed()


@require_POST
def ask_again(request: Request, campaign_id: int, batch: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    requests.ask_again(gm, batch, cleaned(OnceForm(request.POST))["key"])
    return changed()


@require_POST
def answer_for_npcs(request: Request, campaign_id: int, batch: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    order = NpcAnswersForm(request.POST).order()
    lacking = ", ".join(map(str, requests.answer_for_npcs(gm, batch, order)))
    return changed(lacking and f"Still to roll, since they have no {order.trait}: {lacking}.")


@require_POST
def withdraw(request: Request, campaign_id: int, batch: int) -> HttpResponse:
    requests.withdraw_request(get_gm(request.user, campaign_id), batch)
    return changed()


@require_POST
def roll_target(request: Request, campaign_id: int) -> HttpResponse:
    gm = get_gm(request.user, campaign_id)
    data = cleaned(TargetRollForm(gm, request.POST))
    return rolled(gm, rolling.roll_target(gm, data.pop("value", 0), **data))


@require_POST
def reveal(request: Request, roll_id: int) -> HttpResponse:
    rulings.reveal_roll(*get_roll(request.user, roll_id))
    return changed()


@require_POST
def rule(request: Request, roll_id: int) -> HttpResponse:
    gm, roll = get_roll(request.user, roll_id)
    rulings.rule_fumble(gm, roll, **cleaned(NoteForm(request.POST)))
    return changed()


@require_POST
def void(request: Request, roll_id: int) -> HttpResponse:
    gm, roll = get_roll(request.user, roll_id)
    rulings.void_roll(gm, roll, cleaned(NoteForm(request.POST))["note"])
    return changed()
