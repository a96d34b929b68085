"""Finding every route, filling in its parameters, and visiting it without changing anything."""

import re
from dataclasses import dataclass
from functools import cached_property
from html.parser import HTMLParser

from django.apps import apps
from django.contrib.admindocs.views import simplify_regex
from django.contrib.contenttypes.models import ContentType
from django.db import connection, transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from kpa_server.accounts.middleware import rule_of
from kpa_server.accounts.services import create_token
from mining.models import ModelVersion
from tests.conftest import signed_in

METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")
PARAMETER = re.compile(r"([\w-]*[/.])<(?:\w+:)?(\w+)>")
# What a parameter names, by the word before it. A route with a new one fails until it is here.
KINDS = {
    "analyses/": "analysis",
    "annotators/": "participant",
    "businesses/": "business",
    "campaigns/": "campaign",
    "checks/": "known_item",
    "corrections/": "override",
    "diff/": "version",
    "directory/": "business",
    "domains/": "domain",
    "drafts/": "draft",
    "evaluations/": "evaluation",
    "imports/": "import",
    "items/": "item",
    "jobs/": "job",
    "join/": "invitation",
    "key-points/": "key_point",
    "known-items/": "known_item",
    "links/": "link",
    "models/": "model",
    "overrides/": "override",
    "shared/": "shared",
    "tokens/": "token",
    "versions/": "version",
    "work/": "batch",
}
# Those that name nothing which belongs to anyone.
WORDS = {"reports/": "summary", ".": "html", "report.": "html", "setup/": "used"}


@dataclass(frozen=True)
class Route:
    pattern: str
    rule: object
    view: object

    def __repr__(self):
        return self.pattern

    @property
    def in_admin(self):
        return self.pattern.startswith("/admin/")

    @cached_property
    def kinds(self):
        """Of its ids, the outermost first."""
        before = (word for word, _ in PARAMETER.findall(self.pattern))
        return [] if self.in_admin else [KINDS[word] for word in before if word in KINDS]

    @property
    def declared(self):
        """The methods that an endpoint implements. A page does not say."""
        view = getattr(self.view, "cls", None)
        named = set(view.http_method_names) - {"options"} if view else ()
        return [it for it in METHODS if it.lower() in named and hasattr(view, it.lower())]

    @property
    def tried(self):
        """The methods to try when signed in. The admin's many routes share one rule."""
        return ("GET", "POST") if self.in_admin else METHODS

    def url(self, ids):
        url = PARAMETER.sub(lambda it: f"{it[1]}{self._value(*it.groups(), ids)}", self.pattern)
        assert "<" not in url, f"The walk cannot fill in {self}"
        return url

    def _value(self, before, name, ids):
        if self.in_admin:
            return self._in_admin(name, ids)
        if before == "exports/":
            return "labels.csv" if "campaign" in self.kinds else "summary.csv"
        assert before in KINDS | WORDS, f"The walk cannot fill in <{name}> of {self}"
        return ids[KINDS[before]] if before in KINDS else WORDS[before]

    def _in_admin(self, name, ids):
        if name in {"app_label", "url"}:
            return "mining"
        if self.pattern.startswith("/admin/r/"):
            kind = ContentType.objects.get_for_model(ModelVersion).pk
            return kind if name == "content_type_id" else ids["model"]
        model = apps.get_model(*self.pattern.split("/")[2:4])
        assert name in {"id", "object_id"}, f"The walk cannot fill in <{name}> of {self}"
        return model.objects.earliest("pk").pk


def routes(patterns=None, prefix="", app_names=()):
    found = []
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(entry.pattern).removeprefix("^")
        if isinstance(entry, URLResolver):
            found += routes(entry.url_patterns, pattern, (*app_names, entry.app_name))
        else:
            rule = rule_of(entry.callback, list(app_names))
            found.append(Route(simplify_regex(pattern), rule, entry.callback))
    return found


class Visitor:
    """Uses a session for pages and a token for the API. Whatever it changes is rolled back."""

    def __init__(self, user=None):
        self.client = signed_in(user) if user else Client()
        self.cookies = {name: cookie.value for name, cookie in self.client.cookies.items()}
        self.token = {"Authorization": f"Bearer {create_token(user, 'Walk')}"} if user else {}

    def visit(self, method, url, data=None):
        """The response, with its `body` as text and the statements that it `wrote` with."""
        api = url.startswith("/api/") and url != "/api/v1/docs/"
        self.client.cookies.clear()
        self.client.cookies.load({} if api else self.cookies)
        options = {"headers": self.token} if api else {}
        if api and method not in {"GET", "HEAD"}:
            options["content_type"] = "application/json"
        wrote = []

        def note(execute, sql, *rest):
            if re.match("INSERT|UPDATE|DELETE", sql) and not re.search("_session|last_used", sql):
                wrote.append(sql)
            return execute(sql, *rest)

        with transaction.atomic(), connection.execute_wrapper(note):
            response = getattr(self.client, method.lower())(url, data or {}, **options)
            response.body, response.wrote = response.getvalue().decode(errors="replace"), wrote
            transaction.set_rollback(True)
        response.said = f"{method} {url}: {response.status_code}"
        _check_policy(response)
        return response


def _check_policy(response):
    policy = response["Content-Security-Policy"]
    assert set(policy.split("; ")) == {
        "default-src 'self'",
        "img-src 'self' data:",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'self'",
        "frame-ancestors 'none'",
    }, response.said
    saved = response.get("Content-Disposition", "").startswith("attachment")
    if response.status_code == 200 and "text/html" in response["Content-Type"] and not saved:
        Blocked(response.said).feed(response.body)


class Blocked(HTMLParser):
    """Fails on whatever the policy would make a browser refuse."""

    def __init__(self, said):
        super().__init__()
        self.said = said

    def handle_starttag(self, tag, attributes):
        given = {name: value or "" for name, value in attributes}
        fetched = given.get("href" if tag == "link" else "src", "/")
        blocked = [
            tag == "style",
            tag == "script" and "src" not in given and given.get("type") != "application/json",
            any(re.match("style$|on[a-z]+$|hx-on", name) for name in given),
            given.get("href", "").startswith("javascript:"),
            not re.match("/(?!/)|data:", fetched),
        ]
        assert not any(blocked), f"{self.said} has {self.get_starttag_text()}"
