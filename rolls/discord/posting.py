"""One request to Discord, and what its answer means."""

import logging
import re
import ssl
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from http import HTTPStatus

import truststore
import urllib3
from django.conf import settings
from urllib3 import exceptions

from rolls.models import Webhook

TIMEOUT_SECONDS = 30
RETRY_SECONDS = 15
LONGEST_WAIT_SECONDS = 3600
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
def _connections() -> urllib3.PoolManager:
    # Some builds of Python come with no root certificates, and the system always has them.
    return urllib3.PoolManager(ssl_context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))


def post(webhook: Webhook, content: str) -> Reply:
    # The version is pinned because older ones gave waits in milliseconds.
    url = f"{settings.DISCORD_ORIGIN}/api/v10/webhooks/{webhook.path}?wait=true"
    # Users' text has an invisible space after each @, so these can only be a request's own.
    awaited = list(dict.fromkeys(re.findall("<@([0-9]+)>", content)))
    mentions: dict[str, list[str]] = {"parse": []} | ({"users": awaited} if awaited else {})
    try:
        response = _connections().request(
            "POST",
            f"{url}&thread_id={webhook.thread}" if webhook.thread else url,
            json={"content": content, "allowed_mentions": mentions, "flags": SUPPRESS_EMBEDS},
            # A kept connection that has died would pass for a message that got no answer.
            headers={"User-Agent": settings.DISCORD_USER_AGENT, "Connection": "close"},
            timeout=urllib3.Timeout(total=TIMEOUT_SECONDS),
            redirect=False,
            retries=False,
        )
    except exceptions.HTTPError as error:
        reply, cause = _failure(error), str(error).replace(webhook.path, "…")
    else:
        reply, cause = _meaning(response), f"status {response.status}"
    if reply.error and reply.error != webhook.error:
        logger.warning("Discord, for campaign %s: %s (%s)", webhook.campaign_id, reply.error, cause)
    return reply


def _failure(error: exceptions.HTTPError) -> Reply:
    if isinstance(error, exceptions.ReadTimeoutError | exceptions.ProtocolError):
        return Reply(RETRY_SECONDS, error="Discord did not answer.", doubt=Doubt.UNANSWERED)
    cause = "the connection failed"
    if isinstance(error, exceptions.SSLError):
        cause = "TLS failed, perhaps since this computer does not trust its certificate"
    elif isinstance(error, exceptions.NameResolutionError):
        cause = "its address could not be looked up"
    return Reply(RETRY_SECONDS, error=f"Discord cannot be reached: {cause}.")


def _meaning(response: urllib3.BaseHTTPResponse) -> Reply:
    status, headers = response.status, response.headers
    answered = f"Discord answered {status}."
    if status < HTTPStatus.MULTIPLE_CHOICES:
        used_up = headers.get("X-RateLimit-Remaining") == "0"
        return Reply(_seconds(headers.get("X-RateLimit-Reset-After")) if used_up else 0, done=True)
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        wait = _seconds(headers.get("Retry-After"))
        return Reply(wait, error="Discord asked for a long pause." if wait > RETRY_SECONDS else "")
    if problem := _CHANNEL_PROBLEMS.get(_code(response)):
        return Reply(None, error=problem)
    if status == HTTPStatus.BAD_REQUEST:
        return Reply(0, doubt=Doubt.REJECTED)
    # Discord bans an address that keeps using a webhook which is gone.
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        return Reply(None, error=f"{answered} The webhook was deleted, or its address is wrong.")
    if status < HTTPStatus.BAD_REQUEST:
        return Reply(None, error=f"{answered} That is a redirect, which is never followed.")
    if status == HTTPStatus.FORBIDDEN:
        return Reply(RETRY_SECONDS, error=f"{answered} It is blocking this server or the webhook.")
    timed_out = status == HTTPStatus.GATEWAY_TIMEOUT
    return Reply(RETRY_SECONDS, error=answered, doubt=Doubt.UNANSWERED if timed_out else None)


def _code(response: urllib3.BaseHTTPResponse) -> int:
    try:
        return int(response.json()["code"])
    except (ValueError, TypeError, KeyError):
        return 0


def _seconds(header: str | None) -> float:
    try:
        return min(LONGEST_WAIT_SECONDS, abs(float(header or RETRY_SECONDS)))
    except ValueError:
        return RETRY_SECONDS
