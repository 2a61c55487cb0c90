import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0009_scenes"),
        ("rolls", "0006_fill_in_the_past"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="roll",
            name="applied",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="roll",
            name="at",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="characters.character",
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="at_name",
            field=models.CharField(blank=True, max_length=80, verbose_name="aimed at"),
        ),
        migrations.AddField(
            model_name="roll",
            name="opens_round",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="roll",
            name="round",
            field=models.PositiveSmallIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="roll",
            name="scene",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="rolls",
                to="characters.scene",
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="tags_off",
            field=models.JSONField(default=list, editable=False),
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
                ],
                max_length=8,
            ),
        ),
        migrations.AddIndex(
            model_name="roll",
            index=models.Index(
                condition=models.Q(("at__isnull", False)), fields=["at"], name="aimed_rolls"
            ),
        ),
        migrations.AddIndex(
            model_name="roll",
            index=models.Index(
                condition=models.Q(("scene__isnull", False)),
                fields=["scene", "round"],
                name="rolls_by_round",
            ),
        ),
    ]
