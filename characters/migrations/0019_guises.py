import django.db.models.deletion
from django.db import migrations, models

import characters.fields


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0018_deleted_campaigns"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="alias",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        # Who has been on stage was not recorded, so anyone who is stored already may have been.
        migrations.AddField(
            model_name="character",
            name="name_met",
            field=models.BooleanField(default=True, editable=False),
        ),
        migrations.AlterField(
            model_name="character",
            name="name_met",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="encounter",
            name="scene_name",
            field=characters.fields.LineField(
                blank=True, max_length=80, verbose_name="name that players see"
            ),
        ),
        migrations.AddField(
            model_name="scene",
            name="gm_name",
            field=characters.fields.LineField(
                blank=True, max_length=80, verbose_name="name for the GMs"
            ),
        ),
        migrations.AlterField(
            model_name="scene",
            name="name",
            field=characters.fields.LineField(
                blank=True, max_length=80, verbose_name="name that players see"
            ),
        ),
        migrations.CreateModel(
            name="Guise",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("number", models.BigIntegerField(unique=True)),
                ("colour", models.PositiveSmallIntegerField(default=0)),
                ("colour_chosen", models.BooleanField(default=False)),
                ("portrait_met", models.BooleanField(default=False)),
                (
                    "character",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guises",
                        to="characters.character",
                    ),
                ),
                (
                    "portrait",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="guises",
                        to="characters.portrait",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(fields=("character", "name"), name="one_guise")
                ],
            },
        ),
    ]
