from types import SimpleNamespace

import numpy as np
import torch
from safetensors.torch import load

from mining.kpa.matching import Encoded
from mining.neural import heads, profiles
from mining.neural.encoder import Encoder
from mining.neural.training import build, corpus, fit
from mining.neural.training.corpus import Concept, Example
from mining.neural.training.student import Student
from mining.progress import silent

TEXTS = [
    "The room was tiny.",
    "We loved the staff, and breakfast on the roof was a treat.",
    "Slow lifts",
]


def test_the_int8_encoder_and_numpy_heads_agree_with_the_model_that_was_trained(models):
    student = Student(build.CHECKPOINT).eval()
    weights = load(profiles.read("fast")[1])
    unused = student.load_state_dict(weights, strict=False).unexpected_keys
    assert set(unused) == {"argument_quality.weight", "argument_quality.bias"}
    with torch.no_grad():
        vectors = student.encode(TEXTS)
        expected = student.match(vectors, vectors).sigmoid().numpy()
    shipped = torch.from_numpy(models.encode(TEXTS).vectors).float()
    assert torch.cosine_similarity(vectors, shipped).min() > 0.98
    same = Encoded(TEXTS, vectors.numpy())
    np.testing.assert_allclose(models.matcher.scores(same, same), expected, atol=1e-4)


def test_training_teaches_a_match_that_the_checkpoint_cannot_know():
    concepts = {1: Concept("positive", ["Blue"], None), 2: Concept("negative", ["Red"], None)}
    examples = [
        Example("Seven", "positive", kind="hotels", verdict="good", matches=frozenset([1])),
        Example("Eight", "negative", kind="hotels", verdict="generic", matches=frozenset([2])),
    ]
    tiny = SimpleNamespace(concepts={"hotels": concepts}, examples=examples, pairs=[])
    weights = fit.fit(tiny, build.CHECKPOINT, epochs=12, seed=0, progress=silent)
    texts = ["Seven", "Eight", "Blue", "Red"]
    encoded = Encoded(
        texts, Encoder(build.CHECKPOINT, heads.section(weights, "adapter")).encode(texts)
    )
    matcher = heads.TwoTowerMatcher(heads.section(weights, "match"), 0.5)
    scores = matcher.scores(encoded.take([0, 1]), encoded.take([2, 3]))
    assert (scores > 0.5).tolist() == [[True, False], [False, True]]


def test_the_seed_set_covers_every_verdict_and_many_kinds_of_business():
    rows = corpus.read_rows(corpus.FOLDER / "quality_seed.csv")
    assert len({row["sentence"] for row in rows}) >= 1000
    assert {row["verdict"] for row in rows} == set(heads.VERDICTS)
    assert len({row["kind"] for row in rows}) >= 30
