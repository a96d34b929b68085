"""What is logged, and where."""

import logging
import sys

from kpa_server import logs
from kpa_server.settings.base import env

_ASKED = env.str("KPA_LOG_LEVEL", "").upper()
if _ASKED and _ASKED not in logging.getLevelNamesMapping():
    sys.exit("KPA_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")
_OWN = _ASKED or ("INFO" if logs.server_process() else "WARNING")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": logs.Formatter}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    # Below warnings, libraries log their requests' headers and their messages' bodies.
    "root": {"handlers": ["stderr"], "level": _OWN if _OWN in {"ERROR", "CRITICAL"} else "WARNING"},
    "loggers": {
        **{app: {"level": _OWN} for app in ("annotation", "kpa_server", "mining")},
        # These warn of everyday things: each 404, and each request that waits for a thread.
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        # `kpa_server.apps` logs refused sign-ins, in one line each.
        "axes": {"level": "ERROR"},
    },
}
