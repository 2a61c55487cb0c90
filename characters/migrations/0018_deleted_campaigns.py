from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("characters", "0017_one_record_of_repeats")]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="deleted_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
