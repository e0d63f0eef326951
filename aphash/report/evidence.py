"""Intervals for differences between runs, and the rule that turns them into verdicts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

Scores = NDArray[np.float64]  # one setting's runs, (seeds, queries), in percent
CONFIDENCE = 0.95
# The paper says that length barely matters to scores that are 3 points apart. So "barely" is less
# than this, and "much" or "large" is more.
NOTABLE = 3.0
HOLDS, FAILS, NOISE = "holds", "does not hold", "cannot be told apart from noise"


@dataclass(frozen=True)
class Spread:
    """A variance, and the degrees of freedom of its estimate."""

    variance: float
    freedom: float


@dataclass(frozen=True)
class Interval:
    estimate: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.estimate:+.1f} ({self.low:+.1f} to {self.high:+.1f})"


def seed_spread(settings: Iterable[Scores]) -> Spread | None:
    """Of one run's mean score, pooled over the settings that have several seeds."""
    means = [scores.mean(1) for scores in settings]
    if not (freedom := sum(len(own) - 1 for own in means)):
        return None
    return Spread(sum(len(own) * own.var() for own in means) / freedom, freedom)


def difference(first: Sequence[Scores], second: Sequence[Scores], borrowed: Spread) -> Interval:
    """The mean of the first settings less that of the second, all on the same queries.

    Its variance is that of the paired queries plus that of each setting's seeds. A setting with one
    seed takes the `borrowed` spread. The degrees of freedom are Welch's.
    """
    weighted = [(1 / len(first), s) for s in first] + [(-1 / len(second), s) for s in second]
    per_query = np.sum([weight * scores.mean(0) for weight, scores in weighted], axis=0)
    parts = [Spread(per_query.var(ddof=1) / len(per_query), len(per_query) - 1)]
    single = 0.0  # these share one estimate, so they make one part
    for weight, scores in weighted:
        if own := seed_spread([scores]):
            parts.append(Spread(weight**2 * own.variance / len(scores), own.freedom))
        else:
            single += weight**2
    parts.append(Spread(single * borrowed.variance, borrowed.freedom))

    estimate, variance = float(per_query.mean()), sum(part.variance for part in parts)
    if not variance:
        return Interval(estimate, estimate, estimate)
    freedom = variance**2 / sum(part.variance**2 / part.freedom for part in parts)
    reach = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * variance**0.5
    return Interval(estimate, estimate - reach, estimate + reach)


def verdict(intervals: Sequence[Interval], *, above: float = 0, below: float = inf) -> str:
    """On the claim that every one of these differences lies between `above` and `below`."""
    if any(interval.high <= above or interval.low >= below for interval in intervals):
        return FAILS
    if all(above < interval.low and interval.high < below for interval in intervals):
        return HOLDS
    return NOISE
