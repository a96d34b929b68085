"""The database, files, broker and caches."""

import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

from django.conf import global_settings

from kpa_server import data_dir
from kpa_server.settings.base import DATA_DIR, env

# Database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
SQLITE = "django.db.backends.sqlite3"
DATABASE_URL = env.str("DATABASE_URL", "")
DATABASES = {
    "default": env.db_url_config(DATABASE_URL)
    if DATABASE_URL
    else {"ENGINE": SQLITE, "NAME": DATA_DIR / data_dir.DATABASE}
}
# Opening a connection takes longer than storing an answer.
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if DATABASES["default"]["ENGINE"] == SQLITE:
    DATABASES["default"]["OPTIONS"] = {
        # A transaction that reads and then writes fails at once if another wrote meanwhile.
        # One that takes the write lock as it begins waits its turn instead.
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # FULL puts each commit on disk before it returns, whatever this SQLite's default.
        "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=FULL;PRAGMA cache_size=-65536",
    }

# Files. No URL leads to MEDIA_ROOT.

STORAGE_URL = env.str("KPA_STORAGE_URL", "")
_place = urlsplit(STORAGE_URL)
MEDIA_ROOT = DATA_DIR / "files"
_files: dict[str, object] = {"BACKEND": "mining.storage.folder.Folder"}
if _place.scheme == "s3" and _place.netloc and "@" not in _place.netloc and not _place.query:
    # boto finds the credentials, region and endpoint in its own AWS_ variables and files.
    _bucket = {"bucket_name": _place.netloc, "location": _place.path.strip("/")}
    _files = {
        "BACKEND": "mining.storage.bucket.Bucket",
        "OPTIONS": _bucket | {"cache": DATA_DIR / "cache"},
    }
elif STORAGE_URL.startswith(("/", "file:///")):
    MEDIA_ROOT = Path(unquote(_place.path) if _place.scheme else STORAGE_URL)
elif STORAGE_URL:
    sys.exit(
        "KPA_STORAGE_URL must be a folder's absolute path, or s3://BUCKET/PREFIX. Give S3's keys "
        "and address in AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL."
    )
STORAGES = global_settings.STORAGES | {"default": _files}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
# What slow models have said, in SQLite files, which must be on a local disk.
SCORES_DIR = DATA_DIR / "scores"

# Jobs

CELERY_BROKER_URL = (
    env.str("CELERY_BROKER_URL", "") or f"sqla+sqlite:///{DATA_DIR / data_dir.BROKER}"
)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_QUEUES = {name: {"routing_key": name} for name in ("interactive", "default", "gpu")}
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_IGNORE_RESULT = True
# Jobs run in child processes of their own, so a pool would only hold memory.
CELERY_WORKER_POOL = "solo"
CELERY_WORKER_CONCURRENCY = 1
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

CACHES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    # How the interactive worker hands previews to the web server.
    "answers": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": DATA_DIR / "answers",
    },
}
if CELERY_BROKER_URL.startswith(("redis://", "rediss://")):
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        # Or a Redis whose machine has vanished would be waited for without end.
        "socket_connect_timeout": 5,
        "socket_timeout": 30,
        # A worker that fails to acknowledge a message never takes another. Sweeps resend anyway.
        "ack_emulation": False,
    }
    CACHES["answers"] = {
        "BACKEND": "annotation.services.evidence.redis_cache.Cache",
        "LOCATION": CELERY_BROKER_URL,
        "KEY_PREFIX": "answers",
    }
