"""Oversized and unstorable requests, through the real web server where it matters."""

import json
import socket
import threading
from contextlib import suppress
from http.client import HTTPConnection, HTTPResponse

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import resolve
from waitress import wasyncore

from kpa_server import web
from kpa_server.accounts.services import create_token
from mining.formats.limits import BODY_BYTES, GB, MB
from tests.annotators import running_campaign
from tests.conftest import signed_in

IMPORTS = "/api/v1/domains/hotels/imports/"
PAGE = "/domains/hotels/imports/new/"


@pytest.fixture
def address(transactional_db, hotels):
    listener = web.listen(web.LOOPBACK, 0)
    server = web.server(listener)
    thread = threading.Thread(target=server.run)
    thread.start()
    yield listener.getsockname()
    server.task_dispatcher.shutdown()
    # An earlier pull may wake the loop, which then closes the trigger before this one is written.
    with suppress(OSError):
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
    thread.join()


def token(user):
    return {"Authorization": f"Bearer {create_token(user, 'tests')}"}


def cookie(user):
    name = settings.SESSION_COOKIE_NAME
    return {"Cookie": f"{name}={signed_in(user).cookies[name].value}"}


def announce(address, path, size, headers, kind=MULTIPART_CONTENT):
    """The answer to headers alone: 100 if the server wants the body."""
    headers = {"Host": "localhost", "Content-Type": kind, "Content-Length": size} | headers
    lines = [f"POST {path} HTTP/1.1", "Expect: 100-continue"]
    lines += [f"{name}: {value}" for name, value in headers.items()]
    with socket.create_connection(address, 30) as connection:
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        if connection.recv(12, socket.MSG_PEEK).endswith(b"100"):
            return 100, ""
        (response := HTTPResponse(connection)).begin()
        return response.status, response.read().decode()


def test_only_an_analysts_upload_may_be_large(address, analyst, annotator):
    for path, headers in ((IMPORTS, token(analyst)), (PAGE, cookie(analyst))):
        assert announce(address, path, 6 * GB, headers) == (100, "")
    refused = [
        (IMPORTS, 6 * GB, {}, "sign in as an analyst"),
        (IMPORTS, 5 * MB, {"Authorization": "Bearer unknown"}, "sign in as an analyst"),
        (PAGE, 5 * MB, cookie(annotator), "sign in as an analyst"),
        (PAGE, 9 * GB, cookie(analyst), "larger than 8 GB. Gzip"),
        ("/api/v1/campaigns/", 101 * MB, token(analyst), "larger than 100 MB"),
        ("/api/v1/domains/", 5 * MB, token(analyst), "larger than 4 MB"),
        ("/accounts/login/", 5 * MB, {}, "larger than 4 MB"),
        ("/nowhere/", 5 * MB, {}, "larger than 4 MB"),
    ]
    for path, size, headers, cause in refused:
        status, text = announce(address, path, size, headers)
        assert (status, cause in text) == (413, True), (path, text)
    assert announce(address, IMPORTS, 5 * MB, token(analyst), "application/json")[0] == 413


def test_a_body_of_unknown_length_has_the_same_allowance(address, analyst, hotels):
    file = SimpleUploadedFile("reviews.csv", b"text\n" + b"The soup was hot.\n" * 300_000)
    body = encode_multipart(BOUNDARY, {"files": file})

    def send(headers, size):
        connection = HTTPConnection(*address, timeout=30)
        headers |= {"Content-Type": MULTIPART_CONTENT, "Transfer-Encoding": "chunked"}
        chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(body), body)
        connection.request("POST", IMPORTS, chunked[:size], headers)
        return connection.getresponse().status

    assert send({}, BODY_BYTES) == 413
    assert send(token(analyst), None) == 201
    assert hotels.imports.get().uploads.get().file.size == file.size


def test_every_route_that_takes_files_has_room_for_them(api):
    schema = api.get("/api/v1/schema/?format=json").json()
    shapes = schema["components"]["schemas"]
    with_files = [name for name, shape in shapes.items() if '"binary"' in json.dumps(shape)]
    endpoints = {
        resolve(path.format(slug="a", campaign=1)).view_name
        for path, operations in schema["paths"].items()
        if any(f'/{name}"' in json.dumps(operations) for name in with_files)
    }
    pages = [
        template
        for template in (settings.ASSETS / "templates").rglob("*.html")
        if "multipart/form-data" in template.read_text()
    ]
    assert endpoints == {name for name in settings.UPLOAD_VIEWS if "." in name}
    assert len(pages) == len(settings.UPLOAD_VIEWS) - len(endpoints)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"name": "a\\u0000"}', "“name” holds a NUL"),
        ('{"name": "Inns", "more": [{"\\ud83d": 1}]}', "half of a character"),
        ('{"name": 1e999}', "too large a number"),
        ('{"name": 9223372036854775808}', "too large a number"),
        ('{"name": NaN}', "JSON parse error"),
        (json.dumps({"name": "a" * 50_001}), "more than 50,000 characters"),
        ("[" * 21 + "]" * 21, "nested more than 20"),
        ("[" * 100_000, "nested more than 20"),
    ],
    ids=range(8),
)
def test_json_that_nothing_could_store_is_refused(api, body, cause):
    response = api.post("/api/v1/domains/", body, content_type="application/json")
    assert (response.status_code, cause in response.json()["detail"]) == (400, True)


@pytest.mark.parametrize("path", ["/api/v1/domains/", "/domains/new/"])
def test_forms_and_query_strings_have_limits_too(analyst_client, path):
    files = [SimpleUploadedFile("a.csv", b"a") for _ in range(101)]
    answers = {
        "holds a NUL": analyst_client.get(path, {"page": "\0"}),
        "50,000 characters": analyst_client.post(path, {"name": "a" * 50_001}),
        "32,000 characters": analyst_client.get(path, {"page": "1" * 32_000}),
        "5,000 values": analyst_client.post(path, {"name": ["a"] * 5001}),
        "100 files": analyst_client.post(path, {"name": files}),
    }
    for cause, response in answers.items():
        assert (response.status_code in {400, 414}, cause in response.text) == (True, True), cause
        assert response["Content-Type"].startswith("application/json") == ("api" in path)


@pytest.mark.parametrize(
    ("method", "path", "field", "statuses"),
    [
        # SQLite cannot look the number up, and PostgreSQL finds nothing.
        ("post", "/campaigns/new/", "domains", {400, 404}),
        ("get", "/admin/axes/accesslog/", "attempt_time__year", {200, 400}),
    ],
)
def test_a_number_too_large_for_a_form_or_the_admin_is_no_server_error(
    admin, method, path, field, statuses
):
    assert getattr(signed_in(admin), method)(path, {field: "9" * 19}).status_code in statuses


def test_an_id_too_long_for_python_to_read_names_nothing(analyst_client):
    path = f"/campaigns/{running_campaign().pk}/labels/"
    assert analyst_client.post(path, {"item": "9" * 5000}).status_code == 404
