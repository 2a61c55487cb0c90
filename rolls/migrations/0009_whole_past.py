from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rolls", "0008_defenders_are_targets"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="origin",
            field=models.CharField(blank=True, max_length=200),
        ),
    ]
