"""Retrieval scores under Hamming ranking.

Many items share a distance, so a ranking is a row of ties. Except for `conventional_map`, every
score is its exact mean over all orders within the ties (He et al., "Hashing as Tie-Aware Learning
to Rank", 2018), and needs only each query's counts of items at each distance.
"""

import warnings
from typing import Literal

import numpy as np
from numba import njit, prange
from numpy.typing import ArrayLike, NDArray

from aphash.errors import InputError
from aphash.hamming import Words, as_bits, fill_distances, pack

Integers = NDArray[np.int64]
Counts = NDArray[np.int32]
Floats = NDArray[np.float64]
Divisor = Literal["possible", "relevant", "found"]
BLOCK = 4096  # distances that stay in the first-level cache


class Ranking:
    """The database ranked for every query. Codes are (n, bits) of ±1, 0/1 or bool.

    Queries whose class is not in the database are left out; `left_out` counts them.
    """

    def __init__(
        self,
        *,
        query: ArrayLike,
        database: ArrayLike,
        query_labels: ArrayLike,
        database_labels: ArrayLike,
    ) -> None:
        query_bits, database_bits = as_bits(query, "query"), as_bits(database, "database")
        self.bits = query_bits.shape[1]
        if database_bits.shape[1] != self.bits:
            raise InputError(
                f"queries have {self.bits} bits, the database {database_bits.shape[1]}"
            )
        numbers: dict[object, int] = {}
        items = _label_list(database_labels, len(database_bits), "database_labels")
        self._classes = np.array([numbers.setdefault(label, len(numbers)) for label in items])
        asked = _label_list(query_labels, len(query_bits), "query_labels")
        query_classes = np.array([numbers.get(label, -1) for label in asked])

        self.scored = query_classes >= 0  # (queries,)
        self.left_out = int((~self.scored).sum())
        if not self.scored.any():
            raise InputError("no query has its label in the database (3 and '3' are not equal)")
        self._query_classes = query_classes[self.scored]
        self._query = np.ascontiguousarray(pack(query_bits[self.scored]).T)
        self._database = pack(database_bits)

        sizes = np.bincount(self._classes)
        self._relevant = sizes[self._query_classes]
        by_class = self._database.take(self._classes.argsort(kind="stable"), axis=1)
        starts = (sizes.cumsum() - sizes)[self._query_classes]
        # Per query and distance, (queries, bits + 1): all items, and those of the query's class.
        self._ties, self._hits = _count(self._query, by_class, starts, self._relevant, self.bits)

    def average_precisions(self, k: int | None = None) -> Floats:
        """Per scored query, tie-aware; at k, divided by the hits possible there."""
        k = self._depth(k)
        return _precision_sums(self._ties, self._hits, _harmonic(k)) / self._relevant.clip(max=k)

    def map(self, k: int | None = None) -> float:
        return min(1.0, float(self.average_precisions(k).mean()))

    def map_bounds(self) -> tuple[float, float]:
        """The least and the greatest mAP that an order within the ties can give."""
        harmonic = _harmonic(self._depth(None))
        misses, hits = (self._ties - self._hits, 0 * self._hits), (self._hits, self._hits)

        def ordered(*groups: tuple[Counts, Counts]) -> float:
            # Each tie becomes two, one of hits and one of misses.
            counts = [
                np.stack(own, axis=2).reshape(len(own[0]), -1) for own in zip(*groups, strict=True)
            ]
            return float((_precision_sums(counts[0], counts[1], harmonic) / self._relevant).mean())

        return ordered(misses, hits), ordered(hits, misses)

    def conventional_map(self, k: int | None = None, *, divisor: Divisor = "possible") -> float:
        """With ties in database order.

        AP@k is divided by the hits "possible" in k places, by all "relevant" items, or by the hits
        "found", as most hashing code does. A query without a hit scores 0.
        """
        k = self._depth(k)
        sums, found = _listed_precision_sums(
            self._query, self._database, self._query_classes, self._classes, self._ties, k
        )
        divisors = {
            "possible": self._relevant.clip(max=k),
            "relevant": self._relevant,
            "found": found,
        }
        if divisor not in divisors:
            raise InputError(f"divisor must be one of {', '.join(divisors)}, not {divisor!r}")
        return float((sums / divisors[divisor].clip(min=1)).mean())

    def precision_at(self, k: int) -> float:
        """The share of hits in the first k, or in the whole database if that is smaller."""
        k = self._depth(k)
        taken = (k - (self._ties.cumsum(1) - self._ties)).clip(0, self._ties)
        return float((taken * self._hits / self._ties.clip(min=1)).sum(1).mean() / k)

    def precision_within(self, radius: int) -> float:
        """A query with nothing within the radius scores 0."""
        if radius < 0:
            raise InputError(f"radius must be 0 or more, not {radius}")
        hits, items = (counts[:, : radius + 1].sum(1) for counts in (self._hits, self._ties))
        return float((hits / items.clip(min=1)).mean())

    def pr_curve(self, points: int = 50) -> tuple[Floats, Floats]:
        """Even recall levels, and the mean precision at each, with hits spread evenly in a tie."""
        recall, precisions = self._curves(points)
        return recall, precisions.mean(0)

    def pr_areas(self, points: int = 50) -> Floats:
        """Per scored query, the area under its own such curve."""
        return self._curves(points)[1].mean(1)

    def _curves(self, points: int) -> tuple[Floats, Floats]:
        """Recall (points,), and precision (queries, points)."""
        recall = np.arange(1, points + 1) / points
        return recall, _precisions_at_recall(self._ties, self._hits, recall)

    def _depth(self, k: int | None) -> int:
        if k is not None and k < 1:
            raise InputError(f"k must be 1 or more, or None for the whole database, not {k}")
        return min(k or len(self._classes), len(self._classes))


def mean_average_precision(
    *, query: ArrayLike, database: ArrayLike, query_labels: ArrayLike, database_labels: ArrayLike
) -> float:
    """Tie-aware mAP over the whole database, from 0 to 1.

    Codes are (n, bits) of ±1, 0/1 or bool; labels are (n,) integers or strings.
    """
    ranking = Ranking(
        query=query, database=database, query_labels=query_labels, database_labels=database_labels
    )
    if ranking.left_out:
        message = f"left out {ranking.left_out} queries whose class is not in the database"
        warnings.warn(message, stacklevel=2)
    return ranking.map()


def _harmonic(k: int) -> Floats:
    return np.concatenate([[0], np.cumsum(1 / np.arange(1, k + 1))])


def _label_list(labels: ArrayLike, codes: int, name: str) -> list[object]:
    # Python objects compare exactly, where a common NumPy type could round or turn into text.
    values = np.asarray(labels, dtype=object)
    if values.shape not in ((codes,), (codes, 1)):
        raise InputError(
            f"{name}: expected one label for each of {codes} codes, not shape {values.shape};"
            " for one-hot labels, pass their argmax"
        )
    if (values != values).any():
        raise InputError(f"{name}: some labels are NaN")
    return values.ravel().tolist()


@njit(cache=True, inline="always")
def _tally(code: Words, database: Words, start: int, stop: int, counts: Counts) -> None:
    # Four tallies in turn: on equal distances a single one would wait for its own last write.
    lanes = np.zeros((4, len(counts)), dtype=np.int32)
    distances = np.empty(BLOCK, dtype=np.uint16)
    for first in range(start, stop, BLOCK):
        size = min(BLOCK, stop - first)
        fill_distances(code, database, first, distances[:size])
        for group in range(size // 4):
            for lane in range(4):
                lanes[lane, distances[4 * group + lane]] += 1
        for item in range(size - size % 4, size):
            lanes[0, distances[item]] += 1
    for distance in range(len(counts)):
        counts[distance] = lanes[:, distance].sum()


@njit(cache=True, parallel=True)
def _count(
    query: Words, by_class: Words, starts: Integers, sizes: Integers, bits: int
) -> tuple[Counts, Counts]:
    ties = np.empty((len(query), bits + 1), dtype=np.int32)
    hits = np.empty_like(ties)
    for q in prange(len(query)):
        _tally(query[q], by_class, 0, by_class.shape[1], ties[q])
        _tally(query[q], by_class, starts[q], starts[q] + sizes[q], hits[q])
    return ties, hits


@njit(cache=True)
def _precision_sums(ties: Counts, hits: Counts, harmonic: Floats) -> Floats:
    """The expected sum of the precisions at the hits, over the first len(harmonic) - 1 places."""
    sums = np.zeros(len(ties))
    for q in range(len(ties)):
        before = hits_before = 0
        for distance in range(ties.shape[1]):
            size, relevant = ties[q, distance], hits[q, distance]
            places = min(size, len(harmonic) - 1 - before)
            if relevant and places > 0:
                # A hit at place t of the tie follows (t - 1) * slope others from the tie.
                slope = (relevant - 1) / max(size - 1, 1)
                reciprocals = harmonic[before + places] - harmonic[before]
                offset = hits_before + 1 - slope * (before + 1)
                sums[q] += relevant / size * (offset * reciprocals + slope * places)
            before += size
            hits_before += relevant
    return sums


@njit(cache=True)
def _precisions_at_recall(ties: Counts, hits: Counts, recall: Floats) -> Floats:
    precisions = np.empty((len(ties), len(recall)))
    for q in range(len(ties)):
        distance = before = hits_before = 0
        total = hits[q].sum()
        for level in range(len(recall)):
            wanted = recall[level] * total
            while hits_before + hits[q, distance] < wanted - 1e-9:  # rounding must not skip a tie
                before += ties[q, distance]
                hits_before += hits[q, distance]
                distance += 1
            taken = (wanted - hits_before) * ties[q, distance] / hits[q, distance]
            precisions[q, level] = wanted / (before + taken)
    return precisions


@njit(cache=True, parallel=True)
def _listed_precision_sums(
    query: Words, database: Words, asked: Integers, classes: Integers, ties: Counts, k: int
) -> tuple[Floats, Integers]:
    sums, found = np.zeros(len(query)), np.zeros(len(query), dtype=np.int64)
    for q in prange(len(query)):
        distances = np.empty(len(classes), dtype=np.uint16)
        fill_distances(query[q], database, 0, distances)
        last_rank = np.cumsum(ties[q]) - ties[q]  # a counting sort
        hit_ranks = []
        for item in range(len(classes)):
            last_rank[distances[item]] += 1
            if classes[item] == asked[q] and last_rank[distances[item]] <= k:
                hit_ranks.append(last_rank[distances[item]])
        hit_ranks.sort()
        found[q] = len(hit_ranks)
        for place in range(len(hit_ranks)):
            sums[q] += (place + 1) / hit_ranks[place]
    return sums, found
