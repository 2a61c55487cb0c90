"""Writing entries, the moves on one, and the Journal."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from characters.actions.editing import StaleEdit
from characters.errors import Refused
from characters.forms.base import OnceForm, cleaned, ids_in
from characters.models import Membership
from characters.pictures import MOST_WITH_A_FORM, Picture, read_whole_picture
from characters.views.editing import is_to_save, saved
from characters.views.replies import changed
from characters.web import throttle
from characters.web.access import Request, get_gm, get_member
from characters.web.pacing import heavy
from characters.web.paging import PAGE_SIZE, page_of
from rolls.actions import entries, rolling
from rolls.forms.entries import EntryForm, EntryPageForm, RecipientForm
from rolls.pages.feed import Feed
from rolls.rules.typed import read_typed
from rolls.views.live import feed_for, rolled, update, wants_an_update
from rolls.visibility import Viewer, get_entry


@require_POST
def post(request: Request, campaign_id: int) -> HttpResponse:
    member, form = get_member(request.user, campaign_id), EntryForm(request.POST)
    cleaned(form)
    entries.write_entry(member, form.draft())
    return changed()


@require_POST
def roll_typed(request: Request, campaign_id: int) -> HttpResponse:
    """Dice that were typed in the field for entries."""
    member, form = get_member(request.user, campaign_id), EntryForm(request.POST)
    data = cleaned(form)
    dice, label = read_typed(data["text"])
    party = member.campaign.characters.party()
    character = get_object_or_404(party, pk=data["character"]) if data["character"] else None
    roll = rolling.roll_dice(member, character, dice, label, form.secrecy(member), data["key"])
    return rolled(member, roll)


def _picture(request: Request, form: EntryPageForm) -> Picture | None:
    if not (upload := form.cleaned_data["picture"]):
        return None
    throttle.take_portrait(request, request.user)
    return read_whole_picture(upload.read())


@heavy("POST", most_bytes=MOST_WITH_A_FORM)
def new(request: Request, campaign_id: int, is_handout: bool = False) -> HttpResponse:
    """A page, since the field by the log takes no picture."""
    member = (get_gm if is_handout else get_member)(request.user, campaign_id)
    form = EntryPageForm(request.POST or None, request.FILES or None)
    if is_to_save(request, form):
        try:
            draft, picture = form.draft(), _picture(request, form)
            if is_handout:
                entries.prepare_handout(member, draft.text, picture, pinned=draft.pinned)
            else:
                entries.write_entry(member, draft, picture=picture)
            return saved(request, redirect("prepare" if is_handout else "log", campaign_id))
        except Refused as refusal:
            form.add_error(None, str(refusal))
    context = {"member": member, "feed": Feed(member), "form": form, "is_handout": is_handout}
    return render(request, "story/edit.html", context | {"to": ids_in(request.POST, "to")})


@heavy("POST", most_bytes=MOST_WITH_A_FORM)
def edit(request: Request, entry_id: int) -> HttpResponse:
    member, entry = get_entry(request.user, entry_id)
    card, data = entries.require_editable(member, entry), request.POST.copy()
    initial = {"text": entry.text, "opened": entry.text}
    form = EntryPageForm(data or None, request.FILES or None, initial=initial)
    if is_to_save(request, form):
        try:
            picture = _picture(request, form)
            entries.edit_text(member, entry, form.cleaned_data["text"], form.cleaned_data["opened"])
            if picture or form.cleaned_data["remove_picture"]:
                entries.set_picture(member, entry, picture)
            return saved(request, redirect(entry))
        except StaleEdit as stale:
            data["opened"] = get_entry(request.user, entry_id)[1].text
            form.add_error(None, f"{stale} Save again to replace that with what is below.")
        except Refused as refusal:
            form.add_error(None, str(refusal))
    return render(request, "story/edit.html", {"member": member, "form": form, "card": card})


def entry(request: Request, entry_id: int) -> HttpResponse:
    """An entry with its tools, as a page or in a dialog."""
    member, found = get_entry(request.user, entry_id)
    context = {"card": Viewer.of(member).entry_card(found)}
    return _page_or_dialog(request, member, "story/entry.html", context)


def journal(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    viewer = Viewer.of(member)
    pinned = viewer.entries().filter(pinned=True).exclude(position=None)
    page = page_of(pinned, "position", request.GET.get("cursor"))
    removed = viewer.removed_entries().order_by("-removed_at")[:PAGE_SIZE]
    context = {
        "page": page,
        "cards": viewer.entry_cards(page.items),
        "removed": viewer.entry_cards(removed),
    }
    return _page_or_dialog(request, member, "story/journal.html", context)


def _page_or_dialog(
    request: Request, member: Membership, template: str, context: dict
) -> HttpResponse:
    if wants_an_update(request):
        feed = feed_for(request, member)
        return update(request, f"{template}#update", feed, feed.layout(), context)
    context |= {"member": member, "feed": Feed(member)}
    return render(request, f"{template}#dialog" if request.htmx else template, context)


@require_POST
def pin(request: Request, entry_id: int) -> HttpResponse:
    entries.pin_entry(*get_entry(request.user, entry_id), pinned=bool(request.POST.get("pinned")))
    return changed()


@require_POST
def show(request: Request, entry_id: int) -> HttpResponse:
    entries.show_entry(*get_entry(request.user, entry_id), _recipient(request))
    return changed()


@require_POST
def hand_out(request: Request, entry_id: int) -> HttpResponse:
    """The same from Prepare, which is no live page."""
    member, found = get_entry(request.user, entry_id)
    entries.show_entry(member, found, _recipient(request))
    messages.success(request, "Shown. It is in the log now.")
    return redirect("prepare", member.campaign_id)


def _recipient(request: Request) -> int | None:
    to: int | None = cleaned(RecipientForm(request.POST))["to"]
    return to


@require_POST
def hide(request: Request, entry_id: int) -> HttpResponse:
    entries.set_readers(*get_entry(request.user, entry_id), private=True, to=[])
    return changed()


@require_POST
def roll(request: Request, entry_id: int) -> HttpResponse:
    member, found = get_entry(request.user, entry_id)
    key = cleaned(OnceForm(request.POST))["key"]
    made = entries.roll_on_entry(member, found, is_shown="shown" in request.POST, key=key)
    viewer = Viewer.of(member)
    return changed(viewer.card(viewer.rolls().get(pk=made.pk)).label or "")


@require_POST
def remove(request: Request, entry_id: int) -> HttpResponse:
    entries.remove_entry(*get_entry(request.user, entry_id))
    return changed("Removed the entry.", reverse("restore-entry", args=[entry_id]))


@require_POST
def restore(request: Request, entry_id: int) -> HttpResponse:
    entries.restore_entry(*get_entry(request.user, entry_id, removed=True))
    return changed("The entry is back.")
