"""Exact nearest neighbours among binary codes."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import get_num_threads, njit
from numpy.typing import ArrayLike, NDArray
lazy import faiss

from aphash.errors import InputError
from aphash.hamming import Words, as_bits, fill_distances, pack, popcount

Keys = NDArray[np.int64]  # distance << PLACE_BITS | place, so that one comparison orders both
PLACE_BITS = 40
NOTHING = np.iinfo(np.int64).max
BLOCK = 256  # items that are skipped together if none of them can enter a list
TILE_WORDS = 2048  # stay in the first-level cache while every query passes over them
THREADED_FROM = 2**22  # word comparisons; fewer are done before a thread has started


class HammingIndex:
    """Codes are (n, bits) of ±1, 0/1 or bool."""

    def __init__(self, codes: ArrayLike) -> None:
        bits = as_bits(codes, "codes")
        self.bits, self._words = bits.shape[1], pack(bits)

    def __len__(self) -> int:
        return self._words.shape[1]

    def search(self, queries: ArrayLike, k: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Distances and indices, each (queries, k), nearest first and ties in index order.

        As in faiss, places beyond the size of the index hold the largest int32 and -1.
        """
        bits = as_bits(queries, "queries")
        if bits.shape[1] != self.bits:
            raise InputError(f"queries have {bits.shape[1]} bits, the index {self.bits}")
        if k < 1:
            raise InputError(f"k must be 1 or more, not {k}")
        query, found = np.ascontiguousarray(pack(bits).T), min(k, len(self))
        keys = np.full((len(query), found), NOTHING)
        if len(query) == 1 or len(query) * self._words.size < THREADED_FROM:
            _nearest(query, self._words, keys)
        else:
            threads = get_num_threads()
            shares = np.array_split(query, threads), [self._words] * threads
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(_nearest, *shares, np.array_split(keys, threads)))
        keys.sort()

        distances = np.full((len(query), k), np.iinfo(np.int32).max, dtype=np.int32)
        indices = np.full((len(query), k), -1, dtype=np.int64)
        distances[:, :found], indices[:, :found] = np.divmod(keys, 2**PLACE_BITS)
        return distances, indices

    def packed(self) -> NDArray[np.uint8]:
        """(n, bytes) as numpy.packbits makes them, which is what faiss takes."""
        rows = np.ascontiguousarray(self._words.T).view(np.uint8)
        return np.ascontiguousarray(rows[:, : -(-self.bits // 8)])

    # Quoted, or inspecting the signature would import faiss, which is optional.
    def to_faiss(self) -> "faiss.IndexBinaryFlat":  # noqa: UP037
        """Needs faiss. Search it with `numpy.packbits(queries > 0, axis=1)`."""
        packed = self.packed()
        index = faiss.IndexBinaryFlat(8 * packed.shape[1])
        index.add(packed)
        return index


@njit(cache=True)
def _replace_largest(heap: Keys, key: np.int64) -> None:
    parent = 0
    while 2 * parent + 1 < len(heap):
        child = 2 * parent + 1
        if child + 1 < len(heap) and heap[child + 1] > heap[child]:
            child += 1
        if heap[child] <= key:
            break
        heap[parent], parent = heap[child], child
    heap[parent] = key


@njit(cache=True, inline="always")
def _least_distance(code: Words, database: Words, start: int, sums: Words) -> int:
    """To the len(sums) items from `start` on. One word needs no memory for its sums."""
    last, least = len(code) - 1, np.uint64(2**32)
    for word in range(last):
        own, items = code[word], database[word, start : start + len(sums)]
        for item in range(len(sums)):
            sums[item] = popcount(own ^ items[item]) + (sums[item] if word else np.uint64(0))
    own, items = code[last], database[last, start : start + len(sums)]
    for item in range(len(sums)):
        least = min(least, popcount(own ^ items[item]) + (sums[item] if last else np.uint64(0)))
    return np.int64(least)  # type: ignore[return-value]


@njit(cache=True, nogil=True)
def _nearest(query: Words, database: Words, heaps: Keys) -> None:
    words, items = database.shape
    tile = max(1, TILE_WORDS // words // BLOCK) * BLOCK
    sums, distances = np.zeros(BLOCK, dtype=np.uint64), np.empty(BLOCK, dtype=np.uint16)
    for first in range(0, items, tile):
        for q in range(len(query)):
            code, heap = query[q], heaps[q]
            for start in range(first, min(first + tile, items), BLOCK):
                size, worst = min(BLOCK, items - start), heap[0] >> PLACE_BITS
                if worst == 0 or _least_distance(code, database, start, sums[:size]) >= worst:
                    continue
                fill_distances(code, database, start, distances[:size])
                for item in range(size):
                    if distances[item] < worst:
                        key = np.int64(distances[item]) << PLACE_BITS | start + item
                        _replace_largest(heap, key)
                        worst = heap[0] >> PLACE_BITS
