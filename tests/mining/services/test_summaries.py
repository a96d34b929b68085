import pytest
from django.http import Http404

from mining.services import summaries
from tests.analysed import (
    DIRTY,
    FRIENDLY,
    NOISY,
    VIEW,
    analysed_domain,
    business_id,
    key_point_id,
    unanalysed_domain,
)


def counts(shares):
    return [(share.wording.text, share.reviews) for share in shares]


def sentences(quotes):
    return [[match.sentence.text for match in quote.matches] for quote in quotes]


def names(rows):
    return [row.business.name for row in rows]


def test_a_business_summary_is_based_on_all_its_reviews(hotels):
    summary = summaries.summary(hotels, business_id(hotels))
    assert (summary.reviews, summary.unmatched_reviews, summary.mean_stars) == (4, 2, 3.5)
    assert counts(summary.positive) == [(FRIENDLY, 2)]
    assert counts(summary.negative) == [(NOISY, 1)]
    assert summary.positive[0].percent == 50


def test_the_domain_summary_ranks_every_key_point_even_at_zero(hotels):
    summary = summaries.summary(hotels)
    assert (summary.businesses, summary.reviews, summary.matched_reviews) == (3, 7, 4)
    assert counts(summary.shares) == [(FRIENDLY, 3), (VIEW, 2), (NOISY, 1), (DIRTY, 0)]


def test_a_review_is_quoted_once_with_all_its_sentences_and_ranked_by_the_best(hotels):
    summary = summaries.summary(hotels)
    quotes = summaries.matched_reviews(summary, summary.shares[0].wording)
    assert sentences(quotes) == [
        ["Warm welcome."],
        ["Lovely staff."],
        ["Kind people.", "So helpful!"],
    ]
    assert sentences(quotes[1:2]) == [["Lovely staff."]]


@pytest.mark.parametrize("name", [None, "Harbour Inn", "alpine Lodge", "Motel Zero"])
def test_every_count_agrees_with_the_reviews_behind_it(hotels, name):
    summary = summaries.summary(hotels, name and business_id(hotels, name))
    for key_point in hotels.key_points.all():
        share = summaries.share(summary, key_point.pk)
        assert len(summaries.matched_reviews(summary, share.wording)) == share.reviews
    assert len(summaries.unmatched_reviews(summary)) == summary.unmatched_reviews


def test_unmatched_sentences_leave_out_neutral_ones_and_start_with_the_nearest_miss(hotels):
    summary = summaries.summary(hotels)
    slow = ["The lift was slow."]
    assert sentences(summaries.unmatched_sentences(summary)) == [["Good sauna."], slow]
    assert sentences(summaries.unmatched_sentences(summary, "negative")) == [slow]
    harbour = summaries.summary(hotels, business_id(hotels))
    assert sentences(summaries.unmatched_sentences(harbour)) == [slow]


def test_a_retired_review_stays_in_the_analysis_that_counted_it(hotels):
    hotels.businesses.get(name="Motel Zero").reviews.update(live=False)
    quotes = summaries.unmatched_reviews(summaries.summary(hotels))
    assert "No comment." in [quote.review.text for quote in quotes]


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("name", ["alpine Lodge", "Harbour Inn", "Motel Zero"]),
        ("reviews", ["Motel Zero", "alpine Lodge", "Harbour Inn"]),
        ("stars", ["Harbour Inn", "alpine Lodge", "Motel Zero"]),
        ("-stars", ["alpine Lodge", "Harbour Inn", "Motel Zero"]),
        ("coverage", ["Motel Zero", "Harbour Inn", "alpine Lodge"]),
    ],
)
def test_businesses_sort_without_regard_to_case_and_with_no_stars_last(hotels, sort, expected):
    assert names(summaries.businesses(hotels, sort=sort)) == expected


def test_a_search_needs_every_word_in_any_order(hotels):
    assert names(summaries.businesses(hotels, "INN harb")) == ["Harbour Inn"]
    assert names(summaries.businesses(hotels, "inn lodge")) == []
    assert names(summaries.businesses(hotels, "%")) == []


def test_nothing_is_reached_through_another_domain(hotels):
    other = analysed_domain("Hostels")
    with pytest.raises(Http404):
        summaries.summary(other, business_id(hotels))
    with pytest.raises(Http404):
        summaries.share(summaries.summary(other), key_point_id(hotels))


def test_a_domain_without_an_analysis_says_so(db):
    with pytest.raises(Http404, match="not been analysed"):
        summaries.summary(unanalysed_domain())


def test_an_unfinished_analysis_is_not_listed(hotels):
    hotels.analyses.update(finished=None)
    assert not summaries.analyses(hotels)
