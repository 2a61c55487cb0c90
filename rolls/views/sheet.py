"""The play page, and the moves made from it."""

from dataclasses import replace

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from characters.forms.base import cleaned, first_error
from characters.models import Character, Membership
from characters.views.replies import changed
from characters.web.access import Request, get_character, get_own_character
from rolls.actions import karma, rolling
from rolls.actions.orders import Order, repeat_of, tags_of
from rolls.forms.play import ChoiceForm, FreeRollForm, RerollForm, RollForm
from rolls.models import FREE, Roll
from rolls.pages.feed import Feed
from rolls.pages.play import Play
from rolls.views.live import feed_for, regions, update
from rolls.visibility import Viewer, get_roll


def sheet(request: Request, character_id: int) -> HttpResponse:
    member, character = get_character(request.user, character_id)
    feed = Feed(member)
    # The page keeps its "Later" ticks in a cookie, so a reload does not arm those requests.
    put_off = frozenset(request.COOKIES.get("put_off", "").split("-")) - {request.GET.get("answer")}
    play = Play(feed, character, put_off=put_off)
    play.choice = Order(visibility=member.visibility)
    context = {
        "member": member,
        "character": character,
        "feed": feed,
        "play": play,
        "form": ChoiceForm(member),
        "free_form": FreeRollForm(auto_id="free-%s", initial={"visibility": member.visibility}),
    }
    return render(request, "sheet/page.html", context)


def sheet_feed(request: Request, character_id: int) -> HttpResponse:
    member, character = get_character(request.user, character_id)
    form = ChoiceForm(member, request.GET)
    feed, put_off = feed_for(request, member), frozenset(request.GET.getlist("put_off"))
    play = Play(feed, character, form.choice(), first_error(form), put_off)
    context = {"play": play, "character": character}
    return update(request, "sheet/page.html#update", feed, play.layout, context)


@require_POST
def roll(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    if "reroll" in request.POST:
        second = reroll(request, member, character)
        return _karma_moved(request, member, second) if request.htmx else redirect(character)
    form = RollForm(member, request.POST)
    cleaned(form)
    order = form.order()
    if again := form.cleaned_data["again"]:
        viewer = Viewer.of(member)
        tests = viewer.rolls().filter(viewer.knows("test"), character=character).exclude(test=FREE)
        order = repeat_of(
            viewer.card(get_object_or_404(tests, pk=again)), tags_of(character), order
        )
    made = rolling.roll_test(member, character, order, form.cleaned_data["key"], even_late=True)
    if not request.htmx:
        return redirect(character)
    play = _after_the_move(request, member, character, replace(form.choice(), against=None))
    if play.lesson:
        play.lesson.note_as_taught(member.user)
    if order.request or order.against or made.used_up:
        return _answer(request, play, "sheet/page.html#tray-and-choices")
    return _answer(request, play)


def reroll(request: Request, member: Membership, character: Character) -> Roll:
    """The second try that a roll form asks for."""
    data = cleaned(RerollForm(request.POST))
    first = get_object_or_404(Viewer.of(member).rolls(), character=character, pk=data["reroll"])
    return rolling.reroll(member, first, data["faces"], data["key"])


@require_POST
def roll_dice(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    rolling.roll_dice(member, character, **cleaned(FreeRollForm(request.POST)))
    return _answer(request, _after_the_move(request, member, character, Order()))


@require_POST
def spend(request: Request, roll_id: int) -> HttpResponse:
    member, roll = get_roll(request.user, roll_id)
    karma.spend_karma(member, roll)
    return _karma_moved(request, member, roll)


@require_POST
def undo(request: Request, roll_id: int) -> HttpResponse:
    member, roll = get_roll(request.user, roll_id)
    karma.undo_spend(member, roll)
    return _karma_moved(request, member, roll)


def _karma_moved(request: Request, member: Membership, roll: Roll) -> HttpResponse:
    # The GM's screen has no tray, and the outbox sends what has waited from any page.
    if request.htmx.target == "notice" or roll.character is None:
        return changed()
    roll.character.campaign = member.campaign
    play = _after_the_move(request, member, roll.character, Order())
    return _answer(request, play, "sheet/page.html#tray-and-balances")


def _after_the_move(
    request: Request, member: Membership, character: Character, choice: Order
) -> Play:
    """The sheet as this request's write has left it. That write is the campaign's latest."""
    feed = Feed(member, cursor=member.campaign.revision - 1)
    return Play(feed, character, choice, put_off=frozenset(request.POST.getlist("put_off")))


def _answer(request: Request, play: Play, template: str = "sheet/_tray.html") -> HttpResponse:
    """The tray, and what else the next tap depends on. The page fetches the rest afterwards."""
    return regions(request, template, play.feed, {"play": play, "character": play.character})
