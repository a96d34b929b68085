import numpy as np
import torch

from mining.neural import heads, towers
from tests.checkpoints import PRAISE, said


def soft_pairs(models):
    sentences, points = models.encode(said(PRAISE)[:32:2]), models.encode(["A fine place to stay."])
    rows = np.arange(len(sentences))
    targets = np.where(rows < len(rows) / 2, 0.8, 0.3).astype(np.float32)
    return (
        sentences,
        points,
        towers.Pairs(sentences.vectors, points.vectors, rows, rows * 0, targets),
    )


def test_the_towers_learn_soft_targets_and_the_weights_given_stay_as_they_were(models):
    (sentences, points, pairs), start = soft_pairs(models), models.vector_matcher.weights
    before = models.vector_matcher.scores(sentences, points)
    fitted = towers.fit_towers(start, pairs, towers.Settings(epochs=60, learning_rate=1e-3))
    scores = heads.TwoTowerMatcher(fitted, 0.5).scores(sentences, points)[:, 0]
    assert np.abs(scores - pairs.targets).mean() < 0.1
    assert (models.vector_matcher.scores(sentences, points) == before).all()


def test_the_batch_is_halved_when_memory_runs_out(models, monkeypatch):
    sizes, loss = [], towers._loss

    def cramped(model, frozen, pairs, part, anchor):
        sizes.append(len(part))
        if len(part) > 4:
            raise torch.OutOfMemoryError
        return loss(model, frozen, pairs, part, anchor)

    monkeypatch.setattr(towers, "_loss", cramped)
    settings = towers.Settings(epochs=1, batch_size=16)
    towers.fit_towers(models.vector_matcher.weights, soft_pairs(models)[2], settings)
    assert sizes == [16, 8, 4, 4, 4, 4]
