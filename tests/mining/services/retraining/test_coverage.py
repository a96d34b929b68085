import pytest

from mining.services import businesses
from mining.services.retraining import coverage
from tests.analysed import business_id


def test_a_business_with_no_english_review_is_not_averaged_in(hotels):
    abroad = hotels.businesses.create(key="Gasthof", name="Gasthof")
    hotels.analysis.summaries.create(
        business=abroad, reviews=0, foreign_reviews=2, matched_reviews=0
    )
    assert coverage.at(hotels.analysis, 0.625) == pytest.approx((2 / 4 + 2 / 2 + 0 / 1) / 3)


def test_it_follows_a_merge(hotels):
    coverage.at(hotels.analysis, 0.625)
    businesses.merge(hotels, [business_id(hotels, "Motel Zero")], business_id(hotels))
    hotels.analysis.refresh_from_db()
    assert coverage.at(hotels.analysis, 0.625) == pytest.approx((2 / 5 + 2 / 2) / 2)
