"""Apart from the change of columns, since PostgreSQL cannot always do both in one transaction."""

from django.db import migrations

from combat.upgrades.rows import upgrade_rows


class Migration(migrations.Migration):
    dependencies = [("characters", "0002_callable_format_default"), ("combat", "0002_entry_names")]

    operations = [migrations.RunPython(lambda apps, schema_editor: upgrade_rows(apps, 2))]
