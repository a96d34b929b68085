from datetime import timedelta
from typing import Any

import django.utils.timezone
from django.db import migrations, models


def give_30_days(apps: Any, schema_editor: Any) -> None:
    launched = apps.get_model("annotation", "Campaign")._base_manager.exclude(state="draft")
    launched.update(key_expires=django.utils.timezone.now() + timedelta(days=30))


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0003_campaign_deleted'),
    ]

    operations = [
        migrations.CreateModel(
            name='Entrance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('place', models.CharField(db_index=True, help_text='A keyed hash of the address.', max_length=64)),
                ('started', models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name='campaign',
            name='key_expires',
            field=models.DateTimeField(blank=True, help_text='Empty until the launch.', null=True),
        ),
        migrations.AddField(
            model_name='campaign',
            name='key_replaced',
            field=models.DateTimeField(blank=True, help_text='When the key before this one was revoked.', null=True),
        ),
        migrations.AddField(
            model_name='campaign',
            name='key_revoked',
            field=models.BooleanField(db_default=False, default=False, help_text='There is no link until one is asked for.'),
        ),
        migrations.RunPython(give_30_days, migrations.RunPython.noop),
    ]
