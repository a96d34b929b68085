"""A campaign with a budget against random samples, by the quality classifier that each trains.

python -m benchmarks.active_learning [DATA_DIR] [--seeds N] [--tuning] [--by-work]

The sentences are real and model-labelled; the annotators are simulated. The shipped encoder and
head were trained on these labels, so neither is used: vectors come from the unadapted checkpoint,
and the head starts blank. A hash of its text puts each sentence in the pool (60%), the tuning set
or the test set (20% each). Settings were chosen with --tuning, which has its own seeds.
"""

from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.metrics import average_precision_score

from annotation.crowd import picking, rounds, rules, stopping
from annotation.crowd.dawid_skene import dawid_skene
from annotation.crowd.kappa import MIN_SHARED
from annotation.crowd.tasks import QUALITY
from benchmarks.real_crowd import Crowd, ErrorRates
from mining.kpa.splits import position
from mining.kpa.wording import normalised
from mining.neural import profiles, refit
from mining.neural.encoder import Checkpoint, Encoder
from mining.neural.training.corpus import REAL_KINDS, Corpus

BUDGET = rounds.PAPER_QUARTER
ACTIVE, PAPER = "Least sure, stopped when clear", "Random, 2,000 x 10"
RANDOM = {
    PAPER: (2000, 10),
    "Random, 500 x 10": (500, 10),
    "Random, 1,667 x 3": (1667, 3),
    "Random, 5,000 x 1": (5000, 1),
}
TARGETS = {PAPER: "no worse", "Random, 500 x 10": "better", "Random, 1,667 x 3": "better"}
Labels = dict[int, str]


@dataclass(frozen=True)
class Sentences:
    vectors: np.ndarray
    verdicts: np.ndarray

    @property
    def good(self) -> np.ndarray:
        return self.verdicts == "good"

    def head(self, labels: Labels) -> refit.Head:
        """The product's head, fitted from blank on the labels that are decided."""
        rows = [row for row, value in labels.items() if value != rules.UNDECIDED]
        blank = {"weight": np.zeros((2, self.vectors.shape[1])), "bias": np.zeros(2)}
        good = np.array([labels[row] == "good" for row in rows])
        return refit.fit_quality(blank, self.vectors[rows], good) if rows else blank


def load(data: Path, tuning: bool) -> tuple[Sentences, Sentences]:
    """The pool, and the held-out set."""
    real = (it for it in Corpus(data).examples if it.kind in REAL_KINDS and it.verdict)
    distinct = {normalised(example.text): example for example in real}
    checkpoint = Checkpoint(**profiles.read(profiles.FAST)[0]["checkpoint"])
    encoder = Encoder(checkpoint, {})

    def between(low: float, high: float) -> Sentences:
        found = [it for text, it in distinct.items() if low <= position(text) < high]
        vectors = encoder.encode([it.text for it in found]).astype(np.float32)
        return Sentences(vectors, np.array([it.verdict for it in found]))

    return between(0, 0.6), between(0.6, 0.8) if tuning else between(0.8, 1)


def hardness(pool: Sentences) -> np.ndarray:
    """Hardest are those nearest the boundary, which are the very ones that get picked."""
    truth = dict(enumerate(np.where(pool.good, "good", "bad").tolist()))
    return stats.rankdata(-abs(refit.quality(pool.head(truth), pool.vectors) - 0.5)) / len(truth)


def counted(votes: stopping.Votes, in_full: bool = False) -> str:
    rule = rules.by_paper if in_full else rules.by_majority
    return rule(QUALITY.name, rules.shares_of(rules.tally([it for _, it in votes]))).value


def weighed(given: dict[int, stopping.Votes]) -> Labels:
    fitted = defaultdict(dict)
    for name in (question.name for question in QUALITY.questions):
        rows = ((row, who, rules.folded(name, it[name])) for row in given for who, it in given[row])
        for row, shares in dawid_skene(rows).items():
            fitted[row][name] = shares
    return {row: rules.by_majority(QUALITY.name, shares).value for row, shares in fitted.items()}


def at_random(crowd: Crowd, rows: np.ndarray, count: int) -> dict[str, Labels]:
    """Labels by each rule that the product offers for so many judgments."""
    given = {row: crowd.votes(row, count) for row in rows.tolist()}
    found = {"majority": {row: counted(votes) for row, votes in given.items()}}
    if count > 1:
        found["Dawid-Skene"] = weighed(given)
    if count == QUALITY.judgments:
        found["table 8"] = {row: counted(votes, in_full=True) for row, votes in given.items()}
    return found


def actively(crowd: Crowd, pool: Sentences, order: np.ndarray) -> tuple[Labels, int]:
    """A campaign's labels, and the judgments that it spent."""
    opening = order[: rounds.opening(BUDGET, QUALITY.judgments, MIN_SHARED)].tolist()
    given = {row: crowd.votes(row, QUALITY.judgments) for row in opening}
    labels: Labels = {}

    def left() -> int:
        return BUDGET - sum(map(len, given.values()))

    while size := rounds.round_size(left()):
        rest = order[~np.isin(order, list(given))]
        distances = abs(refit.quality(pool.head(labels), pool.vectors[rest]) - 0.5)
        asked = rest[picking.least_sure(distances, pool.vectors[rest], size)].tolist()
        while asked:
            for row in asked:
                given[row] = crowd.votes(row, len(given.get(row, ())) + 1)
                labels.pop(row, None)
            asked = stopping.unclear(QUALITY.name, given)[: left()]
        for row in given.keys() - labels.keys():
            labels[row] = counted(given[row], in_full=row in opening)
    return labels, BUDGET - left()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--tuning", action="store_true", help="the tuning set and its seeds")
    parser.add_argument("--by-work", action="store_true", help="a crowd with many random clickers")
    options = parser.parse_args()
    pool, test = load(options.data, options.tuning)
    rates, hard = ErrorRates.fitted(options.data / "crowd"), hardness(pool)
    results, errors = defaultdict(list), []

    def record(design: str, rule: str, labels: Labels, judgments: int) -> None:
        right = [(it == "good") == pool.good[n] for n, it in labels.items() if it != "undecided"]
        score = average_precision_score(test.good, refit.quality(pool.head(labels), test.vectors))
        results[design, rule].append((score, judgments, len(right), np.mean(right)))

    first = 100 if options.tuning else 0
    for seed in range(first, first + options.seeds):
        crowd = Crowd(rates, pool.verdicts, hard, seed, options.by_work)
        errors.append([crowd.wrong[rows].mean() for rows in (hard > 0, hard < 0.2, hard > 0.8)])
        order = np.random.default_rng([seed, 1]).permutation(len(hard))
        record(ACTIVE, "majority", *actively(crowd, pool, order))
        for design, (items, count) in RANDOM.items():
            for rule, labels in at_random(crowd, order[:items], count).items():
                record(design, rule, labels, items * count)
    print(
        f"Pool: {len(hard):,}. Held out: {len(test.good):,}, {test.good.mean():.0%} good.",
        "Simulated answers are wrong on {:.0%} of all, {:.0%} of the easiest fifth and {:.0%} of "
        "the hardest.\n".format(*np.mean(errors, axis=0)),
    )
    report({key: np.array(rows) for key, rows in results.items()})


def report(results: dict[tuple[str, str], np.ndarray]) -> None:
    print("| Design | Rule | Judgments | Labels | Right | Average precision | Lead | Target |")
    print("|---" * 8 + "|")
    for (design, rule), rows in results.items():
        scores, (_, judgments, labels, right) = rows[:, 0], rows.mean(axis=0)
        lead = results[ACTIVE, "majority"][:, 0] - scores
        margin = stats.t.ppf(0.975, len(lead) - 1) * stats.sem(lead)
        target = TARGETS.get(design, "")
        if target:
            met = lead.mean() > margin if target == "better" else lead.mean() >= 0
            target += ": met" if met else ": MISSED"
        print(
            f"| {design} | {rule} | {judgments:,.0f} | {labels:,.0f} | {right:.1%} |",
            f"{scores.mean():.3f} ± {scores.std(ddof=1):.3f} |",
            "|" if design == ACTIVE else f"{lead.mean():+.3f} ± {margin:.3f} |",
            f"{target} |",
        )
    print(
        "\nAverage precision: mean ± standard deviation over seeds. "
        "Lead: of the first row, paired by seed, ± its 95% interval."
    )


if __name__ == "__main__":
    main()
