from typing import Any

from django.db import migrations, models


def read_the_words(apps: Any, schema_editor: Any) -> None:
    """Rows that exist tell their kind only in the words that releases 1.0 to 1.2 stored."""
    lines = apps.get_model("characters", "LedgerEntry").objects
    lines.filter(kind="adjusted", reason="Adjusted by hand").update(unexplained=True)

    changes = apps.get_model("characters", "SheetChange").objects
    # In the summary of an edit, only a new name and a new concept come before the notes.
    notes = r"^(Renamed .*\. )?(Concept is now “.*”\. )?Edited the notes\."
    changes.filter(summary__regex=notes).update(kind="notes")
    nobody = "Now played by nobody."
    changes.filter(summary=nobody).update(kind="no player")
    handed_over = changes.filter(summary__startswith="Now played by ").exclude(summary=nobody)
    handed_over.update(kind="new player")

    guests = apps.get_model("characters", "User").objects.filter(password__startswith="!")
    guests.filter(display_name="Guest").update(has_stock_name=True)


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0015_name_the_old_lines"),
    ]

    operations = [
        migrations.AddField(
            model_name="ledgerentry",
            name="unexplained",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="sheetchange",
            name="kind",
            field=models.CharField(
                choices=[
                    ("other", "Other"),
                    ("notes", "Notes"),
                    ("new player", "New Player"),
                    ("no player", "No Player"),
                ],
                default="other",
                editable=False,
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="has_stock_name",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.RunPython(read_the_words, migrations.RunPython.noop),
    ]
