from typing import Any

from django import template
from django.conf import settings
from django.db import connection

from characters.models import User
from config.backups import daily
from config.backups.files import backups_folder

register = template.Library()


@register.inclusion_tag("admin/_backups.html")
def backups_note(user: User) -> dict[str, Any]:
    return {
        "user": user,
        "is_sqlite": connection.vendor == "sqlite",
        "days": settings.BACKUP_DAYS,
        "folder": backups_folder(),
        "last": daily.last_taken(),
        "failure": daily.failure.cause,
    }
