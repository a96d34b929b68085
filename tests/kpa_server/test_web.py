"""Going public: the real web server, spoken to as a proxy would, and as anyone else might."""

import re
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from kpa_server import web
from kpa_server.settings import public
from mining.errors import InputError
from mining.services.reports import links
from tests import servers
from tests.annotators import running_campaign
from tests.processes import MANAGE, environment, kpa

URL = "https://kpa.example.org"
HOST = {"Host": "kpa.example.org"}
PROXIED = HOST | {"X-Forwarded-Proto": "https", "X-Forwarded-For": "203.0.113.9, 192.0.2.7"}


@contextmanager
def web_server(data_dir):
    """What it printed first, and a function that sends it a request."""
    with web.listen(web.LOOPBACK, 0) as free:
        port = free.getsockname()[1]
    command = [*MANAGE, "serve", "--no-workers", "--port", str(port)]

    def send(path, headers, form=None, source=web.LOOPBACK):
        connection = HTTPConnection(web.LOOPBACK, port, source_address=(source, 0))
        if form:
            headers = headers | {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        connection.close()
        return response

    with subprocess.Popen(command, env=environment(data_dir), stdout=subprocess.PIPE) as process:
        try:
            yield (process.stdout.readline() + process.stdout.readline()).decode(), send
        finally:
            process.terminate()


def test_one_setting_makes_it_fit_for_the_public(tmp_path, monkeypatch):
    monkeypatch.setenv("KPA_URL", f"{URL}/")
    check = kpa(tmp_path, "check", "--deploy", "--fail-level", "DEBUG")
    assert (check.returncode, "no issues (0 silenced)" in check.stdout) == (0, True), check.stderr
    with web_server(tmp_path) as (printed, send):
        assert f"{URL}/accounts/setup/" in printed
        assert send("/health/", {}).status == 200
        assert send("/campaigns/", HOST).headers["Location"] == f"{URL}/campaigns/"
        assert send("/accounts/login/", PROXIED | {"Host": "other.example.org"}).status == 400
        # Another loopback address stands for a visitor who reaches the port and poses as the proxy.
        assert send("/accounts/login/", PROXIED, source="127.0.0.2").status == 301

        page = send("/accounts/login/", PROXIED)
        assert page.headers["Strict-Transport-Security"].startswith("max-age=15552000")
        assert "Secure" in page.headers["Set-Cookie"]
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
        form = {"username": "nobody", "password": "wrong", "csrfmiddlewaretoken": token}
        headers = PROXIED | {"Cookie": page.headers["Set-Cookie"].partition(";")[0]}
        origins = (URL, "https://other.example.org")
        sent = [send("/accounts/login/", headers | {"Origin": it}, form).status for it in origins]
        assert sent == [200, 403]
    with servers.cursor(tmp_path) as rows:
        rows.execute("SELECT ip_address FROM axes_accessattempt")
        assert rows.fetchall() == [("192.0.2.7",)]


def test_without_it_no_proxy_is_believed_and_only_localhost_is_answered(client, db):
    with web.listen(web.LOOPBACK, 0) as listener:
        server = web.server(listener)
        assert (server.adj.trusted_proxy, server.adj.clear_untrusted_proxy_headers) == (None, True)
        server.task_dispatcher.shutdown()
        server.close()
    assert client.get("/accounts/login/", headers=HOST).status_code == 400


def test_links_that_are_handed_out_use_it(settings, analyst, analyst_client, api, hotels):
    settings.KPA_URL = URL
    campaign, link = running_campaign(), links.create(hotels, "summary", "", analyst)
    for client, root in ((analyst_client, ""), (api, "/api/v1")):
        assert f"{URL}/join/{campaign.key}/" in client.get(f"{root}/campaigns/{campaign.pk}/").text
        assert f"{URL}/shared/{link.key}/" in client.get(f"{root}/domains/hotels/links/").text


def test_a_public_server_beyond_loopback_must_be_told_its_proxy(settings):
    settings.KPA_URL = URL
    with pytest.raises(InputError, match="set KPA_PROXY"):
        web.listen("0.0.0.0", 0)
    with pytest.raises(InputError, match="takes an IP address"):
        web.listen("everywhere", 0)


@pytest.mark.parametrize("given", ["kpa.example.org", "http://a.org", f"{URL}/kpa", "https://*"])
def test_an_address_that_cannot_be_public_gets_one_clear_message(given):
    with pytest.raises(SystemExit, match="KPA_URL must be https://"):
        public.origin_and_host(given)


def test_the_address_is_spelt_as_browsers_send_it():
    assert public.origin_and_host(" HTTPS://KPA.example.org:443/ ") == (URL, "kpa.example.org")
    assert public.origin_and_host(f"{URL}:8443") == (f"{URL}:8443", "kpa.example.org")
