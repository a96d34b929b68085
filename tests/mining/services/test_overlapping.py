import pytest

from mining.services.overlapping import ahead


def test_results_keep_their_order_and_only_one_item_is_taken_early():
    items = iter(range(5))
    results = ahead(str, items)
    assert (next(results), next(items), list(results)) == ("0", 2, ["1", "3", "4"])


def test_an_error_in_the_work_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(ahead(lambda number: 1 / number, [1, 0, 2]))
