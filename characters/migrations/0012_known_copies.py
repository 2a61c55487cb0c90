from typing import Any

from django.db import migrations


def mark_the_copies(apps: Any, schema_editor: Any) -> None:
    """Those that began as a copy, and still have their number."""
    changes = apps.get_model("characters", "SheetChange").objects
    copied = changes.filter(summary__startswith="Duplicated:").values("character")
    npcs = apps.get_model("characters", "Character").objects.filter(npc=True)
    npcs.filter(pk__in=copied, name__regex=r" [0-9]+$").update(is_copy=True)


class Migration(migrations.Migration):
    dependencies = [("characters", "0011_encounters")]

    operations = [migrations.RunPython(mark_the_copies, migrations.RunPython.noop)]
