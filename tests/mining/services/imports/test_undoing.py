import random

import pytest

from mining.errors import InputError
from mining.models import AnalysedReview, Job, Review
from mining.services import domains, imports
from tests.review_files import bring, live, table


@pytest.fixture
def domain(db):
    return domains.create("Inns")


def export(**texts):
    return table(("review_id", "hotel", "text"), *[(k, "Inn", text) for k, text in texts.items()])


def test_undoing_restores_what_was_superseded_and_queues_an_analysis(domain):
    bring(domain, export(a="Cold"))
    later = bring(domain, export(a="Warm", b="Hot"))
    changed = later.domain.reviews_changed
    imports.undo(later)
    domain.refresh_from_db()
    assert live(domain) == ["Cold"]
    assert domain.reviews_changed > changed
    assert domain.jobs.active().get().params == {"mine": True}


def test_undoing_keeps_what_a_later_import_also_brought(domain):
    first = bring(domain, export(a="Cold", b="Hot"))
    bring(domain, export(b="Hot", c="New"))
    imports.undo(first)
    assert live(domain) == ["Hot", "New"]


def test_undoing_keeps_the_rows_that_an_analysis_counted(hotels):
    record = bring(hotels, export(a="Cold"))
    review = record.reviews.get()
    AnalysedReview.objects.create(
        analysis=hotels.analysis, business=review.business, review=review, key_points=0
    )
    imports.undo(record)
    assert not Review.objects.get(pk=review.pk).live


def test_undoing_a_misreading_forgets_its_mapping_and_frees_its_reviews(domain):
    content = table(("stars", "text"), (4, "Hot"))
    imports.undo(bring(domain, content, scale=10))
    assert not domain.jobs.active().exists()
    assert bring(domain, content).added == 1
    assert live(domain, "stars") == [4]


def test_undoing_is_refused_twice_and_during_another_import(domain):
    record = bring(domain, export(a="Cold"))
    job = domain.jobs.create(kind=Job.Kind.IMPORT)
    with pytest.raises(InputError, match="under way"):
        imports.undo(record)
    job.delete()
    imports.undo(record)
    with pytest.raises(InputError, match="only once"):
        imports.undo(record)


@pytest.mark.parametrize("seed", range(10))
def test_each_review_is_always_the_newest_version_in_any_import_not_undone(domain, seed):
    rng = random.Random(seed)
    versions, standing = dict.fromkeys("abcde", 0), {}
    for _ in range(10):
        if standing and rng.random() < 0.4:
            record = rng.choice(list(standing))
            imports.undo(record)
            del standing[record]
        else:
            versions[rng.choice("abcde")] += 1
            texts = {key: f"{key} {versions[key]}" for key in rng.sample("abcde", 3)}
            standing[bring(domain, export(**texts))] = texts
        newest = {key: text for texts in standing.values() for key, text in texts.items()}
        assert live(domain) == sorted(newest.values())
