from django.db import migrations

from combat.upgrades.rows import upgrade_rows


class Migration(migrations.Migration):
    dependencies = [("characters", "0004_kept_losses"), ("combat", "0005_sheetless")]

    operations = [migrations.RunPython(lambda apps, schema_editor: upgrade_rows(apps, 3))]
