from collections import Counter

from annotation.crowd import flags


def test_one_slip_on_a_check_is_forgiven():
    assert not flags.failed_checks([False])
    assert not flags.failed_checks([True] * 6 + [False] * 2)
    assert flags.failed_checks([True] * 5 + [False] * 3) == "Got 3 of 8 check items wrong."


def test_a_long_break_does_not_hide_haste():
    assert flags.too_fast([0.5] * 9 + [600], 8)
    assert not flags.too_fast([0.5] * 9, 8)
    assert not flags.too_fast([2] * 50, 8)


def test_constant_answers_are_suspect_only_where_the_others_vary():
    own = Counter(yes=20)
    assert flags.constant(own, own + Counter(yes=60, no=40))
    assert not flags.constant(own, own + Counter(yes=97, no=3))
    assert not flags.constant(Counter(yes=19), Counter(yes=19, no=50))
