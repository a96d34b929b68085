"""Both profiles' thresholds, from the dev businesses."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from mining.kpa import metrics
from mining.kpa.calibration import ARGUMENT_QUALITY_RECALL, QUALITY_RECALL
from mining.kpa.matching import Scores
from mining.kpa.polarity import Polarity
from mining.neural.bundle import Models, Thresholds
from mining.neural.rescoring import Blend, RescoringMatcher
from mining.neural.training.corpus import REAL_KINDS, Corpus
from mining.neural.training.shipping import Shipment

THOROUGH_PRECISION = 0.9
# On the dev businesses, 0.4 ranks best matches best, and 0.6 sentences against all key points.
VECTOR_WEIGHT = 0.5
# In the vectors' log odds. Below, the rescorer seldom finds a match; above, seldom a mistake.
DOUBTFUL = (-0.5, 3.5)


def calibrated(corpus: Corpus, shipment: Shipment) -> Shipment:
    models = shipment.models()
    assert isinstance(models.matcher, RescoringMatcher)  # noqa: S101
    pairs = [pair for pair in corpus.pairs if pair.split == "dev"]
    texts = [pair.sentence for pair in pairs], [pair.key_point for pair in pairs]
    correct, kinds = np.array([p.matches for p in pairs]), np.array([p.kind for p in pairs])

    def cut(logits: Scores, precision: float) -> float:
        """The lowest that gives this precision in every kind."""
        own = (kinds == kind for kind in REAL_KINDS)
        return max(metrics.threshold_for_precision(logits[r], correct[r], precision) for r in own)

    vectors = models.vector_matcher.paired_products(*map(models.encode, texts))
    match = cut(vectors, metrics.MATCH_PRECISION)
    both = VECTOR_WEIGHT * vectors + (1 - VECTOR_WEIGHT) * models.matcher.scorer.logits(*texts)
    # The offset brings thorough's own cut to fast's threshold, so that the two share a scale.
    offset = match - cut(both, THOROUGH_PRECISION)
    blend = Blend(VECTOR_WEIGHT, 1 - VECTOR_WEIGHT, round(offset, 3), doubtful=DOUBTFUL)
    thresholds = Thresholds(
        _sentiment(corpus, models), *_qualities(corpus, models), float(expit(match))
    )
    return replace(shipment, thresholds=thresholds, blend=blend)


def _sentiment(corpus: Corpus, models: Models) -> float:
    clear = [it for it in corpus.examples if it.split == "dev" and it.polarity != "mixed"]
    return metrics.sentiment_threshold(
        models.sentiment(models.encode([example.text for example in clear])),
        np.array([Polarity[example.polarity.upper()] for example in clear], np.int8),
    )


def _qualities(corpus: Corpus, models: Models) -> tuple[float, float]:
    short = [it for it in corpus.examples if it.split == "dev" and it.verdict]
    encoded = models.encode([example.text for example in short])
    good = np.array([example.verdict == "good" for example in short])
    argument, key_point = models.argument_quality(encoded), models.key_point_quality(encoded)
    return (
        metrics.threshold_for_recall(argument, good, ARGUMENT_QUALITY_RECALL),
        metrics.threshold_for_recall(key_point, good, QUALITY_RECALL),
    )
