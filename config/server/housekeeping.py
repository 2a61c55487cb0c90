"""Deletes what has expired."""

from datetime import timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.sessions.models import Session
from django.utils import timezone

from characters.actions.deleting import expire_long_deleted
from characters.actions.looks import delete_unused_portraits
from characters.models import Campaign, Hit, LoginLink, Submission, User
from rolls.actions.removal import purge_campaign
from rolls.models.entries import REMOVED_FOR, Entry


def tidy_up() -> None:
    expire_long_deleted()
    now = timezone.now()
    for campaign in Campaign.objects.filter(expires_at__lte=now):
        purge_campaign(campaign)
    for model in (LoginLink, Hit, Submission):
        model.objects.filter(expires_at__lte=now).delete()
    Entry.objects.filter(removed_at__lte=now - REMOVED_FOR).delete()
    delete_unused_portraits()
    Session.objects.filter(expire_date__lte=now).delete()
    User.objects.filter(
        username__startswith="guest-",
        password__startswith=UNUSABLE_PASSWORD_PREFIX,
        date_joined__lte=now - timedelta(days=1),
        memberships=None,
        tokens=None,
    ).delete()
