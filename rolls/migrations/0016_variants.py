"""A roll keeps its campaign's variant in place of its house rules, and may be rolled again."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def name_what_doubles_earn(apps: Any, schema_editor: Any) -> None:
    rolls = apps.get_model("rolls", "Roll").objects
    for old in list(rolls.values_list("rule_changes", flat=True).order_by().distinct()):
        new = dict(old)
        if not new.pop("doubles_earn_advancement", True):
            new["doubles_earn"] = "karma"
        if not new.pop("doubles_earn_karma", True):
            new["doubles_earn"] = "advancement"
        if new != old:
            rolls.filter(rule_changes=old).update(rule_changes=new)


class Migration(migrations.Migration):
    dependencies = [("characters", "0022_variants"), ("rolls", "0015_story")]

    operations = [
        migrations.RenameField(model_name="roll", old_name="house_rules", new_name="rule_changes"),
        migrations.RunPython(name_what_doubles_earn),
        migrations.AddField(
            model_name="roll",
            name="reroll_of",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="rerolls",
                to="rolls.roll",
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="rerolled",
            field=models.BooleanField(default=False, verbose_name="rolled again"),
        ),
        migrations.AddIndex(
            model_name="roll",
            index=models.Index(
                condition=models.Q(("reroll_of__isnull", False)),
                fields=["reroll_of"],
                name="second_tries",
            ),
        ),
        migrations.AlterField(
            model_name="rollevent",
            name="kind",
            field=models.CharField(
                choices=[
                    ("rolled", "Rolled"),
                    ("spent", "Spent"),
                    ("undone", "Undone"),
                    ("rerolled", "Rolled again"),
                    ("restored", "Restored"),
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
    ]
