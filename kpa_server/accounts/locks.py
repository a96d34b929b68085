"""Limits on wrong passwords, counted from the failures that django-axes keeps in the database.

It locks one name at one address. These also stop many names from one, and one name from many.
"""

from math import ceil
from typing import Any

from axes.models import AccessAttempt, AccessLog
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from mining.access import address_of

# A sign-in clears that person's own failures, so an office's slips do not add up.
PER_ADDRESS = 200
PER_NAME = 30


class Backend:
    """Signs nobody in. It refuses before the password is looked at."""

    def authenticate(self, request: HttpRequest, username: str = "", **_: Any) -> None:
        if seconds_left(username, address_of(request)):
            vars(request)["axes_locked_out"] = True
            raise PermissionDenied


def refusal(request: HttpRequest, _: HttpResponse, credentials: dict[str, str]) -> HttpResponse:
    seconds = max(1, seconds_left(credentials.get("username", ""), address_of(request)))
    response = render(request, "accounts/locked.html", {"minutes": ceil(seconds / 60)}, status=429)
    response["Retry-After"] = seconds
    return response


def seconds_left(name: str, address: str | None) -> int:
    waits = [
        _until_below(settings.AXES_FAILURE_LIMIT, username=name, ip_address=address),
        _until_below(PER_ADDRESS, ip_address=address),
    ]
    # Or anyone who knows a name could keep its owner out.
    if not AccessLog.objects.filter(username=name, ip_address=address).exists():
        waits.append(_until_below(PER_NAME, username=name))
    return max(waits)


def _until_below(limit: int, **whose: str | None) -> int:
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    recent = AccessAttempt.objects.filter(attempt_time__gt=since, **whose).order_by("-attempt_time")
    for time, failures in recent.values_list("attempt_time", "failures_since_start")[:limit]:
        if (limit := limit - failures) <= 0:
            return ceil((time - since).total_seconds())
    return 0
