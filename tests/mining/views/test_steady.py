from io import BytesIO
from zipfile import ZipFile

import pytest
from django.test import Client

from mining.services import ledgers, recount
from mining.services.reports import links
from tests.reported import add, reported_domain, some


@pytest.fixture
def domain(db):
    return reported_domain([*some("First Inn", 3, 10), *some("Last Inn", 2, 10)])


def arrive(domain):
    add(domain, some("Last Inn", 7, 7))
    recount.revise(domain.analysis)


@pytest.mark.parametrize(
    "path",
    [
        "/domains/hotels/",
        "/domains/hotels/reports/summary.html",
        "/domains/hotels/exports/report.html",
        "/shared/{key}/",
        "/shared/{key}/report.html",
    ],
)
def test_a_page_or_file_is_made_again_if_reviews_arrive_while_it_is_made(
    domain, analyst, analyst_client, monkeypatch, path
):
    key, real = links.create(domain, "summary", "", analyst).key, ledgers.of

    def interrupted(analysis):
        monkeypatch.undo()
        stale = real(analysis)
        arrive(domain)
        return stale

    monkeypatch.setattr(ledgers, "of", interrupted)
    client = Client() if "{key}" in path else analyst_client
    shown = client.get(path.format(key=key)).getvalue().decode()
    assert ("27 reviews" in shown, "20 reviews" in shown) == (True, False)


def test_a_download_that_is_under_way_keeps_to_the_revision_that_it_began_with(
    domain, analyst_client
):
    names = "reports/changes.zip", "exports/report.html", "exports/summary.csv"
    started = [analyst_client.get(f"/domains/hotels/{name}") for name in names]
    arrive(domain)
    domain.businesses.filter(name="Last Inn").update(name="Renamed")
    zipped, *texts = (it.getvalue() for it in started)
    archive = ZipFile(BytesIO(zipped))
    texts.append(archive.read(archive.namelist()[-1]))
    assert [(b"Last Inn" in it, b"Renamed" in it) for it in texts] == [(True, False)] * 3
    assert b"2 of 10" in texts[-1]
