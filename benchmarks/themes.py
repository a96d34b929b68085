"""How well the editor's theme proposals put specific key points under general ones.

python -m benchmarks.themes DATA_DIR

A placement is right if matches/key_point_pairs.csv.gz says that the specific key point supports
the general one. Recall is over the key points that support any other. The strict precision leaves
out placements between two that support each other, which a mined set has mostly merged already.
The groups are ordered by hash: the first half tuned the cut-off, for F0.5 since a wrong member
distorts a share, and the second half tests it. The baseline groups by the encoder's cosine.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.duplicates import Group, halves
from mining.kpa import themes
from mining.kpa.matching import Encoded, Scores
from mining.neural import profiles
from mining.neural.bundle import Models


def cosine(encoded: Encoded) -> Scores:
    vectors = encoded.vectors.astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors @ vectors.T


def measured(
    groups: list[tuple[Group, Encoded]], score: Callable[[Encoded], Scores], least: float
) -> list[float]:
    """Placements, precision, strict precision, recall and F0.5."""
    placed, could = [], 0
    for supports, encoded in groups:
        could += len({specific for (specific, _), label in supports.items() if label})
        for general, rows in themes.group(score(encoded), least).items():
            pairs = [(encoded.texts[row], encoded.texts[general]) for row in rows]
            placed += [(supports[it], supports.get(it[::-1])) for it in pairs if it in supports]
    right = sum(label for label, _ in placed)
    strict = np.mean([label for label, back in placed if not (label and back)])
    p, r = right / len(placed), right / could
    return [len(placed), p, strict, r, 1.25 * p * r / (0.25 * p + r)]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR", help="holds matches/")
    models = Models(*profiles.read(profiles.FAST))
    tuning, test = (
        [(it, models.encode(sorted({text for pair in it for text in pair}))) for it in half]
        for half in halves(parser.parse_args().data)
    )

    def matcher(encoded: Encoded) -> Scores:
        return models.matcher.scores(encoded, encoded) / models.matcher.threshold

    best = max(np.arange(0.3, 0.9, 0.05), key=lambda it: measured(tuning, cosine, it)[-1])
    print("| Groups | Scores | Cut-off | Placements | Precision | Strict | Recall | F0.5 |")
    print("|---" * 8 + "|")
    for name, groups, score, least in (
        *(("tuning", tuning, matcher, it) for it in (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1)),
        ("test", test, matcher, themes.SUPPORT_SHARE),
        ("test", test, cosine, best),
    ):
        count, *figures = measured(groups, score, least)
        head = f"| {name} | {score.__name__} | {least:.2f} | {count} |"
        print(head, *(f"{figure:.2f} |" for figure in figures))


if __name__ == "__main__":
    main()
