"""How large a request's body may be, judged from its headers alone."""

from importlib import import_module
from typing import NamedTuple

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest
from django.http.cookie import parse_cookie
from django.urls import Resolver404, resolve
from rest_framework.exceptions import AuthenticationFailed

from kpa_server.api.defaults import TokenAuthentication
from mining.access import Role, allows
from mining.formats import limits


class Allowance(NamedTuple):
    most: int
    advice: str

    @property
    def refusal(self) -> str:
        return f"This request is larger than {limits.in_words(self.most)}. {self.advice}"


def allowance(path: str, meta: dict[str, str]) -> Allowance:
    """`meta` holds the headers under their WSGI names."""
    try:
        most = settings.UPLOAD_VIEWS.get(resolve(path).view_name)
    except Resolver404:
        most = None
    if not most or not meta.get("CONTENT_TYPE", "").lower().startswith("multipart/form-data"):
        return Allowance(limits.BODY_BYTES, "Only an upload of files may be larger.")
    if not allows(Role.ANALYST, _sender(meta)):
        return Allowance(limits.BODY_BYTES, "To upload more, sign in as an analyst or use a token.")
    if most == limits.UPLOAD_BYTES:
        return Allowance(most, "Gzip the files, or use the import_reviews command.")
    return Allowance(most, "Split the file.")


def _sender(meta: dict[str, str]) -> object:
    request = HttpRequest()
    request.META = meta
    try:
        if found := TokenAuthentication().authenticate(request):  # type: ignore[arg-type]
            return found[0]
    except AuthenticationFailed:
        return None
    key = parse_cookie(meta.get("HTTP_COOKIE", "")).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    return get_user(request)
