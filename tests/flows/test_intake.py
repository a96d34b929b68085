"""Asking, local key points, themes, merging and arriving reviews, with real workers and models."""

from playwright.sync_api import expect

from tests.growing import FOREIGN, ROWS, file_of
from tests.matched import BREAKFAST, DIRTY, KEY_POINTS, NOISY
from tests.processes import kpa
from tests.review_files import table


def click(page, name):
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


def test_an_analyst_asks_promotes_groups_merges_and_adds_reviews(admin_page, server, tmp_path):
    page = admin_page
    reviews, points = tmp_path / "reviews.csv", tmp_path / "points.csv"
    reviews.write_text(file_of(ROWS))
    points.write_text(table(("key_point", "polarity"), *KEY_POINTS.items()))
    options = "--domain", "Inns", "--key-points", points, "--out", tmp_path / "out"
    done = kpa(server.data_dir, "analyze", reviews, *options)
    assert done.returncode == 0, done.stderr

    page.goto("/domains/inns/ask/")
    page.get_by_label("Ask about anything").fill(BREAKFAST)
    page.keyboard.press("Enter")
    expect(page.locator("#finding")).to_contain_text("30.0%")
    expect(page.locator("mark")).to_have_count(3)

    click(page, "Harbour Inn")
    page.locator("#local").get_by_role("link", name="breakfast").click()
    expect(page.locator("mark")).to_have_count(2)
    click(page, "Add to the draft")
    expect(page.locator(".positive .row", has_text="breakfast").first).to_contain_text("added")

    for text in (NOISY, DIRTY):
        page.get_by_role("checkbox", name=text).check()
    page.keyboard.press("g")
    page.keyboard.type("Rooms")
    page.keyboard.press("Enter")
    expect(page.locator(".row .theme")).to_have_text(["Rooms", "Rooms"])

    page.goto("/domains/inns/businesses/")
    click(page, "Rename, merge or group them")
    for name in ("Harbour Inn", "Alpine Lodge"):
        page.get_by_role("checkbox", name=name).check()
    click(page, "Merge the ticked")
    click(page, "Merge")
    click(page, "Edit Harbour Inn")
    page.get_by_label("Name").fill("The Quay")
    click(page, "Save")

    more = table(
        ("business", "text", "trip"), *(("Alpine Lodge", it, "Solo") for it in (NOISY, FOREIGN))
    )
    reviews.write_text(more, encoding="utf-8")
    page.goto("/domains/inns/imports/new/")
    page.locator("[name=files]").set_input_files(reviews)
    page.locator("main form button").first.click()
    page.get_by_role("group", name="Keep to filter by").get_by_label("trip").check()
    click(page, "Import reviews")
    expect(page.locator("main")).to_contain_text("1 not in English")
    page.goto("/domains/inns/businesses/?column.trip=Solo")
    expect(page.locator("tbody th")).to_have_text(["The Quay"])
