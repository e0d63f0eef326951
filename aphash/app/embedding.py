"""The compact vector by which a Hamming shortlist is put in order of looks."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
WIDTH = 128


def make_projection(features: int) -> Floats:
    """(features, WIDTH) with orthonormal columns, which roughly keep the angles between photos."""
    random = np.random.default_rng(0).standard_normal((max(features, WIDTH), WIDTH))
    return np.ascontiguousarray(np.linalg.qr(random)[0][:features], dtype=np.float32)


def embed(features: Floats, projection: Floats) -> NDArray[np.int8]:
    """(n, features) -> (n, WIDTH). Only the direction is kept."""
    projected = np.einsum("nf,fw->nw", features, projection)  # BLAS threads would fight torch's
    largest = np.abs(projected).max(1, keepdims=True).clip(min=1e-12)
    return (127 * projected / largest).round().astype(np.int8)


def similarities(embedding: NDArray[np.int8], others: NDArray[np.int8]) -> Floats:
    """(WIDTH,), (n, WIDTH) -> cosines, (n,)."""
    own, rows = embedding.astype(np.float32), others.astype(np.float32)
    lengths = np.sqrt(np.einsum("nw,nw->n", rows, rows) * (own * own).sum()).clip(min=1)
    return (np.einsum("nw,w->n", rows, own) / lengths).clip(-1, 1)
