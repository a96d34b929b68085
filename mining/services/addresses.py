"""Addresses that are handed to other people."""

from django.conf import settings
from django.http import HttpRequest


def absolute(request: HttpRequest, path: str) -> str:
    """At the public address, whatever name this request came in by."""
    return settings.KPA_URL + path if settings.KPA_URL else request.build_absolute_uri(path)
