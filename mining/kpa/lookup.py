"""A map between integers that takes 16 bytes an entry, and stays quick at a hundred million."""

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]

ABSENT = -1


class Lookup:
    """Sorted runs, each over twice as long as the next.

    One sorted array would be copied whole for each addition. Here an entry moves log(n) times.
    """

    def __init__(self) -> None:
        self._runs: list[tuple[Integers, Integers]] = []

    def add(self, keys: Integers, values: Integers) -> None:
        """A key that is there already keeps its value."""
        if not len(keys):
            return
        while self._runs and len(self._runs[-1][0]) <= 2 * len(keys):
            older, theirs = self._runs.pop()
            keys, values = np.concatenate([older, keys]), np.concatenate([theirs, values])
        # A stable sort merges runs that are already in order in linear time.
        order = keys.argsort(kind="stable")
        self._runs.append((keys[order], values[order]))

    def get(self, keys: Integers) -> Integers:
        found = np.full(len(keys), ABSENT, np.int64)
        for held, values in reversed(self._runs):
            places = np.searchsorted(held, keys).clip(max=len(held) - 1)
            here = held[places] == keys
            found[here] = values[places[here]]
        return found
