"""The one door for changing anything in a campaign."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import connection, transaction
from django.db.models import F, Model
from django.dispatch import Signal
from django.http import Http404
from django.utils import timezone

from characters.models import Campaign, Character, Membership, Submission
from characters.prepared import by_id
from characters.web.access import require_control, require_gm

# Sent after the commit, with `campaign_id` and `revision`.
campaign_changed = Signal()

_KEY_LIFE = timedelta(days=30)
_sqlite_turn = threading.Lock()


@dataclass(frozen=True)
class Write:
    """Proof that the campaign's lock is held. A function that needs the lock takes one."""

    member: Membership
    now: datetime

    @property
    def campaign(self) -> Campaign:
        return self.member.campaign

    @property
    def revision(self) -> int:
        return self.campaign.revision

    @property
    def signature(self) -> dict[str, Any]:
        user = self.member.user
        return {"actor_id": user.pk, "actor_name": str(user), "created_at": self.now}

    def outdate_logs(self) -> None:
        """Have every open page take its whole log afresh."""
        self.campaign.log_revision = self.revision
        self.campaign.save(update_fields=["log_revision"])

    def is_repeat(self, key: str, *contents: object) -> bool:
        """Whether this user has sent this key with these contents before.

        The contents must name something of the campaign's, since a key may be used in several.
        """
        if not key:
            return False
        digest = hashlib.sha256(ascii((self.member.user_id, key, contents)).encode()).hexdigest()
        expiry = {"expires_at": self.now + _KEY_LIFE}
        _, created = Submission.objects.get_or_create(key=digest, defaults=expiry)
        return not created


@contextmanager
def writing(
    member: Membership, *, as_gm: bool = False, even_deleted: bool = False
) -> Iterator[Write]:
    """Lock the member's campaign and raise its revision. Read what you decide on inside.

    The campaign and the member's role are read again here, since another write may have changed
    them while this one waited. A member who has been removed gets a 404, and so does one whose
    campaign has been deleted.
    """
    campaign = member.campaign
    with taking_turns(), transaction.atomic():
        Campaign.objects.filter(pk=campaign.pk).update(revision=F("revision") + 1)
        catch_up(campaign)
        if campaign.deleted_at and not even_deleted:
            raise Http404
        # An admin, or someone who is about to join, writes through an unsaved membership.
        if member.pk:
            member.is_gm = by_id(Membership).get_or_404(member.pk).is_gm
        if as_gm:
            require_gm(member)
        news = {"campaign_id": campaign.pk, "revision": campaign.revision}
        transaction.on_commit(lambda: campaign_changed.send(Campaign, **news), robust=True)
        yield Write(member, timezone.now())


def wake_pages(campaign_id: int) -> None:
    """Make a campaign's open pages look again, after a change that no member made."""
    with taking_turns():
        Campaign.objects.filter(pk=campaign_id).update(revision=F("revision") + 1)


def catch_up(row: Model) -> None:
    """Read a row again under the lock. A write that came first may have changed or deleted it."""
    try:
        row.refresh_from_db()
    except ObjectDoesNotExist as error:
        raise Http404 from error


def reread(write: Write, character: Character) -> None:
    """Catch a character up, and check the right to it again."""
    catch_up(character)
    character.campaign = write.campaign
    require_control(write.member, character)


def taking_turns() -> AbstractContextManager:
    """A lock that queues this process's writers on SQLite, whose own waiting is slow and unfair."""
    # Inside a transaction the database's own lock is held, and taking ours could deadlock.
    queue = connection.vendor == "sqlite" and not connection.in_atomic_block
    return _sqlite_turn if queue else nullcontext()
