"""A claimed character that has notes or private rolls is no longer its player's to release."""

from typing import Any

from django.db import migrations
from django.db.models import Q


def end_releases(apps: Any, schema_editor: Any) -> None:
    claimed = apps.get_model("characters", "Character").objects.filter(just_claimed=True)
    private = apps.get_model("rolls", "Roll").objects.filter(visibility="private", revealed=False)
    claimed.filter(~Q(notes="") | Q(pk__in=private.values("character"))).update(just_claimed=False)


class Migration(migrations.Migration):
    dependencies = [("rolls", "0012_refused_claims")]

    operations = [migrations.RunPython(end_releases, migrations.RunPython.noop)]
