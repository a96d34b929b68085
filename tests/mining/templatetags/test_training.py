from mining.templatetags.training import paired


def test_a_figure_stands_beside_that_of_the_model_before_it():
    metrics = {"Pearson, before": 0.3, "Pearson": 0.5, "Held-out arguments": 40}
    assert paired(metrics) == [("Held-out arguments", 40, None), ("Pearson", 0.5, 0.3)]
