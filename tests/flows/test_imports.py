from playwright.sync_api import expect

from tests.processes import wait_for

SURVEY = "wing,rating,date,comment\nEast,6,01/02/2026,The soup was hot.\nWest,2,03/02/2026,Cold.\n"


def test_an_analyst_answers_questions_corrects_the_reading_imports_and_undoes(admin_page, server):
    page = admin_page
    page.goto("/domains/new/")
    page.get_by_label("Name").fill("Inns")
    page.get_by_role("button", name="Create domain").click()
    page.goto("/domains/inns/imports/new/")
    file = {"name": "survey.csv", "mimeType": "text/csv", "buffer": SURVEY.encode()}
    page.get_by_label("Review files").set_input_files(file)
    page.get_by_role("button", name="Upload and preview").click()

    page.get_by_label("up to 10", exact=True).check()
    page.get_by_role("radio", name="Day first").check()
    page.get_by_role("button", name="Answer").click()
    expect(page.get_by_text("3 of 5 stars")).to_be_visible()
    page.get_by_text("Correct the reading").click()
    page.get_by_label("Business", exact=True).select_option("wing")
    page.get_by_role("button", name="Update preview").click()
    expect(page.get_by_role("cell", name="West")).to_be_visible()

    page.get_by_label("Analyse them afterwards").uncheck()
    page.get_by_role("button", name="Import reviews").click()
    wait_for(lambda: page.goto("/domains/inns/imports/") and page.get_by_text("Added").count())
    wait_for(lambda: not any(server.data_dir.glob("files/uploads/*")))
    wait_for(lambda: page.goto("/domains/inns/") and not page.get_by_text("under way").count())
    page.goto("/domains/inns/imports/")
    page.get_by_text("Undo", exact=True).click()
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("Undid the import of survey.csv.")).to_be_visible()
