"""Limits for an address or a user, set so that a whole table behind one router never meets them."""

from dataclasses import dataclass
from datetime import timedelta
from ipaddress import ip_network

from django.http import HttpRequest
from django.utils import timezone

from characters.errors import Throttled
from characters.models import Hit, User
from characters.web.access import require_may_start

_DAY = 24 * 60


@dataclass(frozen=True)
class Limit:
    what: str
    most: int
    minutes: int

    def check(self, request: HttpRequest | User) -> None:
        recent = Hit.objects.filter(key=self._key(request), expires_at__gt=timezone.now())
        if recent.count() >= self.most:
            cause = f"Too many {self.what} from your network."
            if isinstance(request, User):
                cause = f"Too many {self.what} for one account."
            wait = f"Try again in {self.minutes} minutes."
            if self.minutes == _DAY:
                wait = "Try again in a day."
            raise Throttled(f"{cause} {wait}")

    def count(self, request: HttpRequest | User, times: int = 1) -> None:
        expires_at = timezone.now() + timedelta(minutes=self.minutes)
        Hit.objects.bulk_create(
            Hit(key=self._key(request), expires_at=expires_at) for _ in range(times)
        )

    def take(self, request: HttpRequest) -> None:
        self.check(request)
        self.count(request)

    def _key(self, request: HttpRequest | User) -> str:
        if isinstance(request, User):
            return f"{self.what} user {request.pk}"
        address = request.META["REMOTE_ADDR"].removeprefix("::ffff:")
        # One IPv6 connection comes with a whole /64 of addresses.
        network = ip_network(f"{address}/64", strict=False) if ":" in address else address
        return f"{self.what} {network}"


NEW_ACCOUNTS = Limit("new accounts", most=100, minutes=60)
DEMOS = Limit("demos", most=60, minutes=60)
WRONG_INVITES = Limit("wrong invite links", most=60, minutes=10)
# django-axes guards each username. This stops one address from trying many of them.
SIGN_INS = Limit("sign-in attempts", most=200, minutes=10)
# For a guest, for an account, and for an address.
_CAMPAIGNS = [Limit("new campaigns", most, _DAY) for most in (20, 250, 500)]
_IMPORTED = [Limit("megabytes of imports", most, _DAY) for most in (20, 500, 1000)]
_PORTRAITS = [Limit("new pictures", most, _DAY) for most in (50, 500, 1000)]
_PREVIEWS = [Limit("previews of pictures", most, _DAY) for most in (50, 500, 1000)]


def take_preview(request: HttpRequest, user: User) -> None:
    _take(_PREVIEWS, request, user, 1)


def take_portrait(request: HttpRequest, user: User) -> None:
    _take(_PORTRAITS, request, user, 1)


def take_campaign(request: HttpRequest, user: User) -> None:
    require_may_start(user)
    _take(_CAMPAIGNS, request, user, 1)


def take_import(request: HttpRequest, user: User, size: int) -> None:
    """The import that passes the limit still goes through, so the first may be of any size."""
    take_campaign(request, user)
    _take(_IMPORTED, request, user, size // 10**6)


def _take(limits: list[Limit], request: HttpRequest, user: User, times: int) -> None:
    own, shared = limits[not user.is_guest], limits[2]
    own.check(user)
    shared.check(request)
    own.count(user, times)
    shared.count(request, times)
