"""Characters in and out, as text and as files."""

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import render

from characters import throttle
from characters.access import Request, get_member, get_own_character
from characters.actions import editing
from characters.errors import Refused
from characters.forms.sheets import PasteForm, UploadForm
from characters.history import read_character_file, read_sheet
from characters.paste.reader import read_paste
from characters.paste.writer import sheet_text
from characters.responses.downloads import attachment
from characters.responses.pacing import heavy
from characters.schema import read_file
from characters.sheet import CharacterFile
from characters.views.editing import chosen_earlier, create, is_to_save, saved, show_created


def paste(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    form = PasteForm(member, request.POST or None, initial=chosen_earlier(request))
    text = request.POST.get("text", "")
    pasted = read_paste(member.campaign.game, text) if text.strip() else None
    context = {"member": member, "form": form, "paste": pasted}
    if request.htmx:
        return render(request, "characters/_paste_preview.html", context)
    sheets = pasted.sheets if pasted and not pasted.problems else []
    if (
        sheets
        and is_to_save(request, form)
        and (response := create(member, form, sheets, "Pasted"))
    ):
        return saved(request, response)
    return render(request, "characters/paste.html", context)


@heavy("POST")
def upload(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    initial = chosen_earlier(request)
    form = UploadForm(member, request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        try:
            file = read_file(form.cleaned_data["file"].read(), CharacterFile)
            if file.portrait:
                throttle.take_portrait(request, request.user)
            key, namesakes = form.cleaned_data["key"], form.cleaned_data["namesakes"]
            cast = form.chosen_cast()
            created = editing.import_character(member, file, cast, key, namesakes=namesakes)
            return show_created(member, created)
        except editing.NameTaken as warning:
            form.ask_about_namesakes(f"{warning} To add it, tick this and choose the file again.")
        except (Refused, PermissionDenied) as refusal:
            form.add_error("file", str(refusal))
    return render(request, "characters/upload.html", {"member": member, "form": form})


def as_text(request: Request, character_id: int) -> HttpResponse:
    member, character = get_own_character(request.user, character_id)
    text = sheet_text(member.campaign.game, read_sheet(character))
    context = {"member": member, "character": character, "text": text}
    return render(request, "characters/text.html", context)


def download(request: Request, character_id: int) -> HttpResponse:
    _, character = get_own_character(request.user, character_id)
    return HttpResponse(
        read_character_file(character).model_dump_json(indent=2),
        content_type="application/json",
        headers=attachment(character.name, "json"),
    )
