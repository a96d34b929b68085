import os
import sys

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kpa_server.settings")

# Celery puts the current folder first on the path, where any script would stand in for a library.
_path = sys.path.copy()
app = Celery("kpa")
sys.path[:] = _path
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# The current app is per thread, and the web server sends jobs from many.
app.set_default()
