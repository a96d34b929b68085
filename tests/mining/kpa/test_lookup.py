import numpy as np

from mining.kpa.lookup import ABSENT, Lookup


def test_it_agrees_with_a_dict_in_which_the_first_value_stays():
    random, lookup, expected = np.random.default_rng(0), Lookup(), {}
    asked = np.arange(-1100, 1100)
    for size in random.integers(0, 60, 80):
        keys, values = random.integers(-1000, 1000, size), random.integers(0, 10**12, size)
        lookup.add(keys, values)
        for key, value in zip(keys.tolist(), values.tolist(), strict=True):
            expected.setdefault(key, value)
        assert lookup.get(asked).tolist() == [expected.get(key, ABSENT) for key in asked.tolist()]
