import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import characters.fields


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0010_the_way_pools_count"),
    ]

    operations = [
        migrations.CreateModel(
            name="Encounter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", characters.fields.LineField(max_length=80)),
                ("notes", characters.fields.ParagraphsField(blank=True, max_length=10000)),
                ("revision", models.PositiveBigIntegerField(default=0, editable=False)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "copies",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="Leave this empty for the NPC itself.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="character",
            name="copy_of",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="character",
            name="is_copy",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="scene",
            name="copies",
            field=models.ManyToManyField(
                editable=False, related_name="+", to="characters.character"
            ),
        ),
        migrations.AddIndex(
            model_name="character",
            index=models.Index(
                condition=models.Q(("retired", False)), fields=["campaign"], name="in_play"
            ),
        ),
        migrations.AddIndex(
            model_name="character",
            index=models.Index(
                condition=models.Q(("is_copy", True), ("retired", True), _negated=True),
                fields=["campaign"],
                name="unspent",
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="encounters",
                to="characters.campaign",
            ),
        ),
        migrations.AddField(
            model_name="scene",
            name="encounters",
            field=models.ManyToManyField(
                editable=False, related_name="+", to="characters.encounter"
            ),
        ),
        migrations.AddField(
            model_name="part",
            name="character",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="parts",
                to="characters.character",
            ),
        ),
        migrations.AddField(
            model_name="part",
            name="encounter",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="cast",
                to="characters.encounter",
            ),
        ),
    ]
