import pytest

from mining.kpa.sampling import ReviewFacts
from mining.services.adapting import material


@pytest.mark.parametrize(("businesses", "whole"), [(1, False), (12, False), (100, True)])
def test_whole_businesses_are_held_out_where_there_are_enough(businesses, whole):
    owners = [number % businesses for number in range(1000)]
    reviews = [ReviewFacts(pk, str(pk), it, f"Inn {it}", 5, 3) for pk, it in enumerate(owners)]
    held, by_business = material.held_out(reviews)
    assert by_business == whole
    assert 150 < len(held) < 400
    assert {owners[pk] for pk in held}.isdisjoint(
        owners[pk] for pk in set(range(1000)) - held
    ) == whole
    assert material.held_out(reviews[::-1]) == (held, by_business)
