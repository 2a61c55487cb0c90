from typing import Any

from django.db import migrations, models


def read_the_words(apps: Any, schema_editor: Any) -> None:
    """Release 1.2 stored "An NPC" for a target off stage. A defender was never off stage."""
    unnamed = apps.get_model("rolls", "Roll").objects.filter(at_name="An NPC", defender_name="")
    unnamed.exclude(at__name="An NPC").update(at_off_stage=True)


class Migration(migrations.Migration):
    dependencies = [
        ("rolls", "0009_whole_past"),
    ]

    operations = [
        migrations.AddField(
            model_name="roll",
            name="at_off_stage",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.RunPython(read_the_words, migrations.RunPython.noop),
    ]
