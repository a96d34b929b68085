from playwright.sync_api import expect

from tests.annotation.judged import INVENTED
from tests.processes import kpa


def test_an_analyst_samples_with_the_real_worker_and_reads_the_curves(admin_page, server, tmp_path):
    page, file = admin_page, INVENTED["Hotels"]
    assert kpa(server.data_dir, "import_reviews", file, "--domain", "Inns").returncode == 0
    page.goto("/domains/inns/evaluations/")
    page.get_by_label("KPA: Each business").uncheck()
    page.get_by_label("One to five colleagues").check()
    page.get_by_label("Pairs for each").fill("40")
    page.get_by_role("button", name="Draw the sample").click()
    page.get_by_role("row", name="RKPA-Base, RKPA-FT").get_by_role("link").click()
    expect(page.get_by_text("Nobody has judged the matches yet")).to_be_visible()

    # A simulated annotator, who says yes to everything.
    pairs = page.request.get("/domains/inns/evaluations/1/exports/pairs.csv").text().splitlines()
    items = {line.split(",")[2] for line in pairs[1:]}
    answers = tmp_path / "simulated.csv"
    answers.write_text("item,annotator,match\n" + "".join(f"{it},a,yes\n" for it in items))
    page.goto("/campaigns/1/import/")
    page.get_by_label("File of judgments").set_input_files(answers)
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="an evaluation of Inns").click()
    expect(page.get_by_role("img", name="Precision against")).to_have_count(2)
    expect(page.get_by_role("row", name="RKPA-FT")).to_contain_text("40 of 40")
