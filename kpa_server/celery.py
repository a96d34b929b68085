import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kpa_server.settings")

app = Celery("kpa")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# The current app is per thread, and the web server sends jobs from many.
app.set_default()
