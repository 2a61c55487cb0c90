"""The log, a roll's own page, the recap, luck, and their exports."""

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from characters.forms.base import cleaned
from characters.models import Membership
from characters.text import searchable
from characters.web.access import Request, get_member
from characters.web.downloads import attachment
from characters.web.invites import SharedLink
from characters.web.pacing import heavy
from characters.web.paging import PAGE_SIZE, Page, page_of
from rolls.actions import sharing
from rolls.cards import Card
from rolls.cards.entry import EntryCard
from rolls.forms.review import ScopeForm
from rolls.models import Share
from rolls.pages.feed import Feed, newest_first
from rolls.review.filters import RollFilter
from rolls.review.luck import luck_of
from rolls.review.recap import Recap
from rolls.review.recap.markdown import recap_markdown
from rolls.review.shared import Shared
from rolls.review.spreadsheet import csv_response
from rolls.views.live import feed_for, update, wants_an_update
from rolls.visibility import Viewer, get_roll


def log(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    filters = RollFilter(member, request.GET)
    context = {
        "member": member,
        "feed": Feed(member),
        "form": filters.form,
        "menus": filters.menus,
        "trait_names": lambda: sorted({row.name for row in filters.finder.rows}, key=searchable),
        "narrowed": any(request.GET.get(name) for name in filters.filters if name != "q"),
    }
    if filters.is_valid():
        page = _page_of_the_log(filters, request.GET.get("cursor"))
        cards = page.items
        sessions = member.campaign.sessions.in_bulk({card.session_id for card in cards})
        shown = member.campaign.scenes.filter(pk__in={card.scene_id or 0 for card in cards})
        scenes = {scene.pk: filters.viewer.name_of(scene) or str(scene) for scene in shown}
        rows = [(sessions[card.session_id], card) for card in cards]
        context |= {"page": page, "rows": rows, "scenes": scenes}
    if wants_an_update(request):
        return _update(request, member, "review/log.html#update", context)
    return render(
        request, "review/log.html#results" if request.htmx else "review/log.html", context
    )


def _page_of_the_log(filters: RollFilter, cursor: str | None) -> Page[Card | EntryCard]:
    """A page of rolls and one of entries hold the next page of both."""
    rolls = page_of(filters.checked(), "position", cursor)
    entries = page_of(filters.entries(), "position", cursor)
    viewer = filters.viewer
    both = newest_first([*viewer.cards(rolls.items), *viewer.entry_cards(entries.items)])
    goes_on = rolls.next or entries.next or len(both) > PAGE_SIZE
    return Page(both[:PAGE_SIZE], str(both[PAGE_SIZE - 1].position) if goes_on else None)


def roll(request: Request, roll_id: int) -> HttpResponse:
    member, found = get_roll(request.user, roll_id)
    viewer = Viewer.of(member)
    context = {
        "member": member,
        "feed": Feed(member),
        "card": viewer.card(found),
        "session": found.session,
        "story": viewer.story(found),
        "link": SharedLink.to(request, found.get_absolute_url()),
    }
    if sharing.may_share(member, found):
        share = Share.objects.filter(roll=found).first()
        context["why_not"] = sharing.why_not_shared(member, found)
        context |= {"may_share": True, "shared": share and Shared.of(request, share)}
    if wants_an_update(request):
        return _update(request, member, "review/roll.html#update", context)
    return render(
        request, "review/roll.html#dialog" if request.htmx else "review/roll.html", context
    )


def _update(request: Request, member: Membership, template: str, context: dict) -> HttpResponse:
    feed = feed_for(request, member)
    return update(request, template, feed, feed.layout(), context)


def recap(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    form = ScopeForm(member.campaign, request.GET)
    viewer = _reader(request, member)
    # The Karma accounts are apart from what is read aloud, and need no switch.
    session, accounts_for = cleaned(form)["session"], _audience(request, member)
    found = Recap(member.campaign, viewer, session, accounts_for)
    if "statistics" in request.GET:
        return render(request, "review/recap.html#statistics", {"recap": found})
    context = {"member": member, "feed": Feed(member), "form": form, "recap": found}
    return render(request, "review/recap.html", context | {"secrets": bool(viewer.user_id)})


def _reader(request: Request, member: Membership) -> Viewer:
    """A recap is for the whole table, until its secrets are switched on."""
    return _audience(request, member) if "secrets" in request.GET else Viewer(member.campaign_id)


def luck(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    form = ScopeForm(member.campaign, request.GET)
    found = luck_of(member.campaign, Viewer.of(member), cleaned(form)["session"])
    return render(
        request,
        "review/luck.html",
        {"member": member, "feed": Feed(member), "form": form, "luck": found},
    )


@heavy("GET")
def export_log(request: Request, campaign_id: int) -> StreamingHttpResponse:
    member = get_member(request.user, campaign_id)
    viewer = _audience(request, member)
    return csv_response(member.campaign, viewer, RollFilter(member, request.GET, viewer).checked())


def export_recap(request: Request, campaign_id: int) -> HttpResponse:
    member = get_member(request.user, campaign_id)
    campaign, viewer = member.campaign, _reader(request, member)
    session = cleaned(ScopeForm(campaign, request.GET))["session"]
    kind = "recap GM only" if viewer.is_gm else "recap"
    return HttpResponse(
        recap_markdown(Recap(campaign, viewer, session)),
        content_type="text/markdown; charset=utf-8",
        headers=attachment(f"{campaign} {session or ''} {kind}", "md"),
    )


def _audience(request: Request, member: Membership) -> Viewer:
    return Viewer(member.campaign_id) if "player_safe" in request.GET else Viewer.of(member)
