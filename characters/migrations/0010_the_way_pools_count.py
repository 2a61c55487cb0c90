from typing import Any

from django.db import migrations
from django.db.models import F
from django.db.models.functions import Coalesce


def store_how_pools_count(apps: Any, schema_editor: Any) -> None:
    """As it was guessed until now: down, if it opened at over half its maximum."""
    started_high = apps.get_model("characters", "LedgerEntry").objects.filter(
        kind="opening", amount__gt=Coalesce(F("pool__maximum"), 0) / 2
    )
    pools = apps.get_model("characters", "Pool").objects
    pools.filter(built_in=False, pk__in=started_high.values("pool")).update(counts="down")


def take_the_retired_off_stage(apps: Any, schema_editor: Any) -> None:
    apps.get_model("characters", "Character").objects.filter(retired=True).update(on_stage=False)


class Migration(migrations.Migration):
    dependencies = [("characters", "0009_scenes")]

    operations = [
        migrations.RunPython(store_how_pools_count, migrations.RunPython.noop),
        migrations.RunPython(take_the_retired_off_stage, migrations.RunPython.noop),
    ]
