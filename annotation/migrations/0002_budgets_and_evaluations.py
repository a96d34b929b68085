import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0001_initial'),
        ('mining', '0002_models_reports_and_shards'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='campaign',
            name='budget',
            field=models.PositiveIntegerField(db_default=0, default=0, help_text='Judgments to spend on the items that the model is least sure of. At 0, items are drawn at random.', validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(200000)]),
        ),
        migrations.AddField(
            model_name='item',
            name='adaptive',
            field=models.BooleanField(db_default=False, default=False, help_text="Picked by the model's doubt, and judged only until its label is clear."),
        ),
        migrations.AddField(
            model_name='sample',
            name='uncertain',
            field=models.BooleanField(db_default=False, default=False, help_text='A round of what the model is least sure of.'),
        ),
        migrations.CreateModel(
            name='Evaluation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('preset', models.CharField(help_text='What RKPA-Base and RKPA-FT were mined with.', max_length=20)),
                ('businesses', models.JSONField(default=list, help_text='The ids of those evaluated.')),
                ('reviews', models.PositiveIntegerField()),
                ('notes', models.JSONField(blank=True, default=list, help_text='What is missing, and why.')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.OneToOneField(help_text='Judges the matches.', on_delete=django.db.models.deletion.CASCADE, related_name='evaluation', to='annotation.campaign')),
                ('creator', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('domain', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='evaluations', to='mining.domain')),
                ('quality_campaign', models.OneToOneField(blank=True, help_text='Judges the key points against the guidelines.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='quality_evaluation', to='annotation.campaign')),
            ],
            options={
                'ordering': ('-pk',),
            },
        ),
        migrations.CreateModel(
            name='Configuration',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(choices=[('KPA', "Each business's own top 60, without sentiment or this domain's training"), ('RKPA-Base', 'Mined for the whole domain, by argument quality alone'), ('RKPA-FT', 'The same, filtered by the key point quality classifier'), ('RKPA-Manual', 'The key points last approved in the editor')], max_length=20)),
                ('min_score', models.FloatField(help_text="The paper's t_min.")),
                ('steps', models.JSONField(help_text='Threshold, review coverage and matches per review.')),
                ('in_use', models.JSONField(help_text='The same three, at the threshold that summaries use.')),
                ('compared', models.JSONField(help_text='And at review coverage 0.75, or as near as it gets.')),
                ('key_points', models.JSONField(help_text='Text and matches at `compared`, most matches first.')),
                ('pairs', models.JSONField(help_text="The random sample: each draw's item id and score.")),
                ('assessed', models.JSONField(default=list, help_text="Its key points' ids as quality items.")),
                ('bundle', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='mining.bundle')),
                ('key_point_set', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='mining.keypointset')),
                ('evaluation', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='configurations', to='annotation.evaluation')),
            ],
            options={
                'ordering': ('pk',),
                'constraints': [models.UniqueConstraint(fields=('evaluation', 'name'), name='configuration_name')],
            },
        ),
    ]
