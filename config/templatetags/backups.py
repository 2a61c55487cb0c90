from typing import Any

from django import template
from django.conf import settings
from django.db import connection

from characters.models import User
from config.backups import daily
from config.backups.workspace import backups_folder

register = template.Library()


@register.inclusion_tag("admin/_backups.html")
def backups_note(user: User) -> dict[str, Any]:
    backups = daily.daily_backups()
    return {
        "user": user,
        "is_sqlite": connection.vendor == "sqlite",
        "days": settings.BACKUP_DAYS,
        "folder": backups_folder(),
        "backups": backups,
        "last": max((backup.taken for backup in backups), default=None),
        "failure": daily.failure.cause,
    }
