"""The paste: a text, the list of its characters if it has several, and the builder for each.

The page carries the text, and which of its characters have been saved, from step to step.
"""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from characters.actions.editing import Cast
from characters.forms.base import ids_in
from characters.forms.pasting import PastedSheetForms, PasteForm
from characters.forms.sheets import NewCharacterForm
from characters.models import Membership
from characters.paste.draft import Draft
from characters.paste.reader import by_line, read_paste
from characters.views.editing import chosen_earlier, create, is_to_save, saved, with_harm_pools
from characters.web.access import Request, get_member


def paste(request: Request, campaign_id: int) -> HttpResponse:
    member, data = get_member(request.user, campaign_id), request.POST
    form = PasteForm(member, data or None, initial=chosen_earlier(request))
    is_typing = "back" in data or ("draft" in data and "opened_one" not in data)
    if is_typing or not data.get("text", "").strip():
        return text_page(request, member, form)
    pasted = read_paste(member.campaign.game, data["text"])
    if pasted.refusal:
        form.add_error("text", pasted.refusal)
        return text_page(request, member, form)
    done = ids_in(data, "done")
    waiting = {place: draft for place, draft in enumerate(pasted.drafts) if place not in done}
    named = ids_in(data, "open") or ids_in(data, "opened_one")
    if not named and len(pasted.drafts) == 1:
        named = [0]
    context = {"member": member, "form": form, "done": done, "count": len(pasted.drafts)}
    if named and named[0] in waiting and "list" not in data:
        return _builder(request, context, waiting, named[0])
    sheets = [draft.sheet for draft in waiting.values() if draft.sheet and not draft.problems]
    is_ready = "save" in data and sheets and len(sheets) == len(waiting) and form.is_valid()
    if is_ready and (response := create(member, form, sheets, "Pasted")):
        return saved(request, response)
    return _list(request, context, waiting)


def text_page(request: Request, member: Membership, form: PasteForm) -> HttpResponse:
    return render(request, "characters/paste.html", {"member": member, "form": form})


def _list(request: Request, context: dict[str, Any], waiting: dict[int, Draft]) -> HttpResponse:
    campaign = context["member"].campaign
    context["listed"] = [
        {
            "place": place,
            "name": draft.fields.get("name", ""),
            "sheet": draft.sheet and with_harm_pools(campaign, [draft.sheet])[0],
            "problems": by_line(draft.problems),
            "warnings": by_line(draft.warnings),
        }
        for place, draft in waiting.items()
    ]
    context["can_save"] = not any(draft.problems for draft in waiting.values())
    return render(request, "characters/paste.html", context)


def _builder(
    request: Request, context: dict[str, Any], waiting: dict[int, Draft], place: int
) -> HttpResponse:
    member, draft = context["member"], waiting.pop(place)
    is_npc = bool(draft.fields.get("npc"))
    if "opened_one" in request.POST:
        forms = PastedSheetForms(member.campaign, request.POST)
        one = NewCharacterForm(member, request.POST, prefix="one")
    else:
        forms = PastedSheetForms.filled_in(member.campaign, draft)
        cast = Cast.NPC if is_npc else request.POST.get("cast", Cast.CLAIMABLE)
        one = NewCharacterForm(member, initial={"cast": cast}, prefix="one")
    sheet = forms.sheet()
    if sheet and is_to_save(request, one) and (response := create(member, one, [sheet], "Pasted")):
        context["done"].append(place)
        return saved(request, _list(request, context, waiting) if waiting else response)
    context |= {"forms": forms, "one": one, "place": place, "is_npc": is_npc}
    context["remarks"] = by_line(draft.warnings + draft.problems)
    return render(request, "characters/paste.html", context)
