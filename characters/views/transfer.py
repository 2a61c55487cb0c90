"""Characters in and out, as text and as files."""

from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render

from characters.actions import editing
from characters.errors import Refused
from characters.forms import corrections
from characters.forms.base import ids_in
from characters.forms.sheets import PasteForm, UploadForm
from characters.history import read_character_file, read_sheet
from characters.paste.markup import ROLES
from characters.paste.reader import MOST_CHARACTERS, read_paste
from characters.paste.spreadsheet import cast_csv
from characters.paste.writer import sheet_text
from characters.sheets.schema import decoded, read_file
from characters.sheets.sheet import CharacterFile
from characters.views.editing import (
    chosen_earlier,
    create,
    is_to_save,
    saved,
    show_created,
    with_harm_pools,
)
from characters.web import throttle
from characters.web.access import Request, get_gm, get_member, get_own_character
from characters.web.downloads import attachment
from characters.web.pacing import heavy


def paste(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    system, data = member.campaign.game, request.POST.copy()
    if "file" in request.FILES:
        # A file is only previewed.
        data["text"] = decoded(request.FILES["file"].read())  # type: ignore[union-attr]
    text = str(data.get("text", ""))
    pasted = read_paste(system, text) if text.strip() else None
    parts = list(corrections.parts_of(system, text, pasted)) if pasted else []
    key, _, role = str(data.get("part", "")).partition(" ")
    # A tap from before the last keystroke may name what is now another line.
    is_current = data.get("shown") == corrections.digest(text)
    chosen = next((one for one in parts if one.key == key and is_current), None)
    is_corrected = bool(chosen and not chosen.is_fixed and role in ROLES)
    if chosen and is_corrected:
        text = data["text"] = corrections.corrected(text, chosen, role)
        pasted = read_paste(system, text)
        parts = list(corrections.parts_of(system, text, pasted))
    form = PasteForm(member, data or None, initial=chosen_earlier(request))
    context = {"member": member, "form": form, "paste": pasted, "is_corrected": is_corrected}
    context |= {"parts": parts, "chosen": chosen, "shown": corrections.digest(text)}
    context["sheets"] = with_harm_pools(member.campaign, pasted.sheets) if pasted else []
    context["roles"] = corrections.role_names(system)
    if request.htmx and "draft" not in data:
        return render(request, "characters/paste.html#update", context)
    sheets = pasted.sheets if pasted and not (pasted.problems or request.FILES) else []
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
            if form.cleaned_data["file"].name.lower().endswith((".csv", ".tsv", ".txt")):
                decoded(form.cleaned_data["file"].read())
                return redirect("paste", campaign_id, preserve_request=True)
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


@heavy("GET")
def download_cast(request: Request, campaign_id: int) -> StreamingHttpResponse:
    """The whole cast or, from a place in it, as many as one paste takes."""
    campaign = get_gm(request.user, campaign_id).campaign
    cast = campaign.characters.prefetch_related("rows", "pools", "tags").cast(with_notes=True)
    for start in ids_in(request.GET, "from")[:1]:
        cast = cast[start : start + MOST_CHARACTERS]
    return StreamingHttpResponse(
        cast_csv(campaign.game, list(map(read_sheet, cast))),
        content_type="text/csv; charset=utf-8",
        headers=attachment(f"{campaign} cast", "csv"),
    )
