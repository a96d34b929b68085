import random

import pytest

from mining.models import AnalysedReview, Review, Sentence
from mining.services import arrivals, exports, opinions, overrides, summaries
from tests import growing
from tests.growing import FOREIGN, ROWS, arrive, everything, is_as_if_matched_anew
from tests.matched import DIRTY, FRIENDLY, NOISY, counts, published, sentence_id
from tests.review_files import bring


@pytest.fixture
def inns(db):
    return growing.analysed()


def test_any_run_of_imports_edits_marks_and_undoing_equals_matching_everything_again(inns, analyst):
    draw, records = random.Random(3), []
    texts = [*(row[-1] for row in ROWS), FOREIGN, "Good"]
    overrides.mark(inns, sentence_id(inns, NOISY), published(inns)[DIRTY].id, True, analyst)
    for step in range(8):
        rows = [
            (f"H{number}", draw.choice(["Harbour Inn", "Motel"]), step % 5 + 1, draw.choice(texts))
            for number in draw.sample(range(12), 4)
        ]
        records.append(arrive(inns, *rows))
        if step % 3 == 2:
            growing.undo(records.pop(draw.randrange(len(records))), inns)
        if step % 2:
            assert inns.analysis.arrivals.exists() or step % 3 == 2
            assert is_as_if_matched_anew(inns)


def test_new_reviews_join_the_analysis_which_names_them_and_leaves_the_old_rows_alone(inns):
    first, old = inns.analysis, set(inns.analysis.matches.values_list("pk"))
    before = counts(inns)[published(inns)[FRIENDLY].id]
    record = arrive(inns, ("new", "Motel", 5, FRIENDLY))
    assert (inns.analysis.pk, inns.analysis.revision) == (first.pk, first.revision + 1)
    assert counts(inns)[published(inns)[FRIENDLY].id] == before + 1
    assert summaries.summary(inns).reviews == first.reviews + 1
    assert old < set(inns.analysis.matches.values_list("pk"))
    assert inns.analysis.arrivals.get().added == [record.reviews.get().pk]


def test_a_failure_at_the_last_step_leaves_readers_with_what_they_had(inns, monkeypatch):
    before = everything(inns)
    bring(inns, growing.file_of([("H0", "Harbour Inn", 1, DIRTY), ("new", "Motel", 5, FRIENDLY)]))
    with monkeypatch.context() as patched:
        patched.setattr(arrivals.drift, "update", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            growing.follow(inns)
    assert everything(inns) == before
    assert opinions.present(inns.analysis)
    assert growing.follow(inns).analysis.reviews == len(ROWS) + 1


def test_many_reviews_or_an_analysis_without_kinds_take_a_new_analysis(inns, monkeypatch):
    Review.objects.update(kind=None)
    arrive(inns, ("new", "Motel", 5, FRIENDLY))
    monkeypatch.setattr(arrivals, "MOST_REVIEWS", 1)
    arrive(inns, ("a", "Motel", 5, FRIENDLY), ("b", "Motel", 1, DIRTY))
    assert [it.reviews for it in inns.analyses.order_by("pk")] == [10, 11, 13]


def test_foreign_reviews_are_counted_apart_and_bare_verdicts_stay_in_the_base(db):
    more = [
        ("x", "Harbour Inn", 1, FOREIGN),
        ("y", "Posada", 1, FOREIGN),
        ("z", "Motel", 5, "Good"),
    ]
    it = growing.analysed([*ROWS, *more]).analysis
    assert (it.reviews, it.bare_reviews, it.foreign_reviews) == (len(ROWS) + 1, 1, 2)
    assert not Sentence.objects.filter(review__kind=AnalysedReview.Kind.FOREIGN).exists()
    lines = [line.split(",") for line in "".join(exports.summary_csv(it)).splitlines()]
    assert {(row[4], row[-1]) for row in lines if row[0] == "Harbour Inn"} == {("6", "1")}
    assert "2 more are not in English" in "".join(exports.FILES["report.html"](it))


def test_the_domains_page_says_when_new_reviews_are_covered_less_well(db, analyst_client, api):
    inns = growing.analysed([(f"a{number}", "Inn", 5, FRIENDLY) for number in range(40)])
    arrive(inns, ("b", "Inn", 1, "The ferry was cancelled."), ("c", "Inn", 5, FRIENDLY))
    assert "time to mine again" not in analyst_client.get("/domains/inns/").text
    arrive(inns, *((f"d{number}", "Inn", 1, "The ferry was cancelled.") for number in range(20)))
    assert "time to mine again" in analyst_client.get("/domains/inns/").text
    url = f"/api/v1/domains/inns/analyses/{inns.analysis_id}/"
    assert api.get(url).data["drift"]["reviews"] == 22
    assert [len(it["added"]) for it in api.get(f"{url}arrivals/").data["results"]] == [20, 2]
    assert growing.run(inns, mine=True).analysis.drift == {}
