"""HammingIndex against faiss's IndexBinaryFlat, on equal threads."""

from functools import partial
from pathlib import Path

import faiss
import numpy as np
from numba import get_num_threads

from aphash import HammingIndex
from aphash.pipeline.study import Study
from benchmarks.measure import show, warm_seconds

ITEMS = 1_000_000
# Bits, queries, k, distinct codes (0 for random ones), and the least ratio.
CASES = [(64, 1000, 10, 0, 8), (64, 1000, 100, 0, 4), (64, 1, 10, 0, 1), (64, 1000, 100, 200, 1)]
CASES += [(bits, 1000, 10, 0, 1) for bits in (16, 32, 128, 256)] + [(256, 1, 10, 0, 1)]


def run(_study: Study, _work: Path) -> None:
    faiss.omp_set_num_threads(get_num_threads())
    random = np.random.default_rng(0)
    print(f"faiss's time / aphash's, on {ITEMS:,} codes")
    for bits, count, k, distinct, least in CASES:
        codes = random.integers(2, size=(distinct or ITEMS, bits), dtype=bool)
        index = HammingIndex(codes[random.integers(distinct, size=ITEMS)] if distinct else codes)
        queries = random.integers(2, size=(count, bits), dtype=bool)
        ours = partial(index.search, queries, k)
        theirs = partial(index.to_faiss().search, np.packbits(queries, axis=1), k)
        assert np.array_equal(ours()[0], theirs()[0])
        repeats = 3 if count > 1 else 99
        fast, slow = warm_seconds(ours, 3 * repeats), warm_seconds(theirs, repeats)
        case = f"{bits} bits, {count} queries, k={k}{', tied' if distinct else ''}"
        show(f"{case}: {1000 * slow:.1f} / {1000 * fast:.1f} ms", slow / fast, "times", least=least)
