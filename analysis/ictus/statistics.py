"""Estimates with 95% intervals. What cannot be estimated is NaN, never 0."""

import math
from dataclasses import dataclass, replace
from functools import cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from ictus.arrays import Floats
from ictus.courtesy import give_way

RESAMPLES = 2000
# No resample of a few pieces leaves their range, so for fewer a formula gives the interval.
FEWEST_RESAMPLED = 8
# Past this many pieces the bootstrap distribution is normal, and a formula gives its width.
MOST_RESAMPLED = 2000
_FEWEST_ABOVE_ZERO = 5  # or else most of the pieces
_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float
    low: float
    high: float
    n: int  # the pieces or pairs behind it, after any with a NaN are left out


def pearson(x: ArrayLike, y: ArrayLike) -> Estimate:
    """Linear correlation, with Fisher's interval. It needs three pairs; the interval, four."""
    first, second = _complete_pairs(x, y)
    return _fisher(_correlation(first, second), len(first), 1.0)


def spearman(x: ArrayLike, y: ArrayLike) -> Estimate:
    """Rank correlation, ties sharing their mean rank, with Bonett and Wright's interval."""
    first, second = _complete_pairs(x, y)
    rho = _correlation(_ranks(first), _ranks(second))
    return _fisher(rho, len(first), 1 + rho**2 / 2)


def is_constant(values: Floats) -> bool:
    """Whether the values differ by no more than rounding."""
    return len(values) == 0 or bool(np.ptp(values) <= _rounding(values))


def bootstrap_mean(values: ArrayLike, *, seed: int = 0) -> Estimate:
    """The mean of one value a piece."""
    return bootstrap_ratio(values, np.ones(np.shape(values)), seed=seed)


def paired_difference(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The mean of ``first - second``, which have one value for each of the same pieces."""
    gaps = np.subtract(*_complete_pairs(first, second))
    return _resampled(gaps, np.ones(len(gaps)), 0)


def bootstrap_ratio(totals: ArrayLike, sizes: ArrayLike, *, seed: int = 0) -> Estimate:
    """``sum(totals) / sum(sizes)``, such as bits a note, resampling whole pieces.

    Pieces of size 0 are left out. One piece gives no interval, nor do pieces that are nearly all 0.
    """
    above, below = _complete_pairs(totals, sizes)
    above, below = above[below != 0], below[below != 0]
    plain = _resampled(above, below, seed)
    if plain.n < 2 or above.min() < 0:
        return plain
    if np.count_nonzero(above) < min(_FEWEST_ABOVE_ZERO, plain.n // 2 + 1):
        return replace(plain, low=math.nan, high=math.nan)
    # A sample of an amount that cannot be negative tends to lack the rare high pieces.
    reach = _students_reach(above, below)
    on_a_log_scale = plain.value * math.expm1(reach / plain.value)
    high = plain.value + min(on_a_log_scale, 2 * reach)
    return replace(plain, low=max(plain.low, 0.0), high=max(plain.high, high))


def _students_reach(above: Floats, below: Floats) -> float:
    residuals = above - above.sum() / below.sum() * below
    return _widened(len(above)) * float(np.linalg.norm(residuals) / abs(below.sum()))


def _widened(count: int) -> float:
    """Plain percentiles are too narrow for a small group, so they get the width of Student's t."""
    return math.sqrt(count / (count - 1)) * student_t(count - 1)


def _resampled(above: Floats, below: Floats, seed: int) -> Estimate:
    count = len(above)
    ratio = float(above.sum() / below.sum()) if count else math.nan
    if count < 2:
        return Estimate(ratio, math.nan, math.nan, count)
    if not FEWEST_RESAMPLED <= count <= MOST_RESAMPLED:
        reach = _students_reach(above, below)
        return Estimate(ratio, ratio - reach, ratio + reach, count)
    give_way()
    # Sorted, so that the interval does not depend on the order of the pieces.
    order = np.lexsort((below, above))
    above, below = above[order], below[order]
    draws = np.random.default_rng(seed).integers(count, size=(RESAMPLES, count), dtype=np.int32)
    ratios = above.take(draws).sum(axis=1) / below.take(draws).sum(axis=1)
    tail = NormalDist().cdf(-_widened(count))
    low, high = np.quantile(ratios, [tail, 1 - tail]).tolist()
    return Estimate(ratio, low, high, count)


def _complete_pairs(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    pairs = np.array([x, y], np.float64)
    first, second = pairs[:, np.isfinite(pairs).all(axis=0)]
    return first, second


def _rounding(values: Floats) -> float:
    return 1e-10 * float(np.abs(values).max(initial=0))


def _ranks(values: Floats) -> Floats:
    # The same costs summed in another order must tie.
    order = np.argsort(values)
    groups = np.cumsum(np.diff(values[order], prepend=values[order][:1]) > _rounding(values))
    sizes = np.bincount(groups)
    ranks = np.empty(len(values))
    ranks[order] = (np.cumsum(sizes) - (sizes - 1) / 2)[groups]
    return ranks


def _correlation(x: Floats, y: Floats) -> float:
    if len(x) < 3 or is_constant(x) or is_constant(y):
        return math.nan
    return float(np.corrcoef(x, y)[0, 1])


def _fisher(r: float, count: int, variance: float) -> Estimate:
    if count < 4 or math.isnan(r):
        return Estimate(r, math.nan, math.nan, count)
    reach = math.tanh(_Z * math.sqrt(variance / (count - 3)))
    return Estimate(r, (r - reach) / (1 - r * reach), (r + reach) / (1 + r * reach), count)


@cache
def student_t(freedom: int) -> float:
    """The 97.5th percentile. With t = √freedom · tan θ, the density of θ is a power of cos θ."""
    edges = np.linspace(0, math.pi / 2, 4001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))
