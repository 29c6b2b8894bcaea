import characters.models
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('characters', '0003_verdicts'),
    ]

    operations = [
        migrations.AddField(
            model_name='character',
            name='kept',
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name='mount',
            name='kept',
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name='mount',
            name='key',
            field=models.CharField(default=characters.models.new_key, max_length=32),
        ),
    ]
