"""Tags and notes, edited in a dialog over the sheet or the GM's screen."""

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from characters.actions import editing, tags
from characters.errors import Refused
from characters.forms.base import cleaned
from characters.forms.campaigns import TickedForm
from characters.forms.tags import GiveForm, NotesForm, TagForm
from characters.sheets.merging import fields_of
from characters.views.replies import changed
from characters.web.access import Request, get_gm, get_own_character
from characters.web.outbox import earlier_save


def edit_tag(request: Request, character_id: int) -> HttpResponse:
    """Add a tag or, with its id in the address, change or remove it."""
    member, character = get_own_character(request.user, character_id)
    wanted = request.GET.get("tag")
    tag = next((tag for tag in character.tags.all() if str(tag.pk) == wanted), None)
    if request.method != "POST":
        if wanted and not tag:
            raise Refused("That tag is no longer on the sheet.")
        initial = vars(tag) | {"opened": fields_of(tag.as_row())} if tag else None
        form = TagForm(member, character, initial=initial)
        context = {"member": member, "character": character, "form": form, "tag": tag}
        context["receivers"] = tags.receivers(member, character)
        return render(request, "characters/_tag_editor.html", context)
    if "remove" not in request.POST:
        form = TagForm(member, character, request.POST)
        data = cleaned(form)
        row = form.row(tag.pk if tag else None)
        opened = data["opened"]
        earlier = TagForm(member, character, earlier_save(request.POST))
        if tag and earlier.is_valid():
            opened = fields_of(earlier.row(tag.pk))
        tags.edit_tag(member, [character, *data["characters"]], row, opened, data["scene"])
    elif tag:
        tags.remove_tag(member, character, tag.name)
    return changed()


@require_POST
def give_tag(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    data = cleaned(GiveForm(request.POST))
    return changed(tags.give_tag(member, character, data["tag"], data["to"]))


def tag_several(request: Request, campaign_id: int) -> HttpResponse:
    """Add a tag to the rows that are ticked on the GM's screen, or remove it from them."""
    gm = get_gm(request.user, campaign_id)
    if request.method != "POST":
        selected = cleaned(TickedForm(gm, request.GET))["characters"]
        context = {"member": gm, "form": TagForm(gm, None), "selected": selected}
        return render(request, "characters/_tag_editor.html", context)
    form, ticked = TagForm(gm, None, request.POST), cleaned(TickedForm(gm, request.POST))
    name, characters = cleaned(form)["name"], ticked["characters"]
    if "remove" not in request.POST:
        tags.edit_tag(gm, characters, form.row(None), {}, form.cleaned_data["scene"])
        return changed(f"Added {name} to {', '.join(map(str, characters))}.")
    if bearers := tags.remove_tags(gm, characters, name):
        return changed(f"Removed {name} from {', '.join(map(str, bearers))}.")
    raise Refused(f"None of them has a tag called {name}.")


def edit_notes(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    if request.method == "POST":
        data = cleaned(NotesForm(request.POST))
        earlier = NotesForm(earlier_save(request.POST))
        opened = earlier.cleaned_data["notes"] if earlier.is_valid() else data["opened"]
        editing.edit_notes(member, character, data["notes"], opened)
        return changed()
    form = NotesForm(initial={"notes": character.notes, "opened": character.notes})
    return render(request, "characters/_notes_editor.html", {"character": character, "form": form})
