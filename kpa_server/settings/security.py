"""Hosts, accounts and browser policies."""

from datetime import timedelta

from csp.constants import NONE, SELF

from kpa_server.settings import public
from kpa_server.settings.base import env

# Setting KPA_URL is what makes an installation public.
KPA_URL, _HOST = public.origin_and_host(env.str("KPA_URL", ""))
KPA_PROXY = public.proxy(env.str("KPA_PROXY", "").strip())

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if KPA_URL:
    ALLOWED_HOSTS.append(_HOST)
    CSRF_TRUSTED_ORIGINS = [KPA_URL]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = KPA_URL.removeprefix("https://")
    # Browsers' preload lists ask for a year, so nobody can put the host on one for good.
    SECURE_HSTS_SECONDS = 180 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "kpa_server.accounts.locks.Backend",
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
AXES_LOCKOUT_CALLABLE = "kpa_server.accounts.locks.refusal"
AXES_CLIENT_IP_CALLABLE = "mining.access.address_of"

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
