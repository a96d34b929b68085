"""Showing each page of a domain as of one moment."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from mining.models import Domain

ATTEMPTS = 3
# The parts of an address that name a domain, and how each finds it.
_LOOKUPS = {"slug": "slug", "link_key": "shared_links__key"}


class SteadyMiddleware:
    """Makes a page again if its analysis changed between two of its queries.

    A transaction around the page would do the same, but on SQLite it takes the one write lock.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        for _ in range(ATTEMPTS):
            response = self.get_response(request)
            lookup, before = vars(request).pop("steady", (None, None))
            if lookup is None or _revision(lookup) == before:
                break
        return response

    def process_view(self, request: HttpRequest, _: Any, __: Any, kwargs: dict[str, Any]) -> None:
        lookup = {field: kwargs[name] for name, field in _LOOKUPS.items() if name in kwargs}
        if request.method == "GET" and lookup:
            vars(request)["steady"] = lookup, _revision(lookup)


def _revision(lookup: dict[str, str]) -> object:
    return list(Domain.objects.filter(**lookup).values_list("analysis", "analysis__revision"))
