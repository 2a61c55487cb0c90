"""The four house rules join a campaign's other changes to the rules, in one column."""

from typing import Any

from django.db import migrations, models

STANDARD = {
    "doubles_earn": "both",
    "trouble_bonus": False,
    "zero_buys_critical": False,
    "starting_karma": 0,
}


def gather_house_rules(apps: Any, schema_editor: Any) -> None:
    campaigns = apps.get_model("characters", "Campaign").objects
    for rules in campaigns.values(*STANDARD).distinct():
        if changes := {name: value for name, value in rules.items() if value != STANDARD[name]}:
            campaigns.filter(**rules).update(rule_changes=changes)


class Migration(migrations.Migration):
    dependencies = [("characters", "0021_story")]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="rule_changes",
            field=models.JSONField(
                blank=True,
                default=dict,
                help_text='What differs from the standard, such as {"karma_buys": "reroll"}.',
                verbose_name="Rules",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="rules_revision",
            field=models.PositiveBigIntegerField(default=0, editable=False),
        ),
        migrations.RunPython(gather_house_rules),
        *(migrations.RemoveField(model_name="campaign", name=name) for name in STANDARD),
    ]
