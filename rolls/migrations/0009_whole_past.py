from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rolls", "0008_defenders_are_targets"),
    ]

    operations = [
        migrations.AddField(
            model_name="roll",
            name="roller_known_as",
            field=models.CharField(blank=True, editable=False, max_length=80),
        ),
        migrations.AddField(
            model_name="webhook",
            name="origin",
            field=models.CharField(blank=True, max_length=200),
        ),
    ]
