from typing import Any

from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def name_the_targets(apps: Any, schema_editor: Any) -> None:
    attacks = apps.get_model("rolls", "Roll").objects.exclude(defender_name="")
    attacks.update(at_name=F("defender_name"))


def keep_the_stat_that_attacked(apps: Any, schema_editor: Any) -> None:
    """A sheet with no stat called Attack goes on with that of its latest public attack."""
    attacks = apps.get_model("rolls", "Roll").objects.filter(
        character=OuterRef("pk"), visibility="public"
    )
    latest = attacks.exclude(defender_name="").order_by("-position").values("trait_pk")[:1]
    characters = apps.get_model("characters", "Character").objects
    characters.exclude(rows__name__iexact="attack").update(attack_stat=Subquery(latest))


class Migration(migrations.Migration):
    dependencies = [("rolls", "0007_scenes")]

    operations = [
        migrations.RunPython(name_the_targets, migrations.RunPython.noop),
        migrations.RunPython(keep_the_stat_that_attacked, migrations.RunPython.noop),
    ]
