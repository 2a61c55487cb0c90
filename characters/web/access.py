"""Load an object and check the right to it in one call. What you may not see is a 404."""

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from characters.models import Campaign, Character, Encounter, Membership, Pool, User
from characters.prepared import Prepared, by_id


class Request(HttpRequest):
    """A request that has passed the middleware. For type checking only."""

    user: User
    htmx: HtmxDetails


_campaign_of = Prepared(lambda character: Campaign.objects.filter(characters=character))
_member = Prepared(lambda campaign, user: Membership.objects.filter(campaign=campaign, user=user))


def get_member(user: User, campaign_id: int) -> Membership:
    return _seated(user, by_id(Campaign).get_or_404(campaign_id))


def _seated(user: User, campaign: Campaign) -> Membership:
    if campaign.deleted_at:
        raise Http404
    member = _member.get_or_404(campaign.pk, user.pk)
    member.campaign, member.user = campaign, user
    return member


def get_gm(user: User, campaign_id: int) -> Membership:
    member = get_member(user, campaign_id)
    require_gm(member)
    return member


def get_gm_even_if_deleted(user: User, campaign_id: int) -> Membership:
    """A deleted campaign exists only for its GMs, and only while it can be brought back."""
    seats = user.memberships.restorable().select_related("campaign")
    return seats.filter(campaign__id=campaign_id).first() or get_gm(user, campaign_id)


def get_character(user: User, character_id: int) -> tuple[Membership, Character]:
    # The campaign first: a page must hold every change up to the revision that it is given.
    member = _seated(user, _campaign_of.get_or_404(character_id))
    character = by_id(Character).get_or_404(character_id)
    if character.npc and not member.is_gm:
        raise Http404
    character.campaign = member.campaign
    return member, character


def get_own_character(user: User, character_id: int) -> tuple[Membership, Character]:
    member, character = get_character(user, character_id)
    require_control(member, character)
    return member, character


def get_pool(user: User, pool_id: int) -> tuple[Membership, Pool]:
    pool = get_object_or_404(Pool.objects.in_use(), pk=pool_id)
    if pool.character_id is None:
        return get_counter(user, pool_id)
    member, pool.character = get_own_character(user, pool.character_id)
    return member, pool


def get_counter(user: User, pool_id: int, *, removed: bool = False) -> tuple[Membership, Pool]:
    """To a player, one for the GMs does not exist. With `removed`, a GM finds such a one too."""
    pools = Pool.objects.all() if removed else Pool.objects.in_use()
    counter = get_object_or_404(pools, pk=pool_id, character=None)
    member = get_member(user, counter.campaign_id or 0)
    if (counter.secret or counter.removed) and not member.is_gm:
        raise Http404
    return member, counter


def get_encounter(user: User, encounter_id: int) -> tuple[Membership, Encounter]:
    """To a player it does not exist."""
    encounter = get_object_or_404(Encounter, pk=encounter_id)
    if not (member := get_member(user, encounter.campaign_id)).is_gm:
        raise Http404
    return member, encounter


def require_gm(member: Membership) -> None:
    if not member.is_gm:
        raise PermissionDenied("Only a GM can do that.")


def require_control(member: Membership, character: Character | None) -> None:
    if not (member.is_gm or (character and member.controls(character))):
        raise PermissionDenied("Only that character's player or a GM can do that.")


def may_start(user: User) -> bool:
    """Whether this user may start campaigns. With sign-up closed, an invite gives only a seat."""
    return settings.OPEN_SIGNUP or (user.may_start_campaigns and not user.is_guest)


def require_may_start(user: User) -> None:
    if not may_start(user):
        raise PermissionDenied("On this server, ask the admin to let you start a campaign.")
