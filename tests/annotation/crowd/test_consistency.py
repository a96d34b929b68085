from annotation.crowd.consistency import split_half


def test_the_halves_disagree_exactly_where_one_vote_decides():
    found = split_half([[1] * 16, [0] * 16, [1] * 16, [1] * 15 + [0]], all)
    assert found == (4, 0.75, 0.5)
    assert split_half([], all) is None
