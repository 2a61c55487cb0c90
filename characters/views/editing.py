"""Building, editing and growing a character."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from characters.actions import advancement, editing, points
from characters.errors import Refused
from characters.forms.base import cleaned
from characters.forms.sheets import AdvanceForm, NewCharacterForm, SheetForms
from characters.history import read_sheet
from characters.models import Campaign, Character, Membership
from characters.sheets.merging import Merge
from characters.sheets.ready import ready_sheets
from characters.sheets.sheet import Sheet
from characters.sheets.systems import ADVANCEMENT
from characters.text import TRAIT_LENGTH
from characters.web.access import Request, get_member, get_own_character
from characters.web.paging import page_of


def show_created(member: Membership, characters: list[Character]) -> HttpResponse:
    if len(characters) == 1:
        return redirect(characters[0])
    is_cast = all(character.npc for character in characters)
    return redirect("prepare" if is_cast else "table", member.campaign_id)


def chosen_earlier(request: Request) -> dict[str, str]:
    """“Add an NPC” and “Make a character” hold for every way of adding one."""
    cast = request.GET.get("cast", "")
    return {"cast": cast} if cast in list(editing.Cast) else {}


def is_to_save(request: Request, form: BaseForm) -> bool:
    """drafts.js posts a draft only to have it filled in again."""
    return form.is_valid() and "draft" not in request.POST


def saved(request: Request, response: HttpResponse) -> HttpResponse:
    """Tell drafts.js that this form's draft can go."""
    response.set_cookie("fivefold_saved", request.path.replace("/", "."), samesite="Lax")
    return response


def with_harm_pools(campaign: Campaign, sheets: list[Sheet]) -> list[Sheet]:
    return [campaign.harm_pool.mark_or_add(campaign.game, sheet) for sheet in sheets]


def create(
    member: Membership, form: NewCharacterForm, sheets: list[Sheet], origin: str
) -> HttpResponse | None:
    """The way on, or nothing if the form now says what stood in the way."""
    key, namesakes = form.cleaned_data["key"], form.cleaned_data["namesakes"]
    sheets = with_harm_pools(member.campaign, sheets)
    try:
        created = editing.create_characters(
            member, sheets, form.chosen_cast(), origin=origin, key=key, namesakes=namesakes
        )
        return show_created(member, created)
    except editing.NameTaken as warning:
        form.ask_about_namesakes(str(warning))
    except (Refused, PermissionDenied) as refusal:
        form.add_error(None, str(refusal))
    return None


def build(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    ready = ready_sheets(member.campaign.game)
    start = ready.get(request.GET.get("ready", ""))
    forms = SheetForms(member.campaign, request.POST or None, start=start)
    form = NewCharacterForm(member, request.POST or None, initial=chosen_earlier(request))
    sheet = forms.sheet()
    if sheet and is_to_save(request, form) and (response := create(member, form, [sheet], "Built")):
        return saved(request, response)
    context = {"member": member, "forms": forms, "form": form, "ready": ready, "start": start}
    return render(request, "characters/build.html", context)


def edit(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    data = request.POST.copy()
    forms = SheetForms(member.campaign, data or None, read_sheet(character), character.revision)
    if (sheet := forms.sheet()) and is_to_save(request, forms.about):
        try:
            about = forms.about.cleaned_data
            editing.edit_character(
                member, character, sheet, about["opened"], about["revision"] or 0
            )
            return saved(request, redirect(character))
        except editing.StaleEdit as stale:
            # They have now been told, so saving again is their choice.
            data["revision"] = str(character.revision)
            forms.about.add_error(
                None, f"{stale} Save again to replace just that with what you typed."
            )
        except Refused as refusal:
            forms.about.add_error(None, str(refusal))
    elif "draft" in data:
        _show_what_changed(character, forms, sheet)
    context = {"member": member, "character": character, "forms": forms}
    return render(request, "characters/edit.html", context)


def _show_what_changed(character: Character, forms: SheetForms, typed: Sheet | None) -> None:
    """A draft that comes back is shown with what others have saved since it began."""
    about = forms.about.cleaned_data
    if (revision := about.get("revision") or 0) != character.revision:
        clashes = Merge(about["opened"], typed, read_sheet(character)).clashes if typed else []
        forms.about.add_error(
            None, " ".join([editing.stale_message(character, revision), *clashes])
        )


def advance(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    refusal = None
    if request.method == "POST":
        try:
            step = cleaned(AdvanceForm(request.POST))
            advancement.buy_advance(member, character, **step)
            messages.success(request, f"{step['name']} is now {step['value']}.")
            return redirect(character)
        except Refused as error:
            refusal = error
    context = {
        "member": member,
        "character": character,
        "advances": advancement.advances(member.campaign.game, read_sheet(character)),
        "pool": points.built_in(character, ADVANCEMENT),
        "name_length": TRAIT_LENGTH,
        "refusal": refusal,
    }
    status = refusal.status if refusal else None
    return render(request, "characters/advance.html", context, status=status)


def history(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    page = page_of(character.changes.all(), "pk", request.GET.get("cursor"))
    context = {"member": member, "character": character, "page": page}
    return render(request, "characters/history.html", context)


@require_POST
def unretire(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    editing.unretire(member, character)
    return redirect(character)
