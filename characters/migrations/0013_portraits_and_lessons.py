import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0012_known_copies"),
    ]

    operations = [
        migrations.CreateModel(
            name="Portrait",
            fields=[
                ("digest", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("large", models.BinaryField()),
                ("small", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="faces_revision",
            field=models.PositiveBigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="character",
            name="colour_chosen",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="character",
            name="portrait_met",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="user",
            name="lessons",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="character",
            name="portrait",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="characters",
                to="characters.portrait",
            ),
        ),
    ]
