import django.db.models.deletion
import mining.models.reports
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('mining', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='analysedreview',
            name='kind',
            field=models.PositiveSmallIntegerField(choices=[(0, 'Ordinary'), (1, 'Bare verdict'), (2, 'Not in English')], db_default=0, default=0),
        ),
        migrations.AddField(
            model_name='analysis',
            name='bare_reviews',
            field=models.PositiveIntegerField(default=0, help_text='Bare verdicts in the base.'),
        ),
        migrations.AddField(
            model_name='analysis',
            name='drift',
            field=models.JSONField(blank=True, default=dict, help_text='The coverage of the reviews that came after mining.'),
        ),
        migrations.AddField(
            model_name='analysis',
            name='foreign_reviews',
            field=models.PositiveIntegerField(default=0, help_text='Not in English.'),
        ),
        migrations.AddField(
            model_name='analysis',
            name='revision',
            field=models.PositiveIntegerField(default=0, help_text="Raised whenever its counts, or its reviews' kept columns, change."),
        ),
        migrations.AddField(
            model_name='bundle',
            name='base',
            field=models.ForeignKey(blank=True, help_text='The shipped bundle that it was derived from. Empty for a shipped one.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='mining.bundle'),
        ),
        migrations.AddField(
            model_name='business',
            name='merged_into',
            field=models.ForeignKey(blank=True, help_text='Its reviews count there. It stays only so that imports know its key.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='merged', to='mining.business'),
        ),
        migrations.AddField(
            model_name='business',
            name='region',
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name='business',
            name='renamed',
            field=models.BooleanField(default=False, help_text='An analyst named it, so no file may.'),
        ),
        migrations.AddField(
            model_name='businesssummary',
            name='bare_reviews',
            field=models.PositiveIntegerField(db_default=0, default=0, help_text='Bare verdicts among `reviews`.'),
        ),
        migrations.AddField(
            model_name='businesssummary',
            name='foreign_reviews',
            field=models.PositiveIntegerField(db_default=0, default=0, help_text='Not in English, and not among `reviews`.'),
        ),
        migrations.AddField(
            model_name='domain',
            name='deleted',
            field=models.DateTimeField(blank=True, editable=False, help_text='Nobody sees it from then on, while its rows and files are removed.', null=True),
        ),
        migrations.AddField(
            model_name='domain',
            name='kept_columns',
            field=models.JSONField(blank=True, default=list, help_text='The names under which its reviews hold `extras`.'),
        ),
        migrations.AddField(
            model_name='job',
            name='log',
            field=models.JSONField(blank=True, default=list, help_text='Its latest lines, of all attempts.'),
        ),
        migrations.AddField(
            model_name='job',
            name='losses',
            field=models.JSONField(blank=True, default=list, help_text='In order; thinned when long.'),
        ),
        migrations.AddField(
            model_name='review',
            name='extras',
            field=models.JSONField(blank=True, db_default={}, default=dict, help_text="Its text in each of the domain's kept columns. Empty cells are left out."),
        ),
        migrations.AddField(
            model_name='review',
            name='filed_under',
            field=models.ForeignKey(blank=True, db_constraint=False, db_index=False, help_text='The business that its file names, if that has been merged into `business`.', null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='mining.business'),
        ),
        migrations.AddField(
            model_name='review',
            name='kind',
            field=models.PositiveSmallIntegerField(blank=True, choices=[(0, 'Ordinary'), (1, 'Bare verdict'), (2, 'Not in English')], help_text='Empty until it is analysed.', null=True),
        ),
        migrations.AddField(
            model_name='setentry',
            name='theme',
            field=models.CharField(blank=True, help_text='Entries of one polarity that share it are a theme.', max_length=300),
        ),
        migrations.AlterField(
            model_name='analysis',
            name='reviews',
            field=models.PositiveIntegerField(default=0, help_text='The base: those in English.'),
        ),
        migrations.AlterField(
            model_name='businesssummary',
            name='reviews',
            field=models.PositiveIntegerField(help_text='Those in English, which may be none.'),
        ),
        migrations.AlterField(
            model_name='job',
            name='kind',
            field=models.CharField(choices=[('import', 'Import'), ('analyse', 'Analysis'), ('sample', 'Sampling'), ('evaluate', 'Evaluation'), ('retrain', 'Retraining'), ('train', 'Training'), ('adapt', 'Adaptation')], max_length=20),
        ),
        migrations.CreateModel(
            name='Arrival',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('revision', models.PositiveIntegerField(help_text='The first that holds this change.')),
                ('added', models.JSONField(help_text='Ids of reviews.')),
                ('removed', models.JSONField(help_text='Ids of reviews that were edited, undone or merged away.')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('analysis', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='arrivals', to='mining.analysis')),
            ],
        ),
        migrations.CreateModel(
            name='Call',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attempt', models.DateTimeField(help_text="The job's `started` when it called.")),
                ('host', models.CharField(max_length=255)),
                ('task', models.CharField(max_length=20)),
                ('params', models.JSONField(blank=True, default=dict)),
                ('encoder', models.CharField(help_text="The job's key in the vector cache.", max_length=64)),
                ('bundle', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='mining.bundle')),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='calls', to='mining.job')),
            ],
        ),
        migrations.CreateModel(
            name='LabelSet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64)),
                ('size', models.PositiveIntegerField()),
                ('sources', models.JSONField(default=list, help_text="Each source's name and counts.")),
                ('sandbox', models.BooleanField(help_text='Some come from a sandbox.')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('rows', models.JSONField(help_text='Each label, as the fields of `mining.kpa.folds.Labelled`.')),
                ('domain', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='label_sets', to='mining.domain')),
            ],
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('part', models.CharField(choices=[('key_point_quality', 'Key point quality'), ('match', 'Matcher'), ('sentiment', 'Sentiment'), ('argument_quality', 'Argument quality'), ('language_model', 'Language model')], max_length=20)),
                ('number', models.PositiveIntegerField(help_text='Counted within the domain and part.')),
                ('trainer', models.CharField(choices=[('head', 'Head on cached vectors'), ('full', 'Full fine-tuning'), ('threshold', 'New threshold'), ('teacher', "Adapted to a teacher's scores")], max_length=10)),
                ('settings', models.JSONField(blank=True, default=dict)),
                ('seed', models.PositiveIntegerField(default=0)),
                ('sandbox', models.BooleanField(default=False, help_text='Made in a sandbox, where it stays.')),
                ('checkpoint', models.CharField(blank=True, help_text='The stored folder of a fine-tuned checkpoint.', max_length=200)),
                ('metrics', models.JSONField(blank=True, default=dict, help_text='Held-out figures, by name.')),
                ('evaluation', models.JSONField(blank=True, default=dict, help_text='Curves, and the comparison with the model then in use.')),
                ('held_out', models.JSONField(blank=True, default=list, help_text='The out-of-fold score of each of its labels.')),
                ('active', models.BooleanField(default=False)),
                ('activated', models.DateTimeField(blank=True, help_text='When it last came into use.', null=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('bundle', models.ForeignKey(blank=True, help_text='Holds the trained part. A language model is in none.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='mining.bundle')),
                ('domain', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='model_versions', to='mining.domain')),
                ('job', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='versions', to='mining.job')),
                ('labels', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='versions', to='mining.labelset')),
                ('replaced', models.ForeignKey(blank=True, help_text='What a rollback returns to. Empty for the shipped model.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='mining.modelversion')),
                ('start', models.ForeignKey(blank=True, help_text='The models that training started from.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='mining.bundle')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ('-pk',),
            },
        ),
        migrations.CreateModel(
            name='Opposites',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('pairs', models.JSONField(default=list, help_text='Ids of a positive and a negative key point.')),
                ('analysis', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='mining.analysis')),
            ],
            options={
                'verbose_name_plural': 'opposites',
            },
        ),
        migrations.CreateModel(
            name='Shard',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('helper', models.CharField(help_text='Its host and process.', max_length=300)),
                ('status', models.CharField(choices=[('wanted', 'Wanted'), ('given', 'Given'), ('done', 'Done')], default='wanted', max_length=10)),
                ('call', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.CASCADE, related_name='shards', to='mining.call')),
            ],
        ),
        migrations.CreateModel(
            name='SharedLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(default=mining.models.reports.new_key, max_length=40, unique=True)),
                ('report', models.CharField(max_length=20)),
                ('query', models.TextField(blank=True, help_text="The report's options and filters.")),
                ('title', models.TextField(help_text='As it was when the link was made.')),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('revoked', models.DateTimeField(blank=True, null=True)),
                ('domain', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shared_links', to='mining.domain')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddConstraint(
            model_name='labelset',
            constraint=models.UniqueConstraint(fields=('domain', 'digest'), name='label_set'),
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(fields=('domain', 'part', 'number'), name='version_number'),
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(condition=models.Q(('active', True)), fields=('domain', 'part'), name='one_active_version'),
        ),
    ]
