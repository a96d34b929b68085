"""Grouping specific key points under general ones.

"The beds were comfortable" supports "The room was great", and not the reverse. So the matcher's
scores, with one key point in the place of a sentence, say which stands under which.
"""

import numpy as np

from mining.kpa.matching import Scores

# Of the match threshold. `python -m benchmarks.themes` tuned it.
SUPPORT_SHARE = 0.3


def group(support: Scores, least: float) -> dict[int, list[int]]:
    """The specific key points (rows) under each general one (columns). None is in two themes.

    Greedily, the key point that the ungrouped ones support most becomes general. Each of the rest
    then goes to the general one that it supports best.
    """
    links = np.where(support >= least, support, 0)
    np.fill_diagonal(links, 0)
    free = np.ones(len(links), bool)
    general: list[int] = []
    while (weights := links[free].sum(axis=0) * free).any():
        general.append(int(weights.argmax()))
        free &= links[:, general[-1]] == 0
        free[general[-1]] = False
    themes: dict[int, list[int]] = {head: [] for head in general}
    for row in np.flatnonzero(~free).tolist():
        if row not in themes:
            themes[general[links[row, general].argmax()]].append(row)
    return {head: rows for head, rows in themes.items() if rows}
