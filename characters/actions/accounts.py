"""Guests, single-use links, API tokens, and leaving."""

import hashlib
import secrets
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils import timezone

from characters.actions.deleting import delete_campaign
from characters.actions.membership import remove_member, set_owner
from characters.errors import Gone, Refused
from characters.history import record
from characters.models import ApiToken, Campaign, LoginLink, Membership, User
from characters.models.accounts import NEEDS_AN_ADMIN
from characters.writes import writing

DEVICE_LINK_LIFE = timedelta(minutes=10)
SETUP_LINK_LIFE = timedelta(days=1)
LINK_GONE = "A link like this works once, and not for long. Make a new one where you got it."


def create_guest(display_name: str = "") -> User:
    return User.objects.create_user(
        f"guest-{secrets.token_hex(8)}",
        display_name=display_name or "Guest",
        has_stock_name=not display_name,
    )


def attempted_username(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """The name under which wrong passwords are counted. Like sign-in, it ignores case."""
    return str(User.normalize_username((credentials or request.POST).get("username")))


def _digest(secret: str) -> str:
    # These secrets are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_link(user: User | None) -> str:
    secret = secrets.token_urlsafe(24)
    life = DEVICE_LINK_LIFE if user else SETUP_LINK_LIFE
    LoginLink.objects.create(user=user, digest=_digest(secret), expires_at=timezone.now() + life)
    return secret


def _live_links() -> QuerySet[LoginLink]:
    return LoginLink.objects.filter(expires_at__gt=timezone.now())


def find_link(secret: str, *, setup: bool) -> LoginLink:
    link = _live_links().filter(digest=_digest(secret), user__isnull=setup).first()
    if link is None or (setup and admin_exists()):
        raise Gone(LINK_GONE)
    return link


def use_link(link: LoginLink) -> None:
    # Of two requests that found the link, only one deletes it.
    if not _live_links().filter(pk=link.pk).delete()[0]:
        raise Gone(LINK_GONE)


def admin_exists() -> bool:
    return User.objects.admins().exists()


def create_token(user: User, name: str) -> str:
    secret = f"ff_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=_digest(secret))
    return secret


def token_user(secret: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(secret), is_active=True).first()


@transaction.atomic
def rename_user(user: User, display_name: str) -> None:
    # Live pages say who plays whom, and a write is what tells them to look again.
    for member in user.memberships.select_related("campaign").order_by("campaign_id"):
        with suppress(Http404), writing(member, even_deleted=True) as write:
            for character in write.campaign.characters.filter(owner=user):
                if character.owner and character.owner.display_name != display_name:
                    record(write, character, f"Its player is now called {display_name}.")
    user.take_name(display_name)


def campaigns_only_of(users: Sequence[User]) -> QuerySet[Campaign]:
    """The campaigns that have no other member, and so are deleted with these accounts."""
    seats = Membership.objects.values("campaign")
    theirs = Campaign.objects.undeleted().filter(pk__in=seats.filter(user__in=users))
    return theirs.exclude(pk__in=seats.exclude(user__in=users)).order_by("pk")


def are_the_last_admins(users: Sequence[User]) -> bool:
    """Whether the server has an admin now, and would have none without these users."""
    admins = User.objects.admins()
    return admins.exists() and not admins.exclude(pk__in=[user.pk for user in users]).exists()


@transaction.atomic
def delete_accounts(users: Sequence[User]) -> None:
    """A campaign that this empties is deleted as its GM would, so the admin can bring it back."""
    if are_the_last_admins(users):
        raise Refused(NEEDS_AN_ADMIN)
    for member in Membership.objects.filter(user__in=users).order_by("campaign_id"):
        with suppress(Http404), writing(member, even_deleted=True) as write:
            campaign = write.campaign
            if campaigns_only_of(users).filter(pk=campaign.pk).exists():
                delete_campaign(Membership(campaign=campaign, user=member.user, is_gm=True))
            if campaign.deleted_at:
                for character in campaign.characters.filter(owner=member.user_id):
                    set_owner(write, character, None)
            else:
                remove_member(member, member)
    for user in users:
        user.delete()
