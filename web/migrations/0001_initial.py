"""Takes over the API's table of receipts."""

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("api", "0003_hand_receipts_to_web")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Receipt",
                    fields=[
                        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                        ("scope", models.CharField(max_length=40)),
                        ("key", models.CharField(max_length=255)),
                        ("request", models.CharField(max_length=64)),
                        ("reply", models.TextField()),
                        ("created", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                    ],
                    options={"db_table": "api_receipt"},
                ),
            ],
        ),
        migrations.AddConstraint("receipt", models.UniqueConstraint(fields=("scope", "key"), name="one_receipt_in_a_scope")),
    ]
