import csv
import json
import re
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from mining.services.reports import files
from tests.analysed import DIRTY
from tests.reported import built, reported_domain, some

NAMES = ['=HYPERLINK("x")', "@Café <b>\x0b", "../../up"]


@pytest.fixture
def domain(db):
    return reported_domain([it for n, name in enumerate(NAMES) for it in some(name, 9 - n, 10)])


def content(report, extension):
    return b"".join(files.file(report, extension).pieces)


def test_every_format_holds_the_same_figures_and_no_formula(domain):
    report = built(domain, "ranking")
    data = json.loads(content(report, "json"))["tables"]["ranking"]
    assert [(it["business"], it["percent"]) for it in data] == [
        *zip(NAMES, (90, 80, 70), strict=True)
    ]

    lines = csv.DictReader(StringIO(content(report, "csv").decode("utf-8-sig")))
    rows = [it for it in lines if it["table"] == "ranking"]
    assert [it["business"] for it in rows] == [f"'{NAMES[0]}", f"'{NAMES[1]}", NAMES[2]]
    assert [float(it["low"]) for it in rows] == [it["low"] for it in data]

    book = load_workbook(BytesIO(content(report, "xlsx")))
    header, first, *_ = book["ranking"].values
    assert dict(zip(header, first, strict=True)) == data[0]
    assert not [it for sheet in book for row in sheet for it in row if it.data_type == "f"]

    html = content(report, "html").decode()
    assert re.findall(r"<b>([\d.]+%)</b>", html) == ["90.0%", "80.0%", "70.0%"]
    assert "@Café &lt;b&gt;" in html


def test_an_html_file_needs_nothing_else_and_leads_to_its_own_sentences(domain):
    html = content(built(domain, "summary"), "html").decode()
    targets = re.findall(r'(?:href|src)="([^"]*)"', html)
    assert targets
    assert all(f'id="{it.removeprefix("#")}"' in html for it in targets)
    # Nine of ten say it in the same words, and are quoted once for it and once for its theme.
    assert html.count(f'<q dir="auto">{DIRTY}</q>') == 2


def test_what_changed_comes_with_a_file_for_each_business(domain):
    archive = ZipFile(BytesIO(content(built(domain, "changes"), "zip")))
    names = [re.sub(r"\d+", "N", it) for it in archive.namelist()]
    own = [f"businesses/{it}-N.html" for it in ("hyperlinkx", "café-b", "up")]
    assert names == ["what-changed.html", "what-changed.xlsx", *own]
    last = archive.read(archive.namelist()[-1]).decode()
    assert "7 of 10" in last
    assert "Café" not in last
