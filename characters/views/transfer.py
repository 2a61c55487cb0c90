"""Characters going out, as text and as files."""

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from characters.forms.base import ids_in
from characters.history import read_character_file, read_sheet
from characters.paste.table import MOST_ROWS
from characters.paste.writer import sheet_text
from characters.spreadsheets.writing import cast_csv
from characters.web.access import Request, get_gm, get_own_character
from characters.web.downloads import attachment
from characters.web.pacing import heavy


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
    """The whole cast or, from a place in it, as many as one upload takes."""
    campaign = get_gm(request.user, campaign_id).campaign
    cast = campaign.characters.prefetch_related("rows", "pools", "tags").cast(with_notes=True)
    for start in ids_in(request.GET, "from")[:1]:
        cast = cast[start : start + MOST_ROWS]
    return StreamingHttpResponse(
        cast_csv(campaign.game, list(map(read_sheet, cast))),
        content_type="text/csv; charset=utf-8",
        headers=attachment(f"{campaign} cast", "csv"),
    )
