"""Receipts become submissions, and a change's notice gets a column of its own."""

import json
from datetime import timedelta
from typing import Any

from django.db import migrations, models
from django.utils.html import format_html


def as_html(notice: str, undo: str = "") -> str:
    button = format_html('<button type="button" hx-post="{}">Undo</button>', undo) if undo else ""
    return format_html("<p><span>{}</span>{}</p>", notice, button) if notice else ""


def move_records(apps: Any, schema_editor: Any) -> None:
    Submission = apps.get_model("characters", "Submission")
    Submission.objects.filter(led_to="").update(is_finished=False)
    # A change's answer was kept as JSON, where a form's is an address.
    changes = list(Submission.objects.filter(led_to__startswith="{"))
    for change in changes:
        change.notice = as_html(**json.loads(change.led_to)["changed"])
        change.led_to = ""
    Submission.objects.bulk_update(changes, ["led_to", "notice"], batch_size=200)
    receipts = apps.get_model("characters", "Receipt").objects.values_list("key", "created_at")
    moved = (Submission(key=key, expires_at=made + timedelta(days=30)) for key, made in receipts)
    Submission.objects.bulk_create(moved, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("characters", "0016_kinds")]

    operations = [
        migrations.AddField(
            model_name="submission", name="is_finished", field=models.BooleanField(default=True)
        ),
        migrations.AddField(
            model_name="submission", name="notice", field=models.TextField(blank=True)
        ),
        migrations.RunPython(move_records, migrations.RunPython.noop),
        migrations.DeleteModel(name="Receipt"),
    ]
