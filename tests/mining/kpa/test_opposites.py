from mining.kpa import opposites


def pairs(models, positive, negative):
    return opposites.pair(models.encode(positive).vectors, models.encode(negative).vectors)


def test_opposites_are_paired_and_the_rest_left_alone(models):
    positive = ["Service was quick.", "The room was clean.", "The garden is beautiful."]
    negative = ["The room was dirty.", "The wifi kept dropping.", "Service was slow."]
    assert pairs(models, positive, negative) == [(0, 2), (1, 0)]


def test_being_nearest_is_not_enough(models):
    assert pairs(models, ["The breakfast was delicious."], ["Parking is expensive."]) == []
