"""`/health/`: whether this web process can reach the database and the broker."""

import logging
from collections.abc import Callable

from django.db import connection
from django.http import HttpRequest, HttpResponseNotAllowed, JsonResponse
from django.http.response import HttpResponseBase

from kpa_server.upkeep import broker

logger = logging.getLogger(__name__)

PATHS = ("/health/", "/health")
METHODS = ("GET", "HEAD")


class HealthMiddleware:
    """Not a view: a balancer asks by address and without TLS, which the others would refuse."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path_info not in PATHS:
            return self.get_response(request)
        if request.method not in METHODS:
            return HttpResponseNotAllowed(METHODS)
        states = {
            "database": _state("database", _reach_database),
            "broker": _state("broker", broker.reach),
        }
        status = 200 if set(states.values()) == {"ok"} else 503
        return JsonResponse(states, status=status, headers={"Cache-Control": "no-store"})


def _reach_database() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")


def _state(name: str, reach: Callable[[], None]) -> str:
    try:
        reach()
    except Exception as error:  # noqa: BLE001
        # The reason names hosts and users, so it is for the log alone.
        logger.warning("Cannot reach the %s: %s", name, " ".join(str(error).split()))
        return "down"
    return "ok"
