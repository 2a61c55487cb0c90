"""Limits for each address, set so that a whole table behind one router never meets them."""

from dataclasses import dataclass
from datetime import timedelta
from ipaddress import ip_network

from django.http import HttpRequest
from django.utils import timezone

from characters.errors import Throttled
from characters.models import Hit


@dataclass(frozen=True)
class Limit:
    what: str
    most: int
    minutes: int

    def check(self, request: HttpRequest) -> None:
        recent = Hit.objects.filter(key=self._key(request), expires_at__gt=timezone.now())
        if recent.count() >= self.most:
            raise Throttled(
                f"Too many {self.what} from your network. Try again in {self.minutes} minutes."
            )

    def count(self, request: HttpRequest) -> None:
        expires_at = timezone.now() + timedelta(minutes=self.minutes)
        Hit.objects.create(key=self._key(request), expires_at=expires_at)

    def take(self, request: HttpRequest) -> None:
        self.check(request)
        self.count(request)

    def _key(self, request: HttpRequest) -> str:
        address = request.META["REMOTE_ADDR"]
        # One IPv6 connection comes with a whole /64 of addresses.
        network = ip_network(f"{address}/64", strict=False) if ":" in address else address
        return f"{self.what} {network}"


NEW_ACCOUNTS = Limit("new accounts", most=100, minutes=60)
DEMOS = Limit("demos", most=60, minutes=60)
WRONG_INVITES = Limit("wrong invite links", most=60, minutes=10)
# django-axes guards each username. This stops one address from trying many of them.
SIGN_INS = Limit("sign-in attempts", most=200, minutes=10)
