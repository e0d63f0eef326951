"""Distinct, well-separated target codes, one per class."""

import numpy as np
import torch
from scipy.linalg import hadamard
from torch import Tensor

from aphash.errors import InputError

CANDIDATES = 4096


def class_codes(classes: int, bits: int) -> Tensor:
    """(classes, bits) of ±1, the same at every call."""
    if classes > 2**bits:
        raise InputError(f"{bits} bits are too few to give {classes} classes distinct codes")
    if bits & (bits - 1) == 0 and classes <= 2 * bits:
        rows = hadamard(bits)  # any two differ in at least half their bits
        return torch.tensor(np.concatenate([rows, -rows])[:classes], dtype=torch.float32)

    generator = np.random.default_rng(0)
    pool = generator.integers(0, 2, (max(CANDIDATES, 4 * classes), bits))
    # Distinct leading bits, so that the pool is sure to hold enough different codes.
    leading = min(bits, 30)
    numbers = generator.choice(2**leading, min(len(pool), 2**leading), replace=False)
    pool = pool[: len(numbers)]
    pool[:, :leading] = numbers[:, None] >> np.arange(leading) & 1
    even = pool[pool.sum(1) % 2 == 0]  # their distances are even, which lifts an odd minimum
    pool = even if len(even) >= classes else pool
    signs = (2 * pool - 1).astype(np.float32)

    # Greedy: a crowding that falls steeply with distance makes the nearest code decide.
    crowding = np.zeros(len(signs))
    chosen = []
    for _ in range(classes):
        best = int(crowding.argmin())
        chosen.append(best)
        crowding += np.exp((signs @ signs[best]).astype(np.float64) / 2)
        crowding[best] = np.inf
    return torch.from_numpy(signs[chosen])
