"""Links that must work on someone else's device."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from django.conf import settings
from django.http import HttpRequest
from django.utils.safestring import SafeString, mark_safe

from characters.errors import Gone
from characters.models import Campaign
from characters.text import fold
from characters.web import throttle


@dataclass(frozen=True)
class SharedLink:
    url: str

    @classmethod
    def to(cls, request: HttpRequest, path: str) -> "SharedLink":
        origin = settings.PUBLIC_URL
        return cls(origin + path if origin else request.build_absolute_uri(path))

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"

    @property
    def qr_code(self) -> SafeString:
        code = segno.make_qr(self.url)
        return mark_safe(code.svg_inline(omitsize=True, light="#fff", title="QR code of the link"))


def find_invite(request: HttpRequest, code: str) -> Campaign:
    throttle.WRONG_INVITES.check(request)
    # Chat apps take the full stop after a link to be part of it.
    code = fold(code).rstrip(".,)!")
    if campaign := Campaign.objects.undeleted().filter(invite_code=code).first():
        return campaign
    throttle.WRONG_INVITES.count(request)
    raise Gone(
        "This invite was reset or mistyped, or its campaign was deleted. "
        "Ask your GM for the current link."
    )
