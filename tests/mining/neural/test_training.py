from types import SimpleNamespace

import numpy as np
import safetensors.numpy
import torch
from safetensors.torch import load

from mining.kpa.matching import Encoded
from mining.neural import bundle, heads, profiles
from mining.neural.encoder import Encoder
from mining.neural.training import build, corpus, distilling, student, teacher
from mining.neural.training.batches import Batches
from mining.neural.training.corpus import Concept, Example, Pair
from mining.neural.training.shipping import CHECKPOINT, TEACHER_CHECKPOINT
from mining.progress import silent

TEXTS = [
    "The room was tiny.",
    "We loved the staff, and breakfast on the roof was a treat.",
    "Slow lifts",
]


def test_the_int8_encoder_and_numpy_heads_agree_with_the_model_that_was_trained(models):
    trained = student.Student(CHECKPOINT).eval()
    weights = load(profiles.read("fast")[1])
    unused = trained.load_state_dict(weights, strict=False).unexpected_keys
    assert set(unused) == {"argument_quality.weight", "argument_quality.bias"}
    with torch.no_grad():
        vectors = trained.pooled(TEXTS)
        expected = trained.match(vectors, vectors).sigmoid().numpy()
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
    weights = student.fit(Batches(tiny, seed=0).epoch() * 12, CHECKPOINT, {}, 0, silent)
    texts = ["Seven", "Eight", "Blue", "Red"]
    encoded = Encoded(texts, Encoder(CHECKPOINT, heads.section(weights, "adapter")).encode(texts))
    matcher = heads.TwoTowerMatcher(heads.section(weights, "match"), 0.5)
    scores = matcher.scores(encoded.take([0, 1]), encoded.take([2, 3]))
    assert (scores > 0.5).tolist() == [[True, False], [False, True]]


def test_the_teacher_learns_its_pairs_and_keeps_them_in_int8(models, monkeypatch):
    monkeypatch.setattr(teacher, "ROUNDS", (teacher.Mix(2, 0, 0, 0),) * 8)
    monkeypatch.setattr(teacher, "PAIRS_PER_STEP", 2)
    monkeypatch.setattr(teacher, "REAL_KINDS", ())
    pairs = [Pair("", "", "Seven", it, it == "Blue", "train") for it in ("Blue", "Red")]
    tiny = SimpleNamespace(concepts={}, examples=[], pairs=pairs, arguments=[])
    taught = teacher.fit(tiny, TEACHER_CHECKPOINT, {}, models, silent)
    fast = safetensors.numpy.load(profiles.read("fast")[1])
    scorer = build.shipment(fast, taught).models().matcher.scorer
    assert (scorer.logits(["Seven"] * 2, ["Blue", "Red"]) > 0).tolist() == [True, False]


def test_distilled_batches_hold_the_teachers_scores_and_noes_for_the_other_polarity(monkeypatch):
    for name, value in {"BATCHES_PER_POLARITY": 1, "FLIPPED": 1, "REAL_KINDS": ["a"]}.items():
        monkeypatch.setattr(distilling, name, value)
    praise = ["The bed was comfortable.", "I slept so well on that lovely soft mattress all week."]
    complaints = ["The room was tiny.", "We could hardly turn around in our cramped little room."]
    tiny = SimpleNamespace(unlabelled=lambda _: praise + complaints)
    thorough = bundle.Models(*profiles.read("thorough"))
    first, second = distilling.batches(tiny, thorough, 0, silent)
    assert first.key_points == second.key_points[::-1] == [praise[0], complaints[0]]
    assert {example.text for example in first.sentences} == set(praise)
    assert (first.targets[:, 0] > 0.5).all()
    assert not first.targets[:, 1].any()


def test_the_seed_set_covers_every_verdict_and_many_kinds_of_business():
    rows = corpus.read_rows(corpus.FOLDER / "quality_seed.csv")
    assert len({row["sentence"] for row in rows}) >= 1000
    assert {row["verdict"] for row in rows} == set(heads.VERDICTS)
    assert len({row["kind"] for row in rows}) >= 30
