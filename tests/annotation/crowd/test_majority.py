from fractions import Fraction

from annotation.crowd.majority import majority


def test_a_tie_names_all_its_leaders():
    assert majority("abb") == (["b"], Fraction(2, 3))
    assert majority("babac") == (["a", "b"], Fraction(2, 5))
    assert majority("") == ([], 0)
