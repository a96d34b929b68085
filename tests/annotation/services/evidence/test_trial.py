import json
from dataclasses import asdict
from random import Random

import pytest
from django.utils import timezone

from annotation.services.evidence import effect, evidence
from annotation.services.evidence.corpus import Corpus
from mining.services import overrides
from tests.matched import (
    BREAKFAST,
    DIRTY,
    FRIENDLY,
    LOCATION,
    NOISY,
    counts,
    new_point,
    publish,
    published,
    sentence_id,
)


def test_evidence_gives_each_key_points_share_spread_and_matches(matched):
    points = published(matched)
    found = evidence(matched, list(points.values()))
    staff = found.key_points[points[FRIENDLY].id]
    assert (staff.sentences, staff.reviews, staff.share, staff.businesses) == (4, 3, 0.3, 2)
    assert (staff.top_business, staff.top_business_share) == ("Harbour Inn", 2 / 3)
    assert [it.score for it in staff.best] == sorted((it.score for it in staff.best), reverse=True)
    assert FRIENDLY in [it.text for it in staff.best]
    assert found.coverage == pytest.approx(matched.analysis.coverage)
    assert json.loads(json.dumps(asdict(found)))["stale"] is False


def test_evidence_says_when_the_reviews_have_changed(matched):
    matched.reviews_changed = timezone.now()
    matched.save()
    found = evidence(matched, [])
    assert (found.stale, found.coverage, found.key_points) == (True, 0, {})


def test_an_addition_gains_the_unmatched_sentences(matched):
    before, added = list(published(matched).values()), new_point(matched, BREAKFAST)
    found = effect(matched, before, [*before, added])
    assert [(it.source, it.target, it.sentences) for it in found.moves] == [(None, added.id, 3)]
    assert all("breakfast" in it.text for it in found.moves[0].examples)
    assert asdict(found.changes[added.id]) == {
        "gained": 3,
        "lost": 0,
        "reviews_before": 0,
        "reviews_after": 3,
    }
    assert found.coverage_after - found.coverage_before == pytest.approx(2 / 6 / 2)


def test_a_drop_shows_where_its_sentences_go(matched):
    points, other = published(matched), new_point(matched, "The staff were very friendly.")
    found = effect(matched, list(points.values()), [other, points[LOCATION], points[DIRTY]])
    moves = {(it.source, it.target): it.sentences for it in found.moves}
    assert moves == {(points[FRIENDLY].id, other.id): 4, (points[NOISY].id, None): 2}
    assert effect(matched, [other], [other]).moves == []


def test_a_merged_key_point_keeps_the_sentences_of_both_until_it_is_parted(matched):
    points = published(matched)
    staff, noisy, dirty = (points[it] for it in (FRIENDLY, NOISY, DIRTY))
    merged = [staff, noisy._replace(merged=((dirty.id, DIRTY),))]
    found = effect(matched, [staff, noisy, dirty], merged)
    assert [(it.source, it.target, it.sentences) for it in found.moves] == [(dirty.id, noisy.id, 2)]
    assert found.coverage_after == found.coverage_before
    assert counts(publish(matched, merged))[noisy.id] == 3
    assert evidence(matched, merged).key_points[noisy.id].reviews == 3
    assert evidence(matched, [staff, noisy]).key_points[noisy.id].reviews == 2


def test_the_published_wordings_are_previewed_without_the_models(matched, monkeypatch):
    monkeypatch.delattr(Corpus, "products")
    found = evidence(matched, list(published(matched).values()))
    assert {pk: it.reviews for pk, it in found.key_points.items()} == counts(matched)


def test_a_rejected_sentence_is_shown_and_flagged_once_its_key_point_is_reworded(matched, analyst):
    staff = published(matched)[FRIENDLY]
    mark = overrides.mark(matched, sentence_id(matched, FRIENDLY), staff.id, False, analyst)
    for text, outdated in ((FRIENDLY, False), ("Friendly staff.", True)):
        (rejected,) = evidence(matched, [staff._replace(text=text)]).key_points[staff.id].rejected
        assert (rejected.text, rejected.override_id, rejected.outdated) == (
            FRIENDLY,
            mark.pk,
            outdated,
        )


@pytest.mark.parametrize("seed", range(4))
def test_a_preview_counts_what_publishing_then_gives_overrides_included(matched, analyst, seed):
    random = Random(seed)
    points = [*published(matched).values(), new_point(matched, BREAKFAST)]
    opinions = list(matched.analysis.matches.values_list("sentence", flat=True))
    for _ in range(3):
        for _ in range(8):
            point = random.choice(points)
            correct = random.random() < 0.4
            overrides.mark(matched, random.choice(opinions), point.id, correct, analyst, point.text)
        random.shuffle(points)
        gone, kept, *rest = points
        points = random.choice(
            [
                [kept._replace(merged=(*kept.merged, (gone.id, gone.text), *gone.merged)), *rest],
                [gone._replace(text="Lovely, helpful staff."), kept, *rest],
                [gone._replace(polarity="negative"), kept, *rest],
                [kept, *rest],
            ]
        )
        preview = evidence(matched, points)
        publish(matched, points)
        matches = matched.analysis.matches
        assert {pk: it.reviews for pk, it in preview.key_points.items()} == counts(matched)
        for pk, it in preview.key_points.items():
            assert it.sentences == matches.filter(wording__key_point=pk).count()
        assert preview.coverage == pytest.approx(matched.analysis.coverage)
