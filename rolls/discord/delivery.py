"""Sends what is waiting, outside any request or transaction."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import F, Q
from django.db.models.functions import Greatest
from django.utils import timezone

from characters.writes import wake_pages
from rolls.discord.messages import next_message, plain
from rolls.discord.posting import RETRY_SECONDS, TIMEOUT_SECONDS, Doubt, Reply, post
from rolls.models import Webhook

LEASE = timedelta(seconds=2 * TIMEOUT_SECONDS)
LONGEST_RETRY_SECONDS = 300


def deliver_due() -> None:
    due = Webhook.objects.filter(next_try_at__lte=timezone.now())
    waiting = due.filter(Q(wants_test=True) | Q(sent_up_to__lt=F("campaign__revision")))
    waiting = waiting.filter(campaign__deleted_at=None)
    for pk in list(waiting.values_list("pk", flat=True)):
        # Only one thread or process wins this update.
        claimed = due.filter(pk=pk).update(next_try_at=timezone.now() + LEASE)
        if claimed and (
            webhook := Webhook.objects.select_related("campaign").filter(pk=pk).first()
        ):
            _deliver(webhook)


def _deliver(webhook: Webhook) -> None:
    reply, progress = _send_test(webhook) if webhook.wants_test else _send_news(webhook)
    stored = Webhook.objects.filter(pk=webhook.pk)
    stored.update(**progress)
    failures = webhook.failures + 1 if reply.error else 0
    wait = reply.wait
    if wait is not None and failures:
        wait = max(wait, min(RETRY_SECONDS * 2 ** min(failures - 1, 9), LONGEST_RETRY_SECONDS))
    next_try_at = None if wait is None else timezone.now() + timedelta(seconds=wait)
    # A GM may have connected another channel meanwhile, which this failure says nothing about.
    same = stored.filter(path=webhook.path, thread=webhook.thread)
    same.update(next_try_at=next_try_at, error=reply.error, failures=failures)
    if (now := stored.first()) and now.warning != webhook.warning:
        wake_pages(webhook.campaign_id)


def _send_test(webhook: Webhook) -> tuple[Reply, dict[str, Any]]:
    name = plain(webhook.campaign.name)
    reply = post(webhook, f"Fivefold will post the public rolls of **{name}** here.")
    # A test that may have been posted is not sent again.
    progress = {"wants_test": not (reply.done or reply.doubt)} | _delivered(reply)
    if reply.doubt:
        count = "rejected" if reply.doubt is Doubt.REJECTED else "unconfirmed"
        progress[count] = F(count) + 1
    return reply, progress


def _send_news(webhook: Webhook) -> tuple[Reply, dict[str, Any]]:
    after = webhook.sent_up_to
    is_repeat = webhook.unanswered_up_to > after
    up_to = webhook.unanswered_up_to if is_repeat else webhook.campaign.revision
    singly = webhook.singly_up_to > after
    origin = settings.PUBLIC_URL or webhook.origin
    content, reached = next_message(webhook.campaign_id, after, up_to, singly, origin)
    # A GM may drop the backlog while this is on its way.
    progress: dict[str, Any] = {"sent_up_to": Greatest("sent_up_to", reached)}
    if not content:
        return Reply(0), progress

    reply, lines = post(webhook, content), len(content.splitlines())
    if reply.doubt is Doubt.REJECTED:
        given_up = progress | {"rejected": F("rejected") + 1}
        return reply, given_up if lines == 1 else {"singly_up_to": reached}
    if reply.doubt is Doubt.UNANSWERED:
        given_up = progress | {"unconfirmed": F("unconfirmed") + lines}
        return reply, given_up if is_repeat else {"unanswered_up_to": reached}
    return reply, progress | _delivered(reply) if reply.done else {}


def _delivered(reply: Reply) -> dict[str, Any]:
    return {"delivered_at": timezone.now()} if reply.done else {}
