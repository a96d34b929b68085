"""How well the editor's merge proposals find redundant key points.

python -m benchmarks.duplicates DATA_DIR

Two key points of a group in matches/key_point_pairs.csv.gz are redundant if each is labelled as
supporting the other. The groups are ordered by hash: the first half tuned the cut-off, for F2
since a needless proposal costs one key press, and the second half tests it.
"""

from argparse import ArgumentParser
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from mining.kpa import metrics, selection, splits
from mining.kpa.matching import DUPLICATE_SHARE
from mining.neural import profiles
from mining.neural.bundle import Models
from mining.neural.training.corpus import read_rows

Group = dict[tuple[str, str], bool]


def halves(data: Path) -> tuple[list[Group], list[Group]]:
    by_name: dict[str, Group] = defaultdict(dict)
    for row in read_rows(data / "matches/key_point_pairs.csv.gz"):
        by_name[row["group"]][row["specific"], row["general"]] = row["label"] == "1"
    groups = [by_name[name] for name in sorted(by_name, key=splits.position)]
    return groups[: len(groups) // 2], groups[len(groups) // 2 :]


def scored(groups: list[Group], models: Models) -> tuple[np.ndarray, np.ndarray]:
    """The similarity of each pair that is labelled both ways, and whether it is redundant."""
    scores, redundant = [], []
    for supports in groups:
        encoded = models.encode(sorted({text for pair in supports for text in pair}))
        alike = selection.similarity(encoded, encoded, models.matcher)
        for (row, first), (column, second) in combinations(enumerate(encoded.texts), 2):
            if (first, second) in supports and (second, first) in supports:
                scores.append(alike[row, column])
                redundant.append(supports[first, second] and supports[second, first])
    return np.array(scores), np.array(redundant)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR", help="holds matches/")
    tuning, test = halves(parser.parse_args().data)
    models = Models(*profiles.read(profiles.FAST))
    print("| Groups | Redundant pairs | AP | Share of the threshold | Precision | Recall | F2 |")
    print("|---" * 7 + "|")
    for name, part, shares in (
        ("tuning", tuning, (0.6, 0.7, 0.8, 0.9, 1)),
        ("test", test, (DUPLICATE_SHARE,)),
    ):
        scores, redundant = scored(part, models)
        head = f"| {name} | {redundant.sum()} of {len(scores):,} |"
        for share in shares:
            p, r = metrics.precision_recall(scores >= share * models.matcher.threshold, redundant)
            figures = (
                average_precision_score(redundant, scores),
                share,
                p,
                r,
                5 * p * r / (4 * p + r),
            )
            print(head, *(f"{figure:.2f} |" for figure in figures))


if __name__ == "__main__":
    main()
