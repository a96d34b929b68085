"""The cross-encoder matcher, trained on ArgKP (paper section 4)."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit, logit
from sklearn.metrics import precision_recall_curve

from mining.formats.training_data import read_argkp
from mining.kpa import metrics, shared_task
from mining.kpa.matching import Scores
from mining.kpa.shared_task import Pair
from mining.models.versions import BEFORE
from mining.neural.tuning.settings import Examples, Task
from mining.neural.tuning.tuned import MATCH_CLASSES
from mining.services.paper import texts
from mining.services.paper.options import MAX_NUMBER
from mining.services.paper.training import Training


def train(run: Training) -> None:
    options = run.options
    taught, dev, test = (read_argkp(options.folder, it) for it in ("train", "dev", "test"))
    decided = [pair for pair in taught if pair.label is not None]
    taught = texts.drawn(decided, options.max_examples, lambda it: it.argument + it.key_point)
    arguments, key_points = _sides(taught)
    labels = [int(bool(pair.label)) for pair in taught]
    run.fit(Examples(Task.CLASSIFICATION, arguments, labels, MATCH_CLASSES, key_points))

    cut = float(logit(options.threshold)) if options.threshold else _cut(run, dev)
    run.measured("Threshold", expit(cut))
    models = run.current
    with models.reporting(run.progress):
        before = models.matcher.paired_scores(*map(models.encode, _sides(test)))
    for name, scores in ((BEFORE, before), ("{}", _log_odds(run, test))):
        for kind, relaxed in (("strict", False), ("relaxed", True)):
            value = shared_task.mean_average_precision(test, scores, relaxed=relaxed)
            run.measured(name.format(f"ArgKP {kind} mAP"), value)

    # Shifted so that its own threshold falls on the vectors', which previews go on using.
    threshold = models.thresholds.match
    shortlist = options.key_points_read or MAX_NUMBER
    blend = {"vector": 0, "pair": 1, "offset": float(logit(threshold)) - cut}
    run.head = {"threshold": threshold, "blend": blend | {"shortlist": shortlist}}


def _cut(run: Training, dev: Sequence[Pair]) -> float:
    """The log odds from which the development arguments' best matches are precise enough."""
    odds = _log_odds(run, dev)
    rows = [row for row in shared_task.best_rows(dev, odds) if dev[row].label is not None]
    correct = np.array([dev[row].label for row in rows], bool)
    try:
        return metrics.threshold_for_precision(odds[rows], correct, metrics.MATCH_PRECISION)
    except ValueError as error:
        run.note(f"{error} So t_match is where F1 is best. Train for longer.")
    if not correct.any():
        return 0
    precision, recall, cuts = precision_recall_curve(correct, odds[rows])
    return float(cuts[(precision * recall / (precision + recall + 1e-9))[:-1].argmax()])


def _log_odds(run: Training, pairs: Sequence[Pair]) -> Scores:
    logits = run.predictor.logits(*_sides(pairs), progress=run.progress)
    return logits[:, 1] - logits[:, 0]


def _sides(pairs: Sequence[Pair]) -> tuple[list[str], list[str]]:
    return [pair.argument for pair in pairs], [pair.key_point for pair in pairs]
