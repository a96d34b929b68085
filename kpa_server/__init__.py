"""The Django project: settings, accounts, the web server and the workers."""

# Whoever loads the settings may send a job, so the Celery app must exist by then.
from kpa_server.celery import app as celery_app

__all__ = ["celery_app"]
__version__ = "0.1.0"
