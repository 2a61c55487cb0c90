"""One request to Discord, and what its answer means."""

import json
import logging
import re
import socket
import ssl
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, InvalidURL
from urllib import request
from urllib.error import URLError

import truststore
from django.conf import settings

from rolls.models import Webhook

TIMEOUT_SECONDS = 30
RETRY_SECONDS = 15
LONGEST_WAIT_SECONDS = 3600
# A channel takes about 30 messages a minute, which no header tells of. Rolls gather meanwhile.
PACE_SECONDS = 2.5
# Others who post to the channel can still use its minute up. Waiting that out is no failure.
_USUAL_PAUSE_SECONDS = 90
SUPPRESS_EMBEDS = 1 << 2

_NEEDS_A_THREAD = (
    "This is a forum channel, so it needs a thread. "
    "Connect it again with ?thread_id= and the thread's ID after the address."
)
# Discord's codes that come with a 400 and mean that it would refuse any message.
_CHANNEL_PROBLEMS = {
    220001: _NEEDS_A_THREAD,
    10003: "Discord does not know that thread. Check the ID after ?thread_id=, and connect again.",
    50083: "The thread is archived. Open it again, and send a test message.",
    160005: "The thread is locked. Unlock it, and send a test message.",
}

logger = logging.getLogger(__name__)


class Doubt(Enum):
    # Discord will not take something in the message.
    REJECTED = auto()
    # It was sent, and may or may not have been posted.
    UNANSWERED = auto()


@dataclass(frozen=True)
class Reply:
    # With no wait, nothing will work until a GM acts.
    wait: float | None
    done: bool = False
    error: str = ""
    doubt: Doubt | None = None


@cache
def _opener() -> request.OpenerDirector:
    """With these handlers alone, no redirect is followed and no status is raised as an error."""
    opener = request.OpenerDirector()
    proxies = request.getproxies()
    opener.add_handler(request.ProxyHandler({k: v for k, v in proxies.items() if k == "https"}))
    opener.add_handler(request.HTTPHandler())
    # Some builds of Python come with no root certificates, and the system always has them.
    opener.add_handler(request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)))
    return opener


def post(webhook: Webhook, content: str) -> Reply:
    # The version is pinned because older ones gave waits in milliseconds.
    url = f"{settings.DISCORD_ORIGIN}/api/v10/webhooks/{webhook.path}?wait=true"
    # Users' text has an invisible space after each @, so these can only be a request's own.
    awaited = list(dict.fromkeys(re.findall("<@([0-9]+)>", content)))
    mentions: dict[str, list[str]] = {"parse": []} | ({"users": awaited} if awaited else {})
    body = {"content": content, "allowed_mentions": mentions, "flags": SUPPRESS_EMBEDS}
    message = request.Request(
        f"{url}&thread_id={webhook.thread}" if webhook.thread else url,
        json.dumps(body).encode(),
        {"User-Agent": settings.DISCORD_USER_AGENT, "Content-Type": "application/json"},
    )
    try:
        with _opener().open(message, timeout=TIMEOUT_SECONDS) as response:
            reply, cause = _meaning(response), f"status {response.status}"
    except URLError as error:
        # urllib wraps a failure to connect or to send, and lets one after that through as it is.
        reply, cause = _not_sent(error.reason), str(error.reason)
    except (InvalidURL, ValueError):
        # The error's own words may hold the proxy's password.
        reply, cause = Reply(RETRY_SECONDS, error="The server's HTTPS_PROXY is no address."), ""
    except (OSError, HTTPException) as error:
        reply = Reply(RETRY_SECONDS, error="Discord did not answer.", doubt=Doubt.UNANSWERED)
        cause = repr(error)
    if reply.error and reply.error != webhook.error:
        logger.warning("Discord, for campaign %s: %s (%s)", webhook.campaign_id, reply.error, cause)
    return reply


def _not_sent(reason: object) -> Reply:
    cause = "the connection failed"
    if isinstance(reason, ssl.SSLError):
        cause = "TLS failed, perhaps since this computer does not trust its certificate"
    elif isinstance(reason, socket.gaierror):
        cause = "its address could not be looked up"
    return Reply(RETRY_SECONDS, error=f"Discord cannot be reached: {cause}.")


def _meaning(response: HTTPResponse) -> Reply:
    status, headers = response.status, response.headers
    answered = f"Discord answered {status}."
    if status < HTTPStatus.MULTIPLE_CHOICES:
        used_up = headers.get("X-RateLimit-Remaining") == "0"
        wait = _seconds(headers.get("X-RateLimit-Reset-After")) if used_up else 0
        return Reply(max(wait, PACE_SECONDS), done=True)
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        wait = _seconds(headers.get("Retry-After"))
        error = "Discord asked for a long pause." if wait > _USUAL_PAUSE_SECONDS else ""
        return Reply(max(wait, PACE_SECONDS), error=error)
    if problem := _CHANNEL_PROBLEMS.get(_code(response)):
        return Reply(None, error=problem)
    if status == HTTPStatus.BAD_REQUEST:
        return Reply(PACE_SECONDS, doubt=Doubt.REJECTED)
    # Discord bans an address that keeps using a webhook which is gone.
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        return Reply(None, error=f"{answered} The webhook was deleted, or its address is wrong.")
    if status < HTTPStatus.BAD_REQUEST:
        return Reply(None, error=f"{answered} That is a redirect, which is never followed.")
    if status == HTTPStatus.FORBIDDEN:
        return Reply(RETRY_SECONDS, error=f"{answered} It is blocking this server or the webhook.")
    timed_out = status == HTTPStatus.GATEWAY_TIMEOUT
    return Reply(RETRY_SECONDS, error=answered, doubt=Doubt.UNANSWERED if timed_out else None)


def _code(response: HTTPResponse) -> int:
    try:
        return int(json.load(response)["code"])
    except (ValueError, TypeError, KeyError, OSError, HTTPException):
        return 0


def _seconds(header: str | None) -> float:
    try:
        return min(LONGEST_WAIT_SECONDS, abs(float(header or RETRY_SECONDS)))
    except ValueError:
        return RETRY_SECONDS
