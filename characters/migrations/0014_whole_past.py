import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0013_portraits_and_lessons"),
    ]

    operations = [
        migrations.AlterField(
            model_name="campaign",
            name="manual_sessions",
            field=models.BooleanField(
                default=False,
                help_text="A session ends only when a GM starts the next, and not after six hours without a roll. For play by post.",
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="played_by",
            field=models.CharField(blank=True, editable=False, max_length=80),
        ),
        migrations.AddField(
            model_name="ledgerentry",
            name="pool_name",
            field=models.CharField(blank=True, editable=False, max_length=80),
        ),
        migrations.AddField(
            model_name="membership",
            name="discord_id",
            field=models.CharField(blank=True, editable=False, max_length=20),
        ),
        migrations.AddField(
            model_name="membership",
            name="last_time_seen",
            field=models.BigIntegerField(editable=False, null=True),
        ),
        migrations.CreateModel(
            name="Fall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("round", models.PositiveSmallIntegerField()),
                ("name", models.CharField(max_length=80)),
                ("shown", models.BooleanField()),
                (
                    "line",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="characters.ledgerentry",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="falls",
                        to="characters.scene",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="SceneEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("start", "Start"), ("round", "Round"), ("end", "End")],
                        max_length=5,
                    ),
                ),
                ("round", models.PositiveSmallIntegerField()),
                ("revision", models.PositiveBigIntegerField(db_index=True)),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="characters.scene",
                    ),
                ),
            ],
        ),
    ]
