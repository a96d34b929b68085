from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.services.editor import drafts, review
from mining.services import key_points
from tests.analysed import DIRTY, NOISY, VIEW, unanalysed_domain
from tests.editing import edit, id_of, started, texts
from tests.matched import BREAKFAST, FRIENDLY

HOTELS = "/domains/hotels/"


def test_the_overview_leads_to_the_editor_and_then_to_the_review(analyst_client, hotels, analyst):
    assert "Curate the key points" in analyst_client.get(HOTELS).text
    draft = started(hotels, analyst)
    assert "Continue editing" in analyst_client.get(HOTELS).text
    review.submit(draft, analyst, 0)
    assert "Review the draft" in analyst_client.get(HOTELS).text
    assert analyst_client.get(f"{HOTELS}editor/").url == f"{HOTELS}drafts/{draft.pk}/review/"


def test_a_draft_starts_from_a_file_and_a_bad_file_says_why(analyst_client, hotels):
    def send(content):
        file = SimpleUploadedFile("list.csv", b"key_point,polarity\n" + content)
        return analyst_client.post(f"{HOTELS}editor/", {"source": "file", "file": file})

    assert "Write positive or negative" in send(b"Fine.,maybe\n").text
    send(b"Good sauna.,positive\n")
    assert texts(drafts.current(hotels)) == ["Good sauna."]


def test_a_domain_that_was_never_analysed_is_edited_without_numbers(analyst_client):
    url = f"/domains/{unanalysed_domain().slug}/"
    page = analyst_client.post(f"{url}editor/", {"source": "empty"}).url
    assert "No positive key points yet" in analyst_client.get(page).text
    assert "no evidence until" in analyst_client.get(f"{page}numbers/").text
    assert "No versions yet" in analyst_client.get(f"{url}versions/").text


def test_the_pages_escape_text_and_take_a_fixed_number_of_queries(analyst_client, hotels, analyst):
    def queries(number):
        text = f"<b>Point {number}</b>"
        edit(draft, analyst, "add", text=text, polarity="positive")
        review.comment(draft, analyst, id_of(draft, text), "<b>Note</b>")
        with CaptureQueriesContext(connection) as made:
            for path in (f"drafts/{draft.pk}/", f"drafts/{draft.pk}/review/", "versions/"):
                page = analyst_client.get(HOTELS + path).text
                assert "&lt;b&gt;Note" in page
                assert "<b>" not in page
        return len(made)

    draft = started(hotels, analyst)
    assert queries(1) == queries(2) == queries(3)


def test_a_merged_key_point_shows_the_wordings_that_it_stands_for(analyst_client, hotels, analyst):
    draft = started(hotels, analyst)
    edit(draft, analyst, "merge", NOISY, DIRTY)
    assert f"With “<bdi>{DIRTY}</bdi>”" in analyst_client.get(f"{HOTELS}drafts/{draft.pk}/").text


def test_a_refused_step_says_why_and_keeps_the_note(analyst_client, hotels, analyst, colleague):
    draft = started(hotels, analyst)
    edit(draft, colleague, "polarity", VIEW)
    sent = {"step": "submit", "revision": 0, "note": "My long note"}
    page = analyst_client.post(f"{HOTELS}drafts/{draft.pk}/review/", sent).text
    assert "edited since you read it" in page
    assert "My long note" in page


def test_the_only_analyst_is_offered_self_approval(analyst_client, hotels, analyst):
    review.submit(started(hotels, analyst), analyst, 0)
    page = analyst_client.get(f"{HOTELS}editor/", follow=True).text
    assert "only analyst" in page
    assert "<textarea" not in page
    page = analyst_client.post(f"{HOTELS}review-policy/", {"allow": "draft"}, follow=True).text
    assert 'value="approve"' in page


def test_a_discarded_draft_can_still_be_read(analyst_client, hotels, analyst):
    url = f"{HOTELS}drafts/{started(hotels, analyst).pk}/"
    assert "Start a draft" in analyst_client.post(f"{url}discard/", follow=True).text
    assert "Discarded" in analyst_client.get(url, follow=True).text
    assert "has been discarded" in analyst_client.post(f"{url}discard/", follow=True).text


def test_a_re_mines_new_key_point_is_added_from_its_page(analyst_client, matched):
    mined = key_points.create_set(
        matched, [(FRIENDLY, "positive"), (BREAKFAST, "positive")], "mined"
    )
    url = "/domains/inns/versions/2/differences/"
    assert "1 new key point" in analyst_client.get(url).text
    analyst_client.post(url, {f"decision-{key_points.points(mined)[1].id}": "add"})
    assert texts(drafts.current(matched))[-1] == BREAKFAST
