"""How far a share can be trusted, and whether two shares differ. All of it works on arrays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import gammaln, ndtri

Floats = NDArray[np.float64]

ALPHA = 0.05
_Z = float(ndtri(1 - ALPHA / 2))
_TERMS = 16


def interval(count: ArrayLike, base: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's 95% score interval (1927), which holds for few reviews and for shares near zero."""
    k, n = np.asarray(count, float), np.asarray(base, float)
    centre = (k + _Z**2 / 2) / (n + _Z**2)
    half = _Z * np.sqrt(k * (n - k) / np.maximum(n, 1) + _Z**2 / 4) / (n + _Z**2)
    return np.where(k > 0, centre - half, 0.0), np.where(k < n, centre + half, 1.0)


def p_values(count: ArrayLike, base: ArrayLike, other: ArrayLike, other_base: ArrayLike) -> Floats:
    """Fisher's exact test of two shares, as twice the smaller tail. NaN where a base is empty.

    A normal approximation would not do: one rare complaint in five reviews would look certain.
    SciPy's own test takes a table at a time, and a page may hold thousands.
    """
    given = np.broadcast_arrays(count, base, other, other_base)
    a, n, c, m = (np.asarray(it, float).ravel() for it in given)
    # Swapping the columns turns a lower tail into an upper one.
    below = a * m < c * n
    a, c = np.where(below, n - a, a), np.where(below, m - c, c)
    p = np.minimum(2 * _upper_tail(a, n - a, c, m - c), 1)
    return np.where((n > 0) & (m > 0), p, np.nan).reshape(given[0].shape)


def holm(p: Floats) -> Floats:
    """P-values adjusted for the number of tests (Holm, 1979). NaN is no test, and stays NaN.

    Of those that are then at most ALPHA, the chance that even one is a fluke is at most ALPHA,
    however the tests depend on each other.
    """
    flat = p.ravel()
    tested = np.flatnonzero(~np.isnan(flat))
    order = tested[np.argsort(flat[tested])]
    adjusted = np.full(flat.shape, np.nan)
    adjusted[order] = np.maximum.accumulate(flat[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1).reshape(p.shape)


def _upper_tail(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """The chance of each table [[a, b], [c, d]] or of one with a larger a, given its margins."""
    margins = sum(gammaln(it + 1) for it in (a + b, c + d, a + c, b + d))
    term = np.exp(margins - sum(gammaln(it + 1) for it in (a, b, c, d, a + b + c + d)))
    tail = term.copy()
    going, step = np.flatnonzero(b * c > 0), np.arange(_TERMS, dtype=float)[:, None]
    while len(going):
        falling = np.maximum(b[going] - step, 0) * (c[going] - step)
        terms = term[going] * np.cumprod(falling / (a[going] + step + 1) / (d[going] + step + 1), 0)
        tail[going] += terms.sum(axis=0)
        term[going] = terms[-1]
        going, step = going[terms[-1] > tail[going] * 1e-10], step + _TERMS
    return np.asarray(tail)
