import django.db.models.deletion
from django.db import migrations, models

import characters.fields


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0008_closed_sign_up"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="show_harm",
            field=models.BooleanField(
                default=False,
                help_text="Everyone sees whether each of the party and the stage is unhurt, hurt or down. The numbers stay hidden.",
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="aims_at_fallen",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="character",
            name="attack_stat",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="ledgerentry",
            name="settled",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="pool",
            name="counts",
            field=models.CharField(
                choices=[("up", "up"), ("down", "down")], default="up", max_length=4
            ),
        ),
        migrations.AddField(
            model_name="tag",
            name="until",
            field=models.JSONField(editable=False, null=True),
        ),
        migrations.CreateModel(
            name="Scene",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", characters.fields.LineField(blank=True, max_length=80)),
                ("round", models.PositiveSmallIntegerField(default=1)),
                ("started_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scenes",
                        to="characters.campaign",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="EndedTag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tag", models.JSONField()),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="characters.character",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ended_tags",
                        to="characters.scene",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="campaign",
            name="scene",
            field=models.OneToOneField(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="characters.scene",
            ),
        ),
        migrations.CreateModel(
            name="Tick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("round", models.PositiveSmallIntegerField()),
                ("acted", models.BooleanField()),
                ("revision", models.PositiveBigIntegerField()),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="characters.character",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ticks",
                        to="characters.scene",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("scene", "round", "character"), name="one_tick")
                ],
            },
        ),
    ]
