from collections import Counter
from random import Random
from statistics import fmean

import pytest

from mining.errors import InputError
from mining.models import AnalysedReview
from mining.services import exports, overrides
from tests import analysed
from tests.matched import (
    BREAKFAST,
    FRIENDLY,
    LOCATION,
    counts,
    new_point,
    publish,
    published,
    run,
    sentence_id,
)


def stored(domain):
    """Every figure of the current analysis that a match bears on."""
    domain.refresh_from_db()
    analysis = domain.analysis
    return (
        {
            (b, w): n
            for b, w, n in analysis.saliences.values_list("business", "wording", "reviews")
            if n or b
        },
        dict(analysis.summaries.values_list("business", "matched_reviews")),
        dict(AnalysedReview.objects.filter(key_points__gt=0).values_list("review", "key_points")),
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_counts_always_agree_with_the_matches_and_undoing_restores_them(hotels, analyst, seed):
    random, matches = Random(seed), hotels.analysis.matches.order_by("pk")
    original, marks = (stored(hotels), list(matches.values())), []
    for _ in range(12):
        match = random.choice(list(matches.all()))
        point = random.choice(
            [it for it in published(hotels).values() if it.polarity == match.polarity]
        )
        marks.append(
            overrides.mark(hotels, match.sentence_id, point.id, random.random() < 0.5, analyst)
        )
        made = set(
            matches.exclude(wording=None).values_list("business", "sentence__review", "wording")
        )
        saliences, matched_reviews, per_review = stored(hotels)
        assert saliences == Counter((scope, w) for b, _, w in made for scope in (b, None))
        assert per_review == Counter(review for _, review, _ in made)
        assert +Counter(matched_reviews) == Counter(b for b, _ in {row[:2] for row in made})
    bases = hotels.analysis.summaries.all()
    assert hotels.analysis.coverage == fmean(it.matched_reviews / it.reviews for it in bases)
    random.shuffle(marks)
    for mark in marks:
        overrides.undo(hotels, mark.pk)
    assert (stored(hotels), list(matches.values())) == original


def test_exports_follow_a_mark_at_once(hotels, analyst):
    staff = analysed.key_point_id(hotels)
    overrides.mark(hotels, sentence_id(hotels, "Warm welcome."), staff, False, analyst)
    mark = overrides.mark(hotels, sentence_id(hotels, "Good sauna."), staff, True, analyst)
    lines = "".join(exports.matches_csv(hotels.analysis)).splitlines()
    assert not [line for line in lines if "Warm welcome." in line]
    assert [line.split(",")[-1] for line in lines if "sauna" in line] == [str(mark.pk)]


def test_a_double_click_makes_one_mark(hotels, analyst):
    said = hotels, sentence_id(hotels, "Good sauna."), analysed.key_point_id(hotels), True, analyst
    assert overrides.mark(*said) == overrides.mark(*said)


def test_what_cannot_be_marked_is_refused_with_the_reason(hotels, analyst):
    other, staff = analysed.analysed_domain("Inns"), analysed.key_point_id(hotels)
    sauna = sentence_id(hotels, "Good sauna.")
    for sentence, key_point, reason in [
        (sentence_id(other, "Good sauna."), staff, "not among"),
        (sentence_id(hotels, "We came in May."), staff, "not among"),
        (10**30, staff, "not among"),
        (sauna, analysed.key_point_id(other), "not of this domain"),
        (sauna, hotels.key_points.create().pk, "no longer in the summaries"),
        (sauna, analysed.key_point_id(hotels, analysed.NOISY), "is positive"),
    ]:
        with pytest.raises(InputError, match=reason):
            overrides.mark(hotels, sentence, key_point, True, analyst)
    assert not hotels.overrides.exists()


def test_a_mark_lasts_across_matching_follows_a_merge_and_is_flagged(matched, analyst):
    points, breakfast = published(matched), sentence_id(matched, BREAKFAST)
    staff, place = points[FRIENDLY], points[LOCATION]
    mark = overrides.mark(matched, breakfast, place.id, True, analyst)
    assert counts(run(matched))[place.id] == 3
    assert not overrides.listed(matched, only_outdated=True)

    assert counts(publish(matched, [staff])) == {staff.id: 3}
    merged = staff._replace(merged=((place.id, LOCATION),))
    assert counts(publish(matched, [merged])) == {staff.id: 5}
    assert matched.analysis.matches.get(sentence=breakfast).outdated
    assert list(overrides.listed(matched, only_outdated=True)) == [mark]

    overrides.mark(matched, breakfast, staff.id, True, analyst)
    assert not overrides.listed(matched, only_outdated=True)


def test_a_mark_on_a_drafts_key_point_counts_once_that_is_published(matched, analyst):
    added, before = new_point(matched, BREAKFAST), counts(matched)
    overrides.mark(matched, sentence_id(matched, BREAKFAST), added.id, False, analyst, added.text)
    assert counts(matched) == before
    assert counts(publish(matched, [added])) == {added.id: 2}
