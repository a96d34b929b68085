from playwright.sync_api import expect

from tests.annotation.judged import INVENTED
from tests.processes import kpa


def test_an_analyst_draws_a_sample_with_the_real_worker_and_launches_it(admin_page, server):
    page, file = admin_page, INVENTED["Hotels"]
    assert kpa(server.data_dir, "import_reviews", file, "--domain", "Inns").returncode == 0
    page.get_by_role("link", name="Campaigns").click()
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name").fill("Good key points")
    page.get_by_label("Hourly rate").fill("12")
    page.get_by_label("Inns").check()
    page.get_by_label("How many").fill("23")
    page.get_by_role("button", name="Create draft").click()
    expect(page.get_by_text("12.50 USD")).to_be_visible()
    page.get_by_role("button", name="Launch").click()
    expect(page.get_by_text("0 of 230")).to_be_visible()
