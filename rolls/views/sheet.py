"""The play page, and the moves made from it."""

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from characters.forms.base import cleaned, first_error
from characters.models import Character, Membership
from characters.views.replies import changed
from characters.web.access import Request, get_character, get_own_character
from rolls.actions import karma, rolling
from rolls.actions.orders import Order, repeat_of, tags_of
from rolls.forms.play import ChoiceForm, FreeRollForm, RollForm
from rolls.models import FREE
from rolls.pages.feed import Feed
from rolls.pages.play import Play
from rolls.views.live import feed_for, rolled, update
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
    return _update(request, member, character, request.GET, form.choice(), first_error(form))


def _update(
    request: Request,
    member: Membership,
    character: Character,
    data: QueryDict,
    choice: Order,
    problem: str = "",
) -> HttpResponse:
    feed = feed_for(request, member)
    play = Play(feed, character, choice, problem, frozenset(data.getlist("put_off")))
    if request.method == "POST" and play.lesson:
        play.lesson.note_as_taught(member.user)
    context = {"play": play, "character": character}
    return update(request, "sheet/update.html", feed, play.layout, context)


@require_POST
def roll(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    form = RollForm(member, request.POST)
    cleaned(form)
    order = form.order()
    if again := form.cleaned_data["again"]:
        viewer = Viewer.of(member)
        tests = viewer.rolls().filter(viewer.knows("test"), character=character).exclude(test=FREE)
        order = repeat_of(
            viewer.card(get_object_or_404(tests, pk=again)), tags_of(character), order
        )
    rolling.roll_test(member, character, order, form.roll_key())
    if not request.htmx:
        return redirect(character)
    return _update(request, member, character, request.POST, form.choice())


@require_POST
def roll_dice(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    return rolled(
        member, rolling.roll_dice(member, character, **cleaned(FreeRollForm(request.POST)))
    )


@require_POST
def spend(request: Request, roll_id: int) -> HttpResponse:
    karma.spend_karma(*get_roll(request.user, roll_id))
    return changed()


@require_POST
def undo(request: Request, roll_id: int) -> HttpResponse:
    karma.undo_spend(*get_roll(request.user, roll_id))
    return changed()
