"""Uploading a character file or a spreadsheet, and the preview of a table."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render

from characters.actions import cast, editing
from characters.errors import BadInput, Refused
from characters.forms.base import cleaned
from characters.forms.pasting import PasteForm
from characters.forms.uploads import TableForm, UploadForm, packed, unpacked
from characters.models import Membership
from characters.paste.reader import MOST_CHARACTERS
from characters.paste.table import Table, is_a_table
from characters.sheets.schema import read_file
from characters.sheets.sheet import CharacterFile
from characters.spreadsheets import files
from characters.views.editing import chosen_earlier, create, show_created, with_harm_pools
from characters.views.pasting import text_page
from characters.web import throttle
from characters.web.access import Request, get_member
from characters.web.pacing import heavy


@heavy("POST", most_bytes=4 * files.MOST_BYTES)
def upload(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    if "rows" in request.POST:
        table = Table.of(member.campaign.game, unpacked(request.POST["rows"]))
        return _preview(request, member, TableForm(member, table, request.POST.dict()))
    initial = chosen_earlier(request)
    form = UploadForm(member, request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        try:
            return _take_file(request, member, form)
        except editing.NameTaken as warning:
            form.ask_about_namesakes(f"{warning} To add it, tick this and choose the file again.")
        except (Refused, PermissionDenied) as refusal:
            form.add_error("file", str(refusal))
    return render(request, "characters/upload.html", {"member": member, "form": form})


def _take_file(request: Request, member: Membership, form: UploadForm) -> HttpResponse:
    file, chosen = form.cleaned_data["file"], {"cast": form.cleaned_data.get("cast")}
    files.check_size(file.size)
    raw, kind = file.read(), file.name.lower().rpartition(".")[2]
    if kind == "json" or raw.lstrip().startswith(b"{"):
        return _take_character(request, member, form, files.as_text(raw))
    records = files.read_records(raw)
    if kind == "txt" and not is_a_table(records):
        typed = PasteForm(member, initial=chosen | {"text": files.as_text(raw)})
        return text_page(request, member, typed)
    if files.has_several_sheets(raw):
        messages.info(
            request, "Of this workbook's sheets, only the first that holds a table is read."
        )
    data = chosen | {"rows": packed(records), "key": form.cleaned_data["key"], "update": True}
    return _preview(
        request, member, TableForm(member, Table.of(member.campaign.game, records), data)
    )


def _take_character(
    request: Request, member: Membership, form: UploadForm, text: str
) -> HttpResponse:
    file = read_file(text.encode(), CharacterFile)
    if file.portrait:
        throttle.take_portrait(request, request.user)
    key, namesakes = form.cleaned_data["key"], form.cleaned_data["namesakes"]
    created = editing.import_character(member, file, form.chosen_cast(), key, namesakes=namesakes)
    return show_created(member, created)


def _preview(request: Request, member: Membership, form: TableForm) -> HttpResponse:
    update = cleaned(form)["update"]
    table, is_cast = form.table(), form.chosen_cast() == editing.Cast.NPC
    plans = cast.plan(member.campaign, table, among_the_cast=is_cast and update)
    if "save" in request.POST:
        try:
            if response := _save(request, member, form, table, plans):
                return response
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context: dict[str, Any] = {"member": member, "form": form, "table": table, "plans": plans}
    context |= {"is_cast": is_cast, "counts": Counter(plan.status for plan in plans)}
    return render(request, "characters/table.html", context)


def _save(
    request: Request, member: Membership, form: TableForm, table: Table, plans: list[cast.Plan]
) -> HttpResponse | None:
    sheets = cast.checked_sheets(table, plans)
    if form.chosen_cast() != editing.Cast.NPC:
        if len(sheets) > MOST_CHARACTERS:
            raise BadInput(f"Only NPCs can be added more than {MOST_CHARACTERS} at a time.")
        return create(member, form, sheets, cast.ORIGIN)
    cast.store(
        member, table, plans, with_harm_pools(member.campaign, sheets), form.cleaned_data["key"]
    )
    counts = Counter(plan.status for plan in plans)
    told = f"NPCs added: {counts['new']}. Updated: {counts['changed']}. The same: {counts['same']}."
    messages.success(request, told)
    return redirect("prepare", member.campaign_id)
