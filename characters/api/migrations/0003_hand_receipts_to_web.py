from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("api", "0002_receipt_scopes")]

    operations = [
        migrations.RemoveConstraint("receipt", "one_receipt_of_a_key"),
        migrations.RemoveField("receipt", "token"),
        migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Receipt")]),
    ]
