"""Entries, and room in a label for a line of a table."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import characters.fields


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0021_story"),
        ("rolls", "0014_hits"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AlterField(
            model_name="roll",
            name="label",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveBigIntegerField(editable=False, null=True)),
                ("round", models.PositiveSmallIntegerField(editable=False, null=True)),
                ("created_at", models.DateTimeField(verbose_name="when")),
                ("writer_name", models.CharField(max_length=80)),
                ("by_gm", models.BooleanField(default=False, verbose_name="written by a GM")),
                ("character_name", models.CharField(blank=True, max_length=80)),
                ("imported", models.BooleanField(default=False)),
                ("text", characters.fields.ParagraphsField(max_length=10000)),
                ("private", models.BooleanField(default=False)),
                ("pinned", models.BooleanField(default=False)),
                ("edited", models.BooleanField(default=False)),
                ("removed_at", models.DateTimeField(null=True)),
                ("removed_by_gm", models.BooleanField(default=False)),
                ("revision", models.PositiveBigIntegerField()),
                ("size", models.PositiveIntegerField(editable=False)),
                ("text_key", models.TextField(editable=False)),
                (
                    "key",
                    models.CharField(
                        blank=True, editable=False, max_length=64, null=True, unique=True
                    ),
                ),
                ("fingerprint", models.CharField(blank=True, editable=False, max_length=64)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="characters.campaign",
                    ),
                ),
                (
                    "character",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="entries",
                        to="characters.character",
                    ),
                ),
                (
                    "picture",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="entries",
                        to="characters.portrait",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="entries",
                        to="characters.scene",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="rolls.gamesession",
                    ),
                ),
                (
                    "to",
                    models.ManyToManyField(
                        related_name="entries_received", to="characters.character"
                    ),
                ),
                (
                    "writer",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "indexes": [
                    models.Index(
                        fields=["campaign", "revision"], name="rolls_entry_campaig_dae25d_idx"
                    ),
                    models.Index(
                        fields=["campaign", "removed_at", "size", "picture"],
                        name="rolls_entry_campaig_9bc341_idx",
                    ),
                    models.Index(
                        condition=models.Q(("pinned", True)),
                        fields=["campaign"],
                        name="pinned_entries",
                    ),
                    models.Index(
                        fields=["writer", "created_at"], name="rolls_entry_writer__902ee7_idx"
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("campaign", "position"), name="one_entry_to_a_place"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("position__isnull", False), ("private", True), _connector="OR"
                        ),
                        name="handouts_are_private",
                    ),
                ],
            },
        ),
    ]
