"""Sends what is waiting, outside any request or transaction."""

from dataclasses import dataclass
from datetime import timedelta
from http import HTTPStatus

import urllib3
from django.conf import settings
from django.db.models import F, Q
from django.utils import timezone

from rolls.discord.messages import next_message, plain
from rolls.models import Webhook

TIMEOUT_SECONDS = 10
RETRY_SECONDS = 15
LONGEST_WAIT_SECONDS = 3600
LEASE = timedelta(seconds=3 * TIMEOUT_SECONDS)
SUPPRESS_EMBEDS = 1 << 2


@dataclass(frozen=True)
class Reply:
    # With no wait, Discord has refused this webhook for good.
    wait: float | None
    done: bool = False
    error: str = ""


def deliver_due() -> None:
    due = Webhook.objects.filter(next_try_at__lte=timezone.now())
    waiting = due.filter(Q(wants_test=True) | Q(sent_up_to__lt=F("campaign__revision")))
    for pk in list(waiting.values_list("pk", flat=True)):
        # Only one thread or process wins this update.
        claimed = due.filter(pk=pk).update(next_try_at=timezone.now() + LEASE)
        if claimed and (
            webhook := Webhook.objects.select_related("campaign").filter(pk=pk).first()
        ):
            _deliver(webhook)


def _deliver(webhook: Webhook) -> None:
    campaign = webhook.campaign
    progress: dict[str, object]
    if webhook.wants_test:
        content = f"Fivefold will post the public rolls of **{plain(campaign.name)}** here."
        progress = {"wants_test": False}
    else:
        content, reached = next_message(campaign.pk, webhook.sent_up_to, campaign.revision)
        progress = {"sent_up_to": reached}

    reply = _post(webhook, content) if content else Reply(0, done=True, error=webhook.error)
    now = timezone.now()
    changes = progress if reply.done else {}
    if content and reply.done and not reply.error:
        changes["delivered_at"] = now
    next_try_at = None if reply.wait is None else now + timedelta(seconds=reply.wait)
    Webhook.objects.filter(pk=webhook.pk).update(
        next_try_at=next_try_at, error=reply.error, **changes
    )


def _post(webhook: Webhook, content: str) -> Reply:
    # The version is pinned because older ones gave waits in milliseconds.
    url = f"{settings.DISCORD_ORIGIN}/api/v10/webhooks/{webhook.path}?wait=true"
    try:
        response = urllib3.request(
            "POST",
            f"{url}&thread_id={webhook.thread}" if webhook.thread else url,
            json={"content": content, "allowed_mentions": {"parse": []}, "flags": SUPPRESS_EMBEDS},
            headers={"User-Agent": "DiscordBot (Fivefold, 1)"},
            timeout=urllib3.Timeout(total=TIMEOUT_SECONDS),
            redirect=False,
            retries=False,
        )
    except urllib3.exceptions.HTTPError:
        # Its text would hold the address, which is a secret.
        return Reply(RETRY_SECONDS, error="Discord cannot be reached. Rolls are kept until it can.")

    status, headers = response.status, response.headers
    if status < HTTPStatus.MULTIPLE_CHOICES:
        used_up = headers.get("X-RateLimit-Remaining") == "0"
        return Reply(_seconds(headers.get("X-RateLimit-Reset-After")) if used_up else 0, done=True)
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        wait = _seconds(headers.get("Retry-After"))
        return Reply(wait, error="Discord asked for a long pause." if wait > RETRY_SECONDS else "")
    if status == HTTPStatus.BAD_REQUEST:
        return Reply(0, done=True, error="Discord rejected a message, which was skipped.")
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Reply(RETRY_SECONDS, error=f"Discord answered {status}. Rolls are kept for later.")
    return Reply(
        None, error=f"Discord answered {status}. Was the webhook deleted? Connect it again."
    )


def _seconds(header: str | None) -> float:
    try:
        return min(LONGEST_WAIT_SECONDS, abs(float(header or RETRY_SECONDS)))
    except ValueError:
        return RETRY_SECONDS
