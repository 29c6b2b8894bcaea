"""Receipts belong to a scope, of which a token is only one kind."""

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import Cast, Concat


def name_scopes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    scope = Concat(models.Value("token:"), Cast("token_id", models.CharField()))
    apps.get_model("api", "Receipt").objects.using(schema_editor.connection.alias).update(scope=scope)  # type: ignore[misc]


class Migration(migrations.Migration):
    dependencies = [("api", "0001_initial")]

    operations = [
        migrations.AddField("receipt", "scope", models.CharField(default="", max_length=40), preserve_default=False),
        migrations.RunPython(name_scopes),
    ]
