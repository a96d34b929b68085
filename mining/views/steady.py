"""Showing each page of a domain as of one moment."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from mining.models import Domain

ATTEMPTS = 3


class SteadyMiddleware:
    """Makes a page again if its analysis changed between two of its queries.

    A transaction around the page would do the same, but on SQLite it takes the one write lock.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        for _ in range(ATTEMPTS):
            response = self.get_response(request)
            slug, before = vars(request).pop("steady", (None, None))
            if slug is None or _revision(slug) == before:
                break
        return response

    def process_view(self, request: HttpRequest, _: Any, __: Any, kwargs: dict[str, Any]) -> None:
        if request.method == "GET" and "slug" in kwargs:
            vars(request)["steady"] = kwargs["slug"], _revision(kwargs["slug"])


def _revision(slug: str) -> object:
    return list(Domain.objects.filter(slug=slug).values_list("analysis", "analysis__revision"))
