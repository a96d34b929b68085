from datetime import datetime, timedelta

from django.db import migrations, models
from django.utils import timezone


def in_90_days() -> datetime:
    return timezone.now() + timedelta(days=90)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial"), ("mining", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="limited",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="This analyst sees only the domains ticked below, and cannot create any.",
                verbose_name="limited to some domains",
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="domains",
            field=models.ManyToManyField(blank=True, related_name="analysts", to="mining.domain"),
        ),
        migrations.AddField(
            model_name="apitoken",
            name="expires",
            field=models.DateTimeField(default=in_90_days, editable=False),
            preserve_default=False,
        ),
    ]
