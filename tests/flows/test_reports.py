"""From a file of invented reviews to a decision that can be handed over, all in a browser."""

import csv
import json
import re
from zipfile import ZipFile

from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.flows.conftest import PATIENCE_MS
from tests.processes import kpa

CLEAN, DIRTY = "The bathroom was clean.", "The bathroom was dirty."
FRIENDLY = "The staff were friendly."
GRIM, TINY, FINE = "=Grim Inn", "Tiny Inn", "Fine Inn"
FRENCH = "Nous avons passé un très bon séjour dans cet hôtel, et le personnel était charmant."
# Business, year, how many, stars, text. The Grim Inn gets better.
REVIEWS = [
    (GRIM, 2023, 28, 1, DIRTY),
    (GRIM, 2023, 8, 4, FRIENDLY),
    (GRIM, 2024, 4, 2, DIRTY),
    (GRIM, 2024, 32, 5, FRIENDLY),
    (GRIM, 2024, 12, 5, "Good"),
    (GRIM, 2024, 1, 5, FRENCH),
    (TINY, 2024, 2, 1, DIRTY),
    (TINY, 2024, 2, 4, FRIENDLY),
    (FINE, 2023, 36, 5, CLEAN),
    (FINE, 2024, 36, 5, CLEAN),
]


def analyse(server, folder):
    rows = [
        (business, f"{group}-{n}", stars, f"{year}-{n % 12 + 1:02}-{n // 12 + 13}", text)
        for group, (business, year, count, stars, text) in enumerate(REVIEWS)
        for n in range(count)
    ]
    points = [(CLEAN, "positive"), (FRIENDLY, "positive"), (DIRTY, "negative")]
    tables = {
        "reviews.csv": [("business", "review_id", "stars", "date", "text"), *rows],
        "points.csv": [("key_point", "polarity"), *points],
    }
    for name, table in tables.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    options = "--domain", "Inns", "--out", folder / "out", "--key-points", folder / "points.csv"
    done = kpa(server.data_dir, "analyze", folder / "reviews.csv", *options)
    assert done.returncode == 0, done.stderr


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def downloaded(page, name, folder):
    with page.expect_download() as download:
        follow(page, name)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def rank_and_read(page):
    follow(page, "Reports")
    page.get_by_label("Key point").select_option(label=DIRTY)
    page.get_by_role("button", name="Rank").click()
    # 2 of 4 is the larger share, and the weaker evidence.
    expect(page.get_by_role("rowheader")).to_contain_text([GRIM, TINY, FINE])
    worst = page.get_by_role("row").filter(has_text=GRIM)
    expect(worst).to_contain_text("Above the rest")
    expect(worst).to_contain_text("72 reviews, without 12 bare verdicts; 1 not in English")
    worst.get_by_role("link", name="32 of 72").click()
    expect(page.locator("main")).to_contain_text("32 of 72 reviews (44.4%)")
    expect(page.locator("mark")).to_have_text([DIRTY] * 25)

    page.get_by_text("Filter the reviews").click()
    page.get_by_label("From", exact=True).fill("2024-01-01")
    page.get_by_role("checkbox", name="2", exact=True).check()
    page.get_by_role("button", name="Apply filters").click()
    expect(page.locator("main")).to_contain_text("4 of 4 reviews")
    page.go_back()


def track(page, folder):
    follow(page, "See the trend")
    trend = page.get_by_role("region", name="Over time")
    expect(trend).to_contain_text(
        re.compile(r"Falling\s+From 77.8% .* in 2023\s+to 11.1% .* in 2024")
    )
    expect(trend.get_by_role("img", name="by year")).to_be_visible()

    follow(page, "What changed")
    expect(page.get_by_role("region", name="2024 against 2023")).to_contain_text("Falling")
    page.get_by_text("Filter the reviews").click()
    follow(page, "Clear filters")
    expect(page.get_by_role("region", name="In single businesses")).to_contain_text(GRIM)
    archive = ZipFile(downloaded(page, "Download, with a file for each business", folder))
    assert sum(name.startswith("businesses/") for name in archive.namelist()) == 3


def explain(page):
    follow(page, "Low ratings")
    expect(page.locator("main")).to_contain_text("an association, not a cause")
    expect(page.locator("tbody tr").first).to_contain_text(
        re.compile(rf"{DIRTY}.*−3\.79", re.DOTALL)
    )

    follow(page, "Conflicting views")
    pair = page.get_by_role("listitem").filter(has_text=DIRTY)
    expect(pair).to_contain_text(re.compile(rf"{CLEAN} 48.6%.*{DIRTY} 23.0%", re.DOTALL))


def compare(page):
    follow(page, "Compare")
    distinctive = page.get_by_role("region", name="What is distinctive")
    for business, other in ((GRIM, "the rest of Inns"), (FINE, FINE)):
        page.get_by_label("Add a business or region").select_option(label=business)
        page.get_by_role("button", name="Compare").click()
        expect(page.get_by_role("heading", name=f"{GRIM} against {other}")).to_be_visible()
        expect(distinctive.get_by_role("listitem").filter(has_text=DIRTY)).to_contain_text(
            "More often"
        )


def share(page, stranger, folder):
    rows = json.loads(downloaded(page, "JSON", folder).read_bytes())["tables"]["comparison"]
    assert (GRIM, DIRTY, 32, 72) in [
        (r["side"], r["key_point"], r["reviews"], r["base"]) for r in rows
    ]
    assert f"'{GRIM},{DIRTY}" in downloaded(page, "CSV", folder).read_text("utf-8")
    cell = load_workbook(downloaded(page, "XLSX", folder))["comparison"]["A2"]
    assert (cell.value, cell.data_type) == (GRIM, "s")
    on_screen = page.locator(".share").all_text_contents()
    stranger.goto(downloaded(page, "HTML", folder).as_uri())
    assert stranger.locator(".share").all_text_contents() == on_screen

    page.get_by_role("button", name="Make a read-only link").click()
    stranger.goto(page.get_by_label("Address").input_value())
    assert stranger.locator(".share").all_text_contents() == on_screen
    stranger.get_by_role("link", name="32 of 72").click()
    expect(stranger.locator("blockquote")).to_have_text([DIRTY] * 25)
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_role("status")).to_contain_text("revoked")
    stranger.reload()
    expect(stranger.get_by_role("heading", name="This link does not open")).to_be_visible()


def test_an_analyst_ranks_tracks_explains_compares_and_shares(
    admin_page, browser, server, tmp_path
):
    analyse(server, tmp_path)
    admin_page.goto("/domains/inns/")
    rank_and_read(admin_page)
    track(admin_page, tmp_path)
    explain(admin_page)
    compare(admin_page)
    stranger = browser.new_page()
    stranger.set_default_timeout(PATIENCE_MS)
    share(admin_page, stranger, tmp_path)
