"""From a file of reviews to the sentences behind a number, with a real worker and real models."""

import csv
import re
from importlib.resources import files

from playwright.sync_api import expect

REVIEWS = files("mining") / "sample" / "invented_hotels.csv"
BUSINESS = "The Clanging Tram Hotel"
# The first analysis on a machine also downloads the models.
ANALYSIS_MS = 600_000


def rows_of_the_business(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row for row in csv.DictReader(file) if row["business"] == BUSINESS]


def test_an_analyst_goes_from_an_upload_to_a_key_points_sentences(admin_page):
    page, reviews = admin_page, rows_of_the_business(REVIEWS)
    page.get_by_role("link", name="New domain").click()
    page.get_by_label("Name").fill("Hotels")
    page.get_by_role("button", name="Create domain").click()

    page.get_by_role("link", name="Import reviews").click()
    page.get_by_label("Review files").set_input_files(REVIEWS)
    page.get_by_role("button", name="Upload and preview").click()
    expect(page.locator("main")).to_contain_text(BUSINESS)
    page.get_by_role("button", name="Import reviews").click()

    # The page follows both jobs by itself. Waiting for a failure too shows its reason at once.
    expect(page.get_by_role("progressbar").first).to_be_visible()
    done, failed = page.get_by_role("link", name="Choose a business"), page.get_by_role("alert")
    expect(done.or_(failed)).to_be_visible(timeout=ANALYSIS_MS)
    assert failed.all_inner_texts() == []
    with page.expect_download() as download:
        page.get_by_role("link", name="summary.csv").click()
    exported = {row["key_point"]: row for row in rows_of_the_business(download.value.path())}

    done.click()
    page.get_by_role("searchbox").fill("tram")
    page.keyboard.press("Enter")
    expect(page.get_by_role("rowheader")).to_have_text([BUSINESS])
    page.get_by_role("link", name=BUSINESS).click()

    for polarity in ("Positive", "Negative"):
        side = page.get_by_role("region", name=f"{polarity} key points")
        expect(side).to_contain_text(f"% of {len(reviews)} reviews")
        first = side.get_by_role("listitem").first
        key_point, count = re.match(r"(?s)(.+?)\n.*\n(\d+) review", first.inner_text()).groups()
        assert exported[key_point]["reviews"] == count

        first.click()
        expect(page.get_by_role("heading", level=1)).to_contain_text(key_point)
        expect(page.locator("main")).to_contain_text(f"{count} of {len(reviews)} reviews")
        expect(page.locator(".reviews > li:has(mark)")).to_have_count(min(int(count), 25))
        for sentence in page.locator("mark").all_text_contents():
            assert any(sentence in review["text"] for review in reviews)
        page.go_back()

    page.get_by_role("link", name="opinions that these key points miss").click()
    expect(page.get_by_role("heading", name="What matched nothing")).to_be_visible()
    expect(page.locator("mark").first).to_be_visible()

    page.get_by_label("Key point").first.select_option(index=1)
    page.get_by_role("button", name="Give").first.click()
    expect(page.get_by_role("status")).to_contain_text("counts for")
    page.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status")).to_have_text("The correction is undone.")
