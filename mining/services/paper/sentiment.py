"""Sentiment from the stars of short reviews, with t_s and table 4 (paper section 5)."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from mining.errors import InputError
from mining.formats import training_data
from mining.kpa import metrics, polarity
from mining.kpa.matching import Scores
from mining.kpa.polarity import OPINIONS, SHORT_SENTENCES, Polarity
from mining.kpa.splits import in_test_half
from mining.models.versions import BEFORE
from mining.neural.heads import SENTIMENTS
from mining.neural.tuning.settings import Examples, Task
from mining.services.paper import texts
from mining.services.paper.training import Training

Labelled = Sequence[tuple[str, Polarity]]

MIN_REVIEWS = 10
"""Of each of the two polarities."""
USUAL_THRESHOLD = 0.5
_CLASSES = np.array([Polarity[word.upper()] for word in SENTIMENTS], np.int8)


def train(run: Training) -> None:
    reviews = texts.reviews_of(run.domain, run.options.paper_split, run.progress)
    short = texts.short_reviews(reviews, run.progress)
    held = [it for it in short if texts.held_out(it.text)]
    taught = [it for it in short if not texts.held_out(it.text)]
    counts = Counter(it.polarity for it in taught)
    if min(counts[side] for side in OPINIONS) < MIN_REVIEWS or not held:
        raise InputError(
            f"“{run.domain}” has {counts[Polarity.POSITIVE]:,} positive and "
            f"{counts[Polarity.NEGATIVE]:,} negative reviews of up to {SHORT_SENTENCES} "
            f"sentences to learn from. Sentiment needs {MIN_REVIEWS} of each, and some to hold "
            "out. Import more reviews."
        )
    benchmark = _benchmark(run, held)
    taught = texts.drawn(taught, run.options.max_examples, lambda it: it.text)
    targets = [SENTIMENTS.index(it.polarity.word) for it in taught]
    run.fit(Examples(Task.CLASSIFICATION, [it.text for it in taught], targets, SENTIMENTS))

    whole = [(it.text, it.polarity) for it in held]
    _table(run, "Reviews", _CLASSES[_scores(run, whole).argmax(axis=1)], whole)
    run.measured("Held-out reviews", len(whole))
    # The paper reports on the sentences that chose t_s. Here half choose it and half measure it.
    choosing = [it for it in benchmark if not in_test_half(it[0])]
    measuring = [it for it in benchmark if in_test_half(it[0])]
    threshold = run.head["threshold"] = run.options.threshold or _threshold(run, choosing)
    run.measured("Threshold", threshold)
    predicted = polarity.of_scores(_scores(run, measuring)[:, :2], threshold)
    _table(run, "Sentences", predicted, measuring)
    before = run.current.polarity(run.current.encode([text for text, _ in measuring]))
    _table(run, "Sentences", before, measuring, BEFORE)
    run.measured("Held-out sentences", len(measuring))


def _benchmark(run: Training, held: list[texts.ShortReview]) -> Labelled:
    if path := run.options.sentences_file:
        return training_data.read_sentences(path)
    run.note(
        "There are no labelled sentences, so each sentence of a held-out review took that "
        "review's stars as its label. Few of them are neutral, so t_s is likely too low."
    )
    return [(sentence, it.polarity) for it in held for sentence in it.sentences]


def _threshold(run: Training, labelled: Labelled) -> float:
    try:
        return metrics.sentiment_threshold(_scores(run, labelled)[:, :2], _truth(labelled))
    except ValueError as error:
        run.note(f"{error} So t_s is {USUAL_THRESHOLD}. Train for longer, or on more reviews.")
        return USUAL_THRESHOLD


def _table(
    run: Training, unit: str, predicted: NDArray[np.int8], labelled: Labelled, name: str = "{}"
) -> None:
    for word, side in zip(SENTIMENTS, _CLASSES, strict=True):
        precision, recall = metrics.precision_recall(predicted == side, _truth(labelled) == side)
        run.measured(name.format(f"{unit}, {word} precision"), precision)
        run.measured(name.format(f"{unit}, {word} recall"), recall)


def _scores(run: Training, labelled: Labelled) -> Scores:
    logits = run.predictor.logits([text for text, _ in labelled], progress=run.progress)
    return np.asarray(softmax(logits, axis=1) if len(logits) else logits)


def _truth(labelled: Labelled) -> NDArray[np.int8]:
    return np.array([label for _, label in labelled], np.int8)
