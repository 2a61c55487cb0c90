import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0019_guises"),
        ("rolls", "0010_kinds"),
    ]

    operations = [
        migrations.AlterField(
            model_name="defenceshare",
            name="attacker",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="shares_faced",
                to="characters.character",
            ),
        ),
    ]
