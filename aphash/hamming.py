"""Binary codes as machine words, and the distances between them."""

from typing import Any

import numpy as np
from numba import njit
from numba.extending import intrinsic
from numpy.typing import ArrayLike, NDArray

from aphash.errors import InputError

Words = NDArray[np.uint64]
MOST_BITS = 1024


def as_bits(codes: ArrayLike, name: str) -> NDArray[np.bool_]:
    """(n, bits) of ±1, 0/1 or bool -> bool. Anything else is refused, not thresholded."""
    values = np.asarray(codes)
    if values.ndim != 2 or not 1 <= values.shape[1] <= MOST_BITS:
        raise InputError(f"{name}: expected (n, bits), 1 to {MOST_BITS} bits, not {values.shape}")
    if values.dtype == bool:
        return values
    ones = values == 1
    others = values.size - np.count_nonzero(ones)
    if np.count_nonzero(values == -1) == others or np.count_nonzero(values == 0) == others:
        return ones
    if np.isin(values, (-1, 0, 1)).all():
        raise InputError(f"{name}: codes mix -1 and 0; sign(0) is 0, so use `outputs >= 0`")
    if values.dtype.kind == "f" and np.isnan(values).any():
        raise InputError(f"{name}: codes hold NaN, which means that the model diverged")
    raise InputError(f"{name}: codes must be ±1, 0/1 or bool; threshold or unpack them first")


def pack(bits: NDArray[np.bool_]) -> Words:
    """(n, bits) -> (words, n). Word-major, so that a loop over items is vectorised."""
    packed = np.packbits(bits, axis=1)
    padded = np.zeros((len(bits), -(-packed.shape[1] // 8) * 8), dtype=np.uint8)
    padded[:, : packed.shape[1]] = packed
    return np.ascontiguousarray(padded.view(np.uint64).T)


def _popcount(_context: Any, word: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return word(word), generate


popcount: Any = intrinsic(_popcount)


@njit(cache=True, inline="always")
def fill_distances(code: Words, database: Words, start: int, out: NDArray[np.uint16]) -> None:
    """From one code, (words,), to the len(out) items from `start` on."""
    out[:] = 0
    for word in range(len(code)):
        own, items = code[word], database[word, start : start + len(out)]
        for item in range(len(out)):
            out[item] += popcount(own ^ items[item])
