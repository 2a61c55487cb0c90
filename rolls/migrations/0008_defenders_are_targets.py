from typing import Any

from django.db import migrations
from django.db.models import F


def name_the_targets(apps: Any, schema_editor: Any) -> None:
    attacks = apps.get_model("rolls", "Roll").objects.exclude(defender_name="")
    attacks.update(at_name=F("defender_name"))


class Migration(migrations.Migration):
    dependencies = [("rolls", "0007_scenes")]

    operations = [migrations.RunPython(name_the_targets, migrations.RunPython.noop)]
