import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("characters", "0019_guises"),
        ("rolls", "0011_guises"),
    ]

    operations = [
        migrations.AddField(
            model_name="seatclaim",
            name="refused",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="seatclaim",
            name="seat",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="characters.membership",
            ),
        ),
    ]
