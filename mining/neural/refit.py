"""Refitting the key point quality head on a domain's labels, from cached vectors.

The shipped head gives a logit for "good" and one for each fault. Only a correction is learnt: all
logits are scaled by one factor, and that of "good" gains a linear term in the centred vector.
Gaussian priors hold the factor near 1 and the term near 0, so a few labels move the head little
and many move it far. The prior's width is chosen by cross-validation within the labels.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from mining.kpa.matching import Scores
from mining.neural import heads
from mining.progress import report_loss

Head = Mapping[str, NDArray[Any]]
Floats = NDArray[np.float64]

# Standard deviations of the prior on each weight, for vectors scaled to unit variance.
WIDTHS = (0.01, 0.03, 0.06, 0.12, 0.25, 0.5)
INNER_FOLDS = 3
_SCALE_WIDTH = 0.3
_OFFSET_WIDTH = 2.0


def fit_quality(
    shipped: Head,
    vectors: NDArray[Any],
    good: NDArray[np.bool_],
    width: float | None = None,
    *,
    report: bool = False,
) -> dict[str, NDArray[np.float32]]:
    """A head like `shipped` (`weight` and `bias`, row 0 for "good"), fitted to these labels.

    The order among the faults stays as shipped, since the labels do not name them. With `report`,
    each step's loss goes to the running job.
    """
    values, targets = np.asarray(vectors, np.float64), np.asarray(good, np.float64)
    weight, bias = (np.asarray(shipped[name], np.float64) for name in ("weight", "bias"))
    logits = values @ weight.T + bias
    mean = values.mean(axis=0)
    spread = max(float((values - mean).std()), 1e-6)
    features = (values - mean) / spread
    width = width or _best_width(features, logits, targets)
    fitted = _fit(features, logits, targets, width, report)
    scale, offset, change = fitted[0], fitted[1], fitted[2:] / spread
    weight, bias = weight * scale, bias * scale
    weight[0] += change
    bias[0] += offset - change @ mean
    return {"weight": weight.astype(np.float32), "bias": bias.astype(np.float32)}


def quality(head: Head, vectors: NDArray[Any]) -> Scores:
    """The probability of being good, exactly as a bundle with this head gives it."""
    named = {f"head.{name}": np.asarray(array, np.float32) for name, array in head.items()}
    return heads.probabilities(named, "head", vectors)[:, 0]


def _best_width(features: Floats, logits: Floats, targets: Floats) -> float:
    """Widens the prior for as long as held-out loss falls."""
    # Dealt in order of class, so that every part has its share of the good ones.
    parts = np.argsort(np.argsort(targets, kind="stable")) % INNER_FOLDS
    best, lowest = WIDTHS[0], np.inf
    for width in WIDTHS:
        loss = 0.0
        for out in (parts == part for part in range(INNER_FOLDS)):
            fitted = _fit(features[~out], logits[~out], targets[~out], width)
            loss += _log_loss(_log_odds(fitted, features[out], logits[out]), targets[out])
        if loss >= lowest:
            break
        best, lowest = width, loss
    return best


def _fit(
    features: Floats, logits: Floats, targets: Floats, width: float, report: bool = False
) -> Floats:
    """The most probable scale, offset and weights."""
    centre = np.r_[1.0, np.zeros(features.shape[1] + 1)]
    widths = np.r_[_SCALE_WIDTH, _OFFSET_WIDTH, np.full(features.shape[1], width)]

    def objective(steps: Floats) -> tuple[float, Floats]:
        fitted = centre + steps * widths
        odds = _log_odds(fitted, features, logits)
        errors = expit(odds) - targets
        faults = (softmax(fitted[0] * logits[:, 1:], axis=1) * logits[:, 1:]).sum(axis=1)
        slopes = np.r_[errors @ (logits[:, 0] - faults), errors.sum(), errors @ features]
        return _log_loss(odds, targets) + float(steps @ steps) / 2, slopes * widths + steps

    def note(intermediate_result: Any) -> None:
        report_loss(intermediate_result.fun / len(targets))

    found = minimize(
        objective,
        np.zeros_like(centre),
        jac=True,
        method="L-BFGS-B",
        callback=note if report else None,
        options={"maxiter": 100, "ftol": 1e-6},
    )
    return np.asarray(centre + found.x * widths)


def _log_odds(fitted: Floats, features: Floats, logits: Floats) -> Floats:
    scaled = fitted[0] * logits
    shipped = scaled[:, 0] - logsumexp(scaled[:, 1:], axis=1)
    return np.asarray(shipped + fitted[1] + features @ fitted[2:])


def _log_loss(odds: Floats, targets: Floats) -> float:
    return float((np.logaddexp(0, odds) - targets * odds).sum())
