"""No request is answered with 500. KPA_TEST_DEPTH=10 tries 100 times as many."""

import os
import re
import traceback
from collections import defaultdict
from contextlib import contextmanager
from copy import deepcopy
from html.parser import HTMLParser
from itertools import product
from operator import itemgetter
from pprint import pformat
from random import Random
from urllib.parse import parse_qsl, urljoin, urlsplit

import pytest
import schemathesis
from django.core import signals
from django.db import close_old_connections, transaction
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable

from annotation.services.evidence import answering, asking
from kpa_server.accounts.services import create_token
from kpa_server.wsgi import application
from mining.services import filters
from tests.addresses import addresses, choices, furnish, routes
from tests.conftest import signed_in

DEPTH = int(os.environ.get("KPA_TEST_DEPTH", "1"))
TRIES = 200 * DEPTH**2
JSON = "application/json"
SHARED = {*filters.NAMES, "page", "page_size"}
DATES = ("from", "to")
TEXTS = [
    *(
        "",
        " ",
        "\0",
        "a\0b",
        "-1",
        "0",
        "1.5",
        "nan",
        "inf",
        "1e999",
        "²",
        "٣",
        "9" * 19,
        "9" * 5000,
    ),
    *(str(2**31), str(2**63 - 1), "é" * 301, "a" * 3000, "a\r\nb", "(", "%", "🙂", "..", "[]"),
    *("0001-01-01", "9999-12-31", "business:", f"business:{'9' * 30}", "a=\0&b=%00", "hex", "idna"),
]
VALUES = [
    *TEXTS,
    None,
    True,
    -1,
    2**31,
    2**63 - 1,
    10**30,
    1e308,
    "\ud83d",
    [],
    [[]],
    {},
    {"a": {}},
]
VALUES += [[None], [2**63 - 1], ["9" * 30], {"match": []}, {"match": 1e308}]


@pytest.fixture
def parts(admin, monkeypatch):
    monkeypatch.setattr(asking, "send", answering.answer)
    return furnish(admin)


@pytest.fixture
def crashes():
    """Where each exception came from, with the last request that raised it."""
    found = {}

    def note(request, **_):
        lines = traceback.format_exc().splitlines()
        ours = [it for it in lines if "File" in it and "site-packages" not in it]
        found[*ours[-1:], lines[-1][:120]] = f"{request.method} {request.get_full_path()[:200]}"

    signals.got_request_exception.connect(note)
    yield found
    signals.got_request_exception.disconnect(note)


@pytest.fixture
def undone(parts, settings):
    """Wraps a request, so that one which deletes something leaves it for the next."""
    files = {it: it.read_bytes() for it in settings.MEDIA_ROOT.rglob("*") if it.is_file()}
    ends = signals.request_started, signals.request_finished

    @contextmanager
    def wrap():
        # As Django's own client does, or each request would close the test's connection.
        for signal in ends:
            signal.disconnect(close_old_connections)
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        for signal in ends:
            signal.connect(close_old_connections)
        for path in (it for it in files if not it.exists()):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(files[path])

    return wrap


def test_the_schema_has_every_route_of_the_api(api):
    def bare(paths):
        return {re.sub(r"[<{]\w+[>}]", "", it) for it in paths if it.startswith("/api/")}

    described = bare(api.get("/api/v1/schema/?format=json").json()["paths"])
    assert bare(routes()) - described == {"/api/v1/docs/", "/api/v1/schema/"}


def test_schemathesis_finds_no_server_error(admin, api, parts, undone, crashes):
    described = api.get("/api/v1/schema/?format=json").json()
    schema = schemathesis.openapi.from_dict(described)
    schema.app = application
    headers = {"Authorization": f"Bearer {create_token(admin, 'tests')}"}
    statuses, accepted, random = defaultdict(set), {}, Random(0)

    def send(case):
        with undone():
            status = case.call(headers=headers).status_code
        statuses[case.operation.label].add(status)
        return status

    def generated(case):
        """With real ids, since generated ones name nothing."""
        case.path_parameters = real_ids(case.operation, parts, random.choice)
        for values in (it for it in (case.query, case.body) if isinstance(it, dict)):
            values |= {name: parts[name][0] for name in values.keys() & parts.keys()}
        if send(case) < 300:
            accepted.setdefault(case.operation.label, case)

    options = {"database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}
    quick = settings(max_examples=2 * DEPTH, phases=[Phase.generate], **options)
    operations = [it.ok() for it in schema.get_all_operations()]
    for operation, mode in product(operations, schemathesis.GenerationMode):
        try:
            seed(0)(quick(given(operation.as_strategy(generation_mode=mode))(generated)))()
        except Unsatisfiable:
            assert mode == schemathesis.GenerationMode.NEGATIVE

    # Generated values are seldom those that do harm, so each field also gets these.
    tries = [
        it
        for operation in operations
        for it in spoilt(operation, accepted.get(operation.label), described, parts)
    ]
    for operation, request in random.sample(tries, min(TRIES, len(tries))):
        send(operation.Case(**request))
    assert not crashes, pformat(crashes, width=200)
    assert {label for label, seen in statuses.items() if max(seen) >= 500} == set()
    assert {label for label, seen in statuses.items() if seen <= {401, 403, 404}} == set()


def real_ids(operation, parts, pick):
    known = choices(operation.path.replace("{id}", "{pk}").translate({123: "<", 125: ">"}), parts)
    return {"id" if name == "pk" else name: pick(values) for name, values in known.items()}


def by_hand(parts):
    """Good bodies that generation does not find, by the last word of their route."""
    point, revision = parts["key_point"][0], parts["revision"][0]
    edit = {"action": "rephrase", "ids": [point], "text": "Kind staff.", "revision": revision}
    known = {"role": "check", "text": "Hot", "key_point": "Hot", "expected": {"match": "yes"}}
    return {
        "edits": edit,
        "effect": edit,
        "known-items": known,
        "preview": {},
        "extend": {"domains": parts["slug"], "size": 5},
        "merge": {"businesses": [parts["business"][0] + 1]},
        "regions": {"businesses": parts["business"], "region": "Hills"},
        "trainings": {"part": "sentiment"},
        "answers": {"id": parts["offered"][0], "answers": {"match": "yes"}},
    }


def spoilt(operation, good, described, parts):
    """Requests that differ from an accepted one, if there is any, in one field."""
    path = good.path_parameters if good else real_ids(operation, parts, itemgetter(0))
    definition = described["paths"][operation.path][operation.method]
    parameters = definition.get("parameters", ())
    needed = {it["name"]: parts[it["name"]][0] for it in parameters if it["name"] == "statement"}
    for field in parameters:
        # The filters and paging are shared by many routes, and the pages try them too.
        if field["in"] == "query" and (
            field["name"] not in SHARED or "/sentences/" in operation.path
        ):
            for text in TEXTS:
                query = dict(good.query if good else needed) | {field["name"]: text}
                yield operation, {"path_parameters": path, "query": query}
    content = definition.get("requestBody", {}).get("content", {})
    if shape := content.get(JSON, {}).get("schema", {}).get("$ref"):
        fields = described["components"]["schemas"][shape.rpartition("/")[2]]["properties"]
        body = good.body if good and isinstance(good.body, dict) else {}
        body = {name: it for name, it in body.items() if name != "file"}
        body = by_hand(parts).get(operation.path.split("/")[-2], body)
        for name, value in product(fields, VALUES):
            sent = {"body": body | {name: value}, "media_type": JSON}
            yield operation, {"path_parameters": path, **sent}


class Forms(HTMLParser):
    """What a page offers to send: each form and link as a method, an address and values."""

    def __init__(self, address, text):
        super().__init__()
        self.address, self.found, self.buttons = address, [], defaultdict(list)
        self.values, self.select = {}, ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        given = defaultdict(str, {name: value or "" for name, value in attrs})
        name, value = given["name"], given["value"]
        if tag == "form":
            self.values = {}
            target = urljoin(self.address, given["action"] or given["hx-post"])
            method = "post" if given["method"].lower() == "post" or given["hx-post"] else "get"
            self.found.append((method, urlsplit(target).path, self.values))
        elif tag == "a" and given["href"].startswith(("/", "?")) and "?" in given["href"]:
            link = urlsplit(urljoin(self.address, given["href"]))
            self.found.append(("get", link.path, dict(parse_qsl(link.query))))
        elif tag == "option":
            if "selected" in given or self.values.get(self.select) is None:
                self.values[self.select] = value
        elif not name or name == "csrfmiddlewaretoken":
            pass
        elif tag == "select":
            self.select = name
        elif tag == "button" or given["type"] == "submit":
            self.buttons[id(self.values)].append({name: value})
        elif tag in {"input", "textarea"} and (name not in self.values or "checked" in given):
            self.values[name] = value or ("Some" if "required" in given else "")


def offered(client, parts, undone):
    """Each different request once, by its method, address, button and names."""
    found = {}
    for route in routes():
        for address in [] if route.startswith("/api/") else addresses(route, parts):
            with undone():
                page = client.get(address)
            if page.streaming or "html" not in page.get("Content-Type", ""):
                continue
            forms = Forms(address, page.text)
            for method, path, values in [("get", address, {"page": "1"}), *forms.found]:
                for button in forms.buttons[id(values)] or [{}]:
                    found[method, path, *button.values(), *values] = method, path, values | button
    return found.values()


def test_no_form_or_query_string_causes_a_server_error(admin, parts, undone, crashes):
    client, random = signed_in(admin), Random(0)
    client.raise_request_exception, cookies = False, deepcopy(client.cookies)
    requests = [it for it in offered(client, parts, undone) if it[2]]
    fields = {
        (it[0], resolve(it[1]).route, name, name in DATES and it[1]): (*it, name)
        for it in requests
        for name in it[2]
    }
    tries = [(*field, text) for field in fields.values() for text in TEXTS]
    for method, path, values, name, text in random.sample(tries, min(TRIES, len(tries))):
        with undone():
            getattr(client, method)(path, values | {name: text})
        # It may have signed out.
        client.cookies = deepcopy(cookies)
    assert not crashes, pformat(crashes, width=200)
    assert len({path for method, path, _ in requests if method == "post"}) > 30
