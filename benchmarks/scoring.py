"""Tie-aware mAP with the PR curve."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aphash import Ranking
from aphash.pipeline.study import Study
from benchmarks.measure import alone, peak_gigabytes, show, timed, warm_seconds


def argsort_map(
    *, query: NDArray, database: NDArray, query_labels: NDArray, database_labels: NDArray
) -> float:
    """Conventional mAP on ±1 float32 codes, a sort per query; ties fall as they may."""
    precisions = []
    for code, label in zip(query, query_labels, strict=True):
        distances = (database.shape[1] - database @ code) / 2
        ranks = np.flatnonzero((database_labels == label)[np.argsort(distances)]) + 1
        if len(ranks):
            precisions.append(np.mean(np.arange(1, len(ranks) + 1) / ranks))
    return float(np.mean(precisions))


def _codes(queries: int, items: int, bits: int, noise: float, kind: type) -> dict[str, NDArray]:
    """±1 codes of 196 classes, each bit of a class's code flipped with the chance `noise`."""
    random = np.random.default_rng(0)
    centres, case = random.choice(np.array([-1, 1], kind), (196, bits)), {}
    for name, count in (("query", queries), ("database", items)):
        case[f"{name}_labels"] = labels = random.integers(196, size=count)
        case[name] = codes = centres[labels]
        for bit in range(bits):
            codes[random.random(count) < noise, bit] *= -1
    return case


def _score(case: dict[str, NDArray]) -> None:
    ranking = Ranking(**case)
    ranking.map(), ranking.pr_curve()


def _million() -> tuple[float, float]:
    _score(_codes(10, 1000, 64, 0.1, np.int8))
    case = _codes(10_000, 1_000_000, 64, 0.1, np.int8)
    seconds, _ = timed(lambda: _score(case))
    return seconds, peak_gigabytes()


def run(_study: Study, _work: Path) -> None:
    for bits, noise in ((16, 0.1), (32, 0.1), (64, 0.1), (32, 0.001)):
        print(f"8,041 queries by 8,144 codes, {bits} bits, {noise:.1%} of them flipped")
        case = _codes(8041, 8144, bits, noise, np.float32)
        slow = warm_seconds(lambda case=case: argsort_map(**case), 3)
        fast = warm_seconds(lambda case=case: _score(case), 15)
        show("argsort per query, mAP alone", 1000 * slow, "ms")
        show("aphash, mAP and PR curve", 1000 * fast, "ms")
        show("argsort / aphash", slow / fast, "times", least=15)

    print("10,000 queries by 1 million codes, 64 bits")
    seconds, gigabytes = alone(_million)
    show("time", seconds, "s", most=15)
    show("peak memory of the process", gigabytes, "GB", most=1)
