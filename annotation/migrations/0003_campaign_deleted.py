from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0002_budgets_and_evaluations'),
    ]

    operations = [
        migrations.AddField(
            model_name='campaign',
            name='deleted',
            field=models.BooleanField(db_default=False, default=False, editable=False, help_text='It is going with its domain.'),
        ),
    ]
