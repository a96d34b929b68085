"""The apps, and where things are."""

import os
import sys
from pathlib import Path

import django_stubs_ext
import environ

from kpa_server import data_dir

# Lets annotations such as ModelAdmin[Job] be evaluated.
django_stubs_ext.monkeypatch()

env = environ.Env()

# Or the hub's client calls home at every start, even when the models are cached.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# Or it logs each of its tries twice, before our one message.
os.environ.setdefault("HF_HUB_VERBOSITY", "error")

# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).resolve().parents[1]
IN_CHECKOUT = not (PACKAGE / "templates").is_dir()
ASSETS = PACKAGE.parent if IN_CHECKOUT else PACKAGE
DEFAULT_DATA_DIR = PACKAGE.parent / "data" if IN_CHECKOUT else "~/.local/share/kpa"
DATA_DIR = Path(env.str("KPA_DATA_DIR", "") or DEFAULT_DATA_DIR).expanduser().resolve()

_own_key = data_dir.create(DATA_DIR)
# Several machines need the same one.
SECRET_KEY = env.str("KPA_SECRET_KEY", "") or _own_key
if SECRET_KEY is not _own_key and (len(SECRET_KEY) < 50 or len(set(SECRET_KEY)) < 5):
    sys.exit("KPA_SECRET_KEY needs 50 or more random characters. Try: openssl rand -hex 32")
DEBUG = False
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
    "kpa_server.upkeep.health.HealthMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "kpa_server.intake.middleware.IntakeMiddleware",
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

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

# The reports show them, but may not import the app whose worker mines them.
LOCAL_KEY_POINTS = "annotation.services.statements.local"
# Likewise, it has campaigns and drafts that go when a domain is deleted.
DOMAIN_HOLDER = "annotation.services.deleting"
