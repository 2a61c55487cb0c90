"""Calls that make and revoke the links that need no account."""

from django.urls import reverse
from ninja import Router, Status
from pydantic import BaseModel

from characters.web.access import get_gm
from characters.web.invites import SharedLink
from rolls.actions import sharing
from rolls.api.schemas import ApiRequest, PathId, answers, pk
from rolls.review.shared import Shared
from rolls.visibility import get_roll

router = Router(tags=["Links that need no account"])


class LinkOut(BaseModel):
    url: str


class ShareOut(LinkOut):
    text: str
    markdown: str
    bbcode: str


@router.post("/rolls/{id}/share", response=answers(201, ShareOut))
def share_roll(request: ApiRequest, id: PathId) -> Status:
    shared = Shared.of(request, sharing.share_roll(*get_roll(request.auth, pk(id))))
    return Status(201, ShareOut(url=shared.url, **shared.texts))


@router.delete("/rolls/{id}/share", response=answers(204, None))
def revoke_share(request: ApiRequest, id: PathId) -> Status:
    sharing.revoke_share(*get_roll(request.auth, pk(id)))
    return Status(204, None)


@router.post("/campaigns/{id}/display", response=answers(201, LinkOut))
def open_display(request: ApiRequest, id: PathId) -> Status:
    code = sharing.open_display(get_gm(request.auth, pk(id)))
    return Status(201, LinkOut(url=SharedLink.to(request, reverse("display", args=[code])).url))


@router.delete("/campaigns/{id}/display", response=answers(204, None))
def revoke_display(request: ApiRequest, id: PathId) -> Status:
    sharing.revoke_display(get_gm(request.auth, pk(id)))
    return Status(204, None)
