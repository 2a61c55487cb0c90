"""A harm pool is stored, and a ledger line says what was asked."""

from typing import Any

import django.core.validators
from django.db import migrations, models

import characters.fields


def mark_first_pools(apps: Any, schema_editor: Any) -> None:
    """Until now, a sheet's first pool of its own took harm."""
    own = apps.get_model("characters", "Pool").objects.filter(built_in=False, removed=False)
    siblings = own.filter(character=models.OuterRef("character")).order_by("position", "id")
    own.filter(pk=models.Subquery(siblings.values("pk")[:1])).update(harm=True)


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0019_guises"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="ledgerentry",
            name="changes_something",
        ),
        migrations.AddField(
            model_name="campaign",
            name="harm_counts",
            field=models.CharField(
                choices=[
                    ("up", "Up from 0, like Wounds"),
                    ("down", "Down from its maximum, like Hit Points"),
                ],
                default="up",
                max_length=4,
                verbose_name="It counts",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="harm_maximum",
            field=models.PositiveIntegerField(
                blank=True,
                default=5,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(999999),
                ],
                verbose_name="Its maximum",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="harm_name",
            field=characters.fields.LineField(
                default="Wounds",
                help_text="New sheets start with it, and hits land on it.",
                max_length=80,
                verbose_name="Harm pool",
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="left_revision",
            field=models.PositiveBigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="ledgerentry",
            name="asked",
            field=models.IntegerField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="ledgerentry",
            name="sets_balance",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="pool",
            name="harm",
            field=models.BooleanField(default=False, verbose_name="takes harm"),
        ),
        migrations.AddConstraint(
            model_name="ledgerentry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("amount", 0), _negated=True),
                    ("asked__isnull", False),
                    _connector="OR",
                ),
                name="changes_something",
            ),
        ),
        migrations.AddConstraint(
            model_name="pool",
            constraint=models.UniqueConstraint(
                condition=models.Q(("harm", True)), fields=("character",), name="one_harm_pool"
            ),
        ),
        migrations.RunPython(mark_first_pools, migrations.RunPython.noop),
    ]
