"""The review coverage that an analysis would have at another match threshold."""

import numpy as np
from django.core.cache import cache
from django.db.models import Max

from mining.kpa.metrics import Floats
from mining.models import Analysis

# Scores are stored to four decimal places.
_STEPS = 10_000


def at(analysis: Analysis, threshold: float) -> float:
    """By the model's scores alone, so without the analysts' corrections."""
    key = f"coverage-{analysis.pk}-{analysis.revision}-{analysis.started.timestamp()}"
    steps: Floats = cache.get_or_set(key, lambda: _by_threshold(analysis), None)  # type: ignore[assignment]
    return float(steps[int(np.ceil(round(threshold * _STEPS, 6)))])


def _by_threshold(analysis: Analysis) -> Floats:
    sizes = dict(analysis.summaries.exclude(reviews=0).values_list("business", "reviews"))
    best = analysis.matches.values_list("business", "sentence__review").annotate(Max("score"))
    shares = np.zeros(_STEPS + 1)
    for business, _, score in best.iterator():
        shares[round(score * _STEPS)] += 1 / sizes[business] / len(sizes)
    return shares[::-1].cumsum()[::-1]
