"""A roll may be a defence, or a hit that was dismissed."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0020_hits"),
        ("rolls", "0013_secrets_end_a_release"),
    ]

    operations = [
        migrations.RenameField(
            model_name="defenceshare",
            old_name="defence_revision",
            new_name="revision",
        ),
        migrations.AddField(
            model_name="roll",
            name="against",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="defences",
                to="rolls.roll",
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="dismissed",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="rollevent",
            name="kind",
            field=models.CharField(
                choices=[
                    ("rolled", "Rolled"),
                    ("spent", "Spent"),
                    ("undone", "Undone"),
                    ("revealed", "Revealed"),
                    ("ruled", "Ruled"),
                    ("voided", "Voided"),
                    ("applied", "Applied"),
                    ("reverted", "Reverted"),
                    ("dismissed", "Dismissed"),
                ],
                max_length=9,
            ),
        ),
        migrations.AddIndex(
            model_name="roll",
            index=models.Index(
                condition=models.Q(("against__isnull", False)), fields=["against"], name="defences"
            ),
        ),
    ]
