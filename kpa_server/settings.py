"""Settings. Those that come from the environment are listed in docs/running.md."""

import os
from datetime import timedelta
from pathlib import Path

import django_stubs_ext
import environ
from csp.constants import NONE, SELF

from kpa_server import data_dir

# Lets annotations such as ModelAdmin[Job] be evaluated.
django_stubs_ext.monkeypatch()

env = environ.Env()

# Or the hub's client calls home at every start, even when the models are cached.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (PACKAGE / "templates").is_dir()
ASSETS = PACKAGE.parent if IN_CHECKOUT else PACKAGE
DEFAULT_DATA_DIR = PACKAGE.parent / "data" if IN_CHECKOUT else "~/.local/share/kpa"
DATA_DIR = Path(env.str("KPA_DATA_DIR", "") or DEFAULT_DATA_DIR).expanduser().resolve()

SECRET_KEY = data_dir.create(DATA_DIR)
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
ROOT_URLCONF = "kpa_server.urls"
WSGI_APPLICATION = "kpa_server.wsgi.application"
TIME_ZONE = env.str("KPA_TIME_ZONE", "UTC")
USE_I18N = False

INSTALLED_APPS = [
    "kpa_server",
    "kpa_server.accounts",
    "annotation",
    "mining",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "kpa_server.accounts.middleware.AccessMiddleware",
    "mining.views.steady.SteadyMiddleware",
    "axes.middleware.AxesMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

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

MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": f"{VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{VALIDATORS}.UserAttributeSimilarityValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "login"
# Browsers share cookies between ports, so the default names would clash with other local tools.
SESSION_COOKIE_NAME = "kpa_session"
CSRF_COOKIE_NAME = "kpa_csrf"

# A whole office may share one address, so only that name from that address is locked out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    },
}

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "kpa_server.api.defaults.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["mining.access.HasRole"],
    "DEFAULT_PARSER_CLASSES": [
        "kpa_server.api.defaults.JSONParser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "kpa_server.api.defaults.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "kpa_server.api.views.handle_exception",
    "PAGE_SIZE": 50,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "kpa API",
    "DESCRIPTION": (
        "[Back to kpa](/)\n\n"
        "Key Point Analysis of business reviews. [Create a token](/accounts/tokens/) and send it "
        "as `Authorization: Bearer TOKEN`. Lists come in pages of up to 500, by `page` and "
        "`page_size`."
    ),
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "ENUM_NAME_OVERRIDES": {
        "ParticipantStatusEnum": "annotation.models.Participant.Status",
        "CampaignPresetEnum": "annotation.models.Campaign.Preset",
    },
}

# Jobs

CELERY_BROKER_URL = (
    env.str("CELERY_BROKER_URL", "") or f"sqla+sqlite:///{DATA_DIR / data_dir.BROKER}"
)
CELERY_TASK_QUEUES = {name: {"routing_key": name} for name in ("interactive", "default", "gpu")}
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_IGNORE_RESULT = True
# Jobs run in child processes of their own, so a pool would only hold memory.
CELERY_WORKER_POOL = "solo"
CELERY_WORKER_CONCURRENCY = 1
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_REDIRECT_STDOUTS = False

# The reports show them, but may not import the app whose worker mines them.
LOCAL_KEY_POINTS = "annotation.services.statements.local"

CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    # How the interactive worker hands previews to the web server.
    "answers": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": DATA_DIR / "answers",
    },
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("KPA_LOG_LEVEL", "WARNING").upper()},
    # These warn of everyday things: each 404, and each request that waits for a thread.
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
