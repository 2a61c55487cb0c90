"""Calls about entries and counters."""

from datetime import datetime
from typing import Annotated

from django.urls import reverse
from ninja import Query, Router, Status
from pydantic import BaseModel, Field, StrictBool, StrictInt

from characters import pictures
from characters.actions import counters, points
from characters.errors import BadInput
from characters.models import Pool
from characters.sheets import schema
from characters.sheets.counters import Audience, CounterRow
from characters.sheets.sheet import MOST_POINTS
from characters.text import LABEL_LENGTH
from characters.web import throttle
from characters.web.access import get_counter, get_gm, get_member
from characters.web.pacing import heavy
from characters.web.paging import page_of
from characters.writes import writing
from rolls.actions import entries
from rolls.api.schemas import KEY_HEADER, TAKES_A_PICTURE, ApiRequest, Id, PathId, answers, pk
from rolls.cards.entry import EntryCard
from rolls.models.entries import MOST_RECIPIENTS
from rolls.review.filters import RollFilter
from rolls.visibility import Viewer, get_entry

router = Router(tags=["Entries and counters"])

_Recipients = Annotated[list[str], Field(max_length=MOST_RECIPIENTS)]


class EntryIn(schema.Record):
    text: schema.EntryText = Field(description="Markdown.")
    visibility: Audience
    to: _Recipients = Field([], description="The characters whose players read a private one.")
    character: str | None = Field(None, description="Whom it is written as.")
    pinned: StrictBool = False


class EntryChanges(schema.Record):
    """Only what is given changes."""

    text: schema.EntryText | None = None
    visibility: Audience | None = None
    to: _Recipients | None = None
    pinned: StrictBool | None = None


class EntryOut(BaseModel):
    id: Id
    time: datetime
    text: str
    visibility: Audience
    to: list[Id]
    character: Id | None
    character_name: str | None
    written_by: str
    pinned: bool
    edited: bool
    picture_url: str | None = Field(description="It takes the same token.")


class EntryPage(BaseModel):
    items: list[EntryOut]
    next: str | None


class CounterChange(schema.Record):
    change: StrictInt = Field(ge=-MOST_POINTS, le=MOST_POINTS)
    reason: schema.Reason | None = None


class CounterOut(BaseModel):
    id: Id
    name: str
    value: int
    maximum: int | None
    visibility: Audience
    players_may_change: bool

    @classmethod
    def of(cls, counter: Pool) -> "CounterOut":
        renamed = {
            "value": counter.balance,
            "visibility": "private" if counter.secret else "public",
        }
        return cls.model_validate(vars(counter) | renamed)


def _entry_out(request: ApiRequest, card: EntryCard) -> EntryOut:
    picture = card.picture_id and reverse("portrait", args=[card.picture_id, "large"])
    renamed = {
        "time": card.created_at,
        "visibility": "private" if card.private else "public",
        "to": card.to_ids,
        "character": card.character_id,
        "character_name": card.character_name or None,
        "written_by": card.writer_name,
        "picture_url": picture and request.build_absolute_uri(picture),
    }
    return EntryOut.model_validate(vars(card) | renamed)


def _as_it_is_now(request: ApiRequest, entry_id: int) -> EntryOut:
    member, entry = get_entry(request.auth, entry_id, removed=True)
    return _entry_out(request, Viewer.of(member).entry_card(entry))


@router.post("/campaigns/{id}/entries", response=answers(201, EntryOut))
def write_entry(request: ApiRequest, id: PathId, body: EntryIn, key: str = KEY_HEADER) -> Status:
    draft = entries.Draft(
        body.text,
        private=body.visibility == "private",
        to=list(map(pk, body.to)),
        character=pk(body.character) if body.character else None,
        pinned=body.pinned,
    )
    entry = entries.write_entry(get_member(request.auth, pk(id)), draft, key)
    return Status(201, _as_it_is_now(request, entry.pk))


@router.get("/campaigns/{id}/entries", response=answers(200, EntryPage))
def list_entries(
    request: ApiRequest,
    id: PathId,
    q: str = Query("", max_length=LABEL_LENGTH),
    pinned: bool | None = None,
    cursor: str = "",
) -> EntryPage:
    """Those in the log, newest first."""
    filters = RollFilter(get_member(request.auth, pk(id)), {"q": q})
    found = filters.entries() if pinned is None else filters.entries().filter(pinned=pinned)
    page = page_of(found, "position", cursor)
    items = [_entry_out(request, card) for card in filters.viewer.entry_cards(page.items)]
    return EntryPage(items=items, next=page.next)


@router.patch("/entries/{id}", response=answers(200, EntryOut))
def change_entry(request: ApiRequest, id: PathId, body: EntryChanges) -> EntryOut:
    """One that gains readers moves to the head of the log."""
    member, entry = get_entry(request.auth, pk(id))
    with writing(member):
        private = None if body.visibility is None else body.visibility == "private"
        to = None if body.to is None else list(map(pk, body.to))
        entries.set_readers(member, entry, private, to)
        if body.text is not None:
            entries.edit_text(member, entry, body.text)
        if body.pinned is not None:
            entries.pin_entry(member, entry, body.pinned)
    return _as_it_is_now(request, entry.pk)


@router.delete("/entries/{id}", response=answers(204, None))
def remove_entry(request: ApiRequest, id: PathId) -> Status:
    entries.remove_entry(*get_entry(request.auth, pk(id)))
    return Status(204, None)


@router.post("/entries/{id}/restore", response=answers(200, EntryOut))
def restore_entry(request: ApiRequest, id: PathId) -> EntryOut:
    entries.restore_entry(*get_entry(request.auth, pk(id), removed=True))
    return _as_it_is_now(request, pk(id))


@router.put("/entries/{id}/picture", response=answers(200, EntryOut), openapi_extra=TAKES_A_PICTURE)
@heavy("PUT", most_bytes=pictures.MOST_BYTES)
def set_picture(request: ApiRequest, id: PathId) -> EntryOut:
    member, entry = get_entry(request.auth, pk(id))
    entries.require_editable(member, entry)
    throttle.take_portrait(request, request.auth)
    entries.set_picture(member, entry, pictures.read_whole_picture(request.body))
    return _as_it_is_now(request, entry.pk)


@router.delete("/entries/{id}/picture", response=answers(200, EntryOut))
def remove_picture(request: ApiRequest, id: PathId) -> EntryOut:
    entries.set_picture(*get_entry(request.auth, pk(id)), None)
    return _as_it_is_now(request, pk(id))


@router.get("/campaigns/{id}/counters", response=answers(200, list[CounterOut]))
def list_counters(request: ApiRequest, id: PathId) -> list[CounterOut]:
    return list(map(CounterOut.of, Viewer.of(get_member(request.auth, pk(id))).counters().in_use()))


@router.post("/campaigns/{id}/counters", response=answers(201, CounterOut))
def add_counter(request: ApiRequest, id: PathId, body: CounterRow) -> Status:
    return Status(201, CounterOut.of(counters.add_counter(get_gm(request.auth, pk(id)), body)))


@router.post("/counters/{id}/change", response=answers(200, CounterOut))
def change_counter(
    request: ApiRequest, id: PathId, body: CounterChange, key: str = KEY_HEADER
) -> CounterOut:
    """It stops at its limits."""
    member, counter = get_counter(request.auth, pk(id))
    if not body.change:
        raise BadInput("change: zero changes nothing.")
    points.adjust_pool(member, counter, body.change, key, reason=body.reason or "", clamp=True)
    return CounterOut.of(counter)


@router.delete("/counters/{id}", response=answers(204, None))
def remove_counter(request: ApiRequest, id: PathId) -> Status:
    counters.edit_counter(*get_counter(request.auth, pk(id)), {"removed": True})
    return Status(204, None)
