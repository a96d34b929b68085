"""The whole loop, with real workers and models, on invented reviews and simulated annotators."""

import re
from random import Random

from playwright.sync_api import expect

from annotation.crowd.simulation import SimulatedAnnotator
from annotation.crowd.tasks import QUALITY
from tests.annotation.judged import BAD, GOOD, INVENTED
from tests.annotators import HttpAnnotator
from tests.flows.test_editor import click, press, summarised, write
from tests.processes import wait_for

INNS = "/domains/inns/"
# A house rule that no shipped model would guess: people and food are not key points here.
UNWANTED = re.compile(
    "staff|reception|desk|manager|service|breakfast|food|coffee|buffet", re.IGNORECASE
)
CAMPAIGN = {
    "name": "House rule",
    "task": "quality",
    "domains": ["inns"],
    "size": 200,
    "batch_size": 100,
    "judgments_per_item": 4,
    "min_partners": 2,
    "check_share": 0,
    "pass_mark": 0,
}
ADDED = "The trams kept us awake."


def api(page, path, body=None):
    """As the signed-in user. With a body it is a POST."""
    token = next(it["value"] for it in page.context.cookies() if "csrf" in it["name"])
    method, headers = "GET" if body is None else "POST", {"X-CSRFToken": token}
    answer = page.request.fetch(f"/api/v1/{path}", method=method, headers=headers, data=body)
    assert answer.ok, answer.text()
    return answer.json()


def settle(page):
    """Wait until the worker has done all of the domain's jobs."""
    page.goto(INNS)
    expect(page.get_by_text("under way")).to_have_count(0)
    assert {job["status"] for job in api(page, "domains/inns/jobs/")["results"]} == {"done"}


def honest(item):
    return BAD if UNWANTED.search(item["text"]) else GOOD


def label(server, key, choose):
    annotator = HttpAnnotator(server.url, key)
    while annotator.standing["items"]:
        annotator.answer(choose)


def test_labels_change_which_key_points_are_mined_and_a_summary_is_published(admin_page, server):
    page = admin_page
    api(page, "domains/", {"name": "Inns", "sandbox": True})
    page.goto(f"{INNS}imports/new/")
    page.get_by_label("Review files").set_input_files(INVENTED["Hotels"])
    click(page, "Upload and preview")
    click(page, "Import reviews")
    expect(page.locator(".stats")).to_contain_text("mined, not approved")
    before = summarised(page)
    assert len([*filter(UNWANTED.search, before)]) >= 2

    # A random clicker is excluded, and someone else does that share of the work.
    campaign = f"campaigns/{api(page, 'campaigns/', CAMPAIGN)['id']}/"
    settle(page)
    api(page, f"{campaign}launch/", {})
    key = re.search(r"/join/([\w-]+)/", str(api(page, campaign)["links"]))[1]
    clicker, random = SimulatedAnnotator(None), Random(0)
    questions = QUALITY.questions
    label(server, key, lambda _: {q.name: clicker.answer("", q.values, random) for q in questions})
    for _ in range(7):
        label(server, key, honest)

    def statuses():
        return sorted(it["status"] for it in api(page, f"{campaign}annotators/")["results"])

    wait_for(lambda: "excluded" in statuses())
    label(server, key, honest)
    api(page, f"{campaign}close/", {})
    assert statuses() == ["excluded"] + ["included"] * 8

    page.goto("/admin/mining/domain/")
    page.locator("[name=_selected_action]").check()
    page.locator("[name=action]").select_option(label="Retrain key point quality and re-mine")
    click(page, "Go")
    counts = page.get_by_role("row", name="Sandbox campaign “House rule”").get_by_role("cell")
    expect(counts.last).to_have_text("200")
    page.get_by_label("Trainer").select_option("head")
    click(page, "Retrain 1 domain")
    click(page, "Follow its progress")
    settle(page)
    after = summarised(page)
    assert len([*filter(UNWANTED.search, after)]) <= len([*filter(UNWANTED.search, before)]) / 2
    assert len(after) >= len(before) / 2
    click(page, "Key point quality, version 1")
    expect(page.locator("main")).to_contain_text("Better than the shipped model")
    expect(page.get_by_role("img", name="Precision against recall")).to_be_visible()

    page.goto(f"{INNS}versions/")
    click(page, "Allow self-approval")
    click(page, "Editor")
    click(page, "Start editing")
    expect(page.locator(".row").first).to_contain_text(re.compile(r"\d+ reviews"))
    press(page, "l")
    write(page, "a", f"{ADDED}\n")
    expect(page.locator(".negative .row").last).to_contain_text(ADDED)
    press(page, "s")
    click(page, "Submit for review")
    click(page, "Approve")
    click(page, "Publish")
    expect(page.locator(".stats")).to_contain_text("curated and approved")
    assert summarised(page) == after | {ADDED}
    # Publishing matched the reviews again, and kept the retrained model.
    click(page, "Models")
    expect(page.locator("main")).to_contain_text("In use: version 1")
    expect(page.get_by_text("made with another model")).to_have_count(0)
