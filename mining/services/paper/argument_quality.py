"""Argument quality, trained on IBM-ArgQ-Rank-30kArgs (paper section 4)."""

from pathlib import Path

import numpy as np

from mining import neural
from mining.formats.tables import read_table
from mining.formats.training_data import read_argq
from mining.kpa import metrics
from mining.kpa.calibration import ARGUMENT_QUALITY_RECALL
from mining.models.versions import BEFORE
from mining.neural.tuning.settings import Examples, Task
from mining.services.paper import texts
from mining.services.paper.training import Training

PEARSON = "ArgQ Pearson"
_KEY_POINTS = Path(neural.__file__).parent / "corpus" / "quality_seed.csv"


def train(run: Training) -> None:
    """On the argument alone, without its topic, since a review's sentence has none."""
    taught, test = (read_argq(run.options.folder, split) for split in ("train", "test"))
    taught = texts.drawn(taught, run.options.max_examples, lambda row: row[0])
    run.fit(Examples(Task.REGRESSION, [text for text, _ in taught], [it for _, it in taught]))

    arguments, truth = [text for text, _ in test], [quality for _, quality in test]
    with run.current.reporting(run.progress):
        before = run.current.argument_quality(run.current.encode(arguments))
    after = run.predictor.logits(arguments, progress=run.progress)[:, 0]
    for name, scores in ((BEFORE.format(PEARSON), before), (PEARSON, after)):
        run.measured(name, np.corrcoef(scores, truth)[0, 1] if scores.std() else 0)
    run.head["threshold"] = run.options.threshold or _threshold(run)
    run.measured("Threshold", run.head["threshold"])


def _threshold(run: Training) -> float:
    """The paper's 0.42 belongs to its own model. Ours lets nearly all good key points through."""
    _, rows = read_table(_KEY_POINTS, ("sentence", "verdict"))
    good = [row["sentence"] for row in rows if row["verdict"] == "good"]
    scores = run.predictor.logits(good, progress=run.progress)[:, 0].clip(0, 1)
    return metrics.threshold_for_recall(scores, np.ones(len(good), bool), ARGUMENT_QUALITY_RECALL)
