"""Simulated annotators of the quality task, who err as often as real ones did.

Each public crowd set is fitted with P(wrong) = logistic(annotator's weakness + item's difficulty).
A simulated annotator takes the weakness of a real one, and a sentence takes a real difficulty.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import OneHotEncoder

from annotation.crowd.tasks import Answers
from mining.neural.training.corpus import read_rows

SETS = ("rte", "d_sentiment", "sp_amt")
MIN_JUDGMENTS = 20
PEOPLE = 50

_GOOD = {"valid": "yes", "sentiment": "positive", "informative": "yes", "multiple_aspects": "no"}
ANSWERS = {
    "good": _GOOD,
    "invalid": _GOOD | {"valid": "no"},
    "no_sentiment": _GOOD | {"sentiment": "neutral"},
    "generic": _GOOD | {"informative": "no_aspect"},
    "too_specific": _GOOD | {"informative": "too_specific"},
    "multiple_aspects": _GOOD | {"multiple_aspects": "yes"},
}


@dataclass(frozen=True)
class ErrorRates:
    weakness: np.ndarray
    work: np.ndarray
    """How many judgments each of those annotators gave."""
    difficulty: np.ndarray

    @classmethod
    def fitted(cls, folder: Path) -> "ErrorRates":
        parts = []
        for name in SETS:
            truth = {row["item"]: row["answer"] for row in read_rows(folder / f"{name}_truth.csv")}
            rows = read_rows(folder / f"{name}_judgments.csv")
            design = OneHotEncoder().fit_transform([[r["annotator"], r["item"]] for r in rows])
            wrong = [row["answer"] != truth[row["item"]] for row in rows]
            model = LogisticRegression(max_iter=500).fit(design, wrong)
            people = len({row["annotator"] for row in rows})
            work = np.asarray(design.sum(axis=0))[0, :people]
            weakness, known = model.coef_[0, :people] + model.intercept_, work >= MIN_JUDGMENTS
            parts.append((weakness[known], work[known], model.coef_[0, people:]))
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Crowd:
    """What each sentence's first ten annotators would say, fixed so that designs meet the same.

    A wrong answer passes a bad sentence, or gives a good one a fault, drawn as faults occur.
    `hardness` ranks the sentences from 0 to 1. With `by_work`, real annotators are drawn in
    proportion to their judgments, which brings in many who click at random.
    """

    def __init__(
        self,
        rates: ErrorRates,
        verdicts: np.ndarray,
        hardness: np.ndarray,
        seed: int,
        by_work: bool,
    ) -> None:
        rng, shape = np.random.default_rng(seed), (len(verdicts), 10)
        weakness = rng.choice(
            rates.weakness, PEOPLE, p=rates.work / rates.work.sum() if by_work else None
        )
        self.people = rng.random((len(verdicts), PEOPLE)).argsort(axis=1)[:, :10]
        odds = weakness[self.people] + np.quantile(rates.difficulty, hardness)[:, None]
        self.wrong = rng.random(shape) < expit(odds)
        faults, truth = rng.choice(verdicts[verdicts != "good"], shape), verdicts[:, None]
        self.said = np.where(self.wrong, np.where(truth == "good", faults, "good"), truth)

    def votes(self, row: int, count: int) -> list[tuple[int, Answers]]:
        said = zip(self.people[row, :count].tolist(), self.said[row, :count].tolist(), strict=True)
        return [(person, ANSWERS[verdict]) for person, verdict in said]
