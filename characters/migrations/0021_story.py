"""Counters, and the one that an encounter brings."""

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import characters.fields


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0020_hits"),
    ]

    operations = [
        migrations.CreateModel(
            name="Counter",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("characters.pool",),
        ),
        migrations.RenameField(
            model_name="campaign",
            old_name="faces_revision",
            new_name="log_revision",
        ),
        migrations.AddField(
            model_name="encounter",
            name="counter_is_public",
            field=models.BooleanField(default=False, verbose_name="players see the counter"),
        ),
        migrations.AddField(
            model_name="encounter",
            name="counter_maximum",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(999999),
                ],
                verbose_name="its maximum",
            ),
        ),
        migrations.AddField(
            model_name="encounter",
            name="counter_name",
            field=characters.fields.LineField(blank=True, max_length=80, verbose_name="counter"),
        ),
        migrations.AddField(
            model_name="ledgerentry",
            name="secret",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="pool",
            name="campaign",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="counters",
                to="characters.campaign",
            ),
        ),
        migrations.AddField(
            model_name="pool",
            name="ends_with_scene",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="pool",
            name="players_may_change",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="pool",
            name="secret",
            field=models.BooleanField(default=False, verbose_name="for the GMs only"),
        ),
        migrations.AlterField(
            model_name="pool",
            name="character",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pools",
                to="characters.character",
            ),
        ),
        migrations.AddConstraint(
            model_name="pool",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("campaign__isnull", False), ("character", None)),
                    models.Q(("campaign", None), ("character__isnull", False)),
                    _connector="OR",
                ),
                name="belongs_to_one",
            ),
        ),
    ]
