"""The order, size and augmentation of training batches.

Every random choice follows from the seed and the epoch alone. A resumed run therefore needs no
generator state, and any number of processes see the same global batch.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from aphash.hardware import to_device
from aphash.settings import Training

GROWTH_ENDS = 2 / 3  # the rest of a run is at the full side


@dataclass(frozen=True)
class EpochPlan:
    rows: Tensor  # (steps, batch), places in the training set
    crops: Tensor  # (steps, batch, 4), with left > right for a flip
    draws: Tensor  # (steps, batch, 2), for dropblock


def plan_epoch(
    *, images: int, batch: int, seed: int, epoch: int, smallest_crop: float
) -> EpochPlan:
    """Only whole batches: the few images left over differ from epoch to epoch."""
    generator = np.random.default_rng([seed, epoch])
    shape = (images // batch, batch)
    rows = generator.permutation(images)[: shape[0] * batch].reshape(shape)
    sizes = generator.uniform(smallest_crop, 1, (*shape, 2))
    corners = generator.uniform(0, 1 - sizes)
    crops = np.concatenate([corners, corners + sizes], axis=2)
    flipped = generator.random((*shape, 1)) < 0.5
    crops = np.where(flipped, crops[..., [2, 1, 0, 3]], crops)
    draws = generator.random((*shape, 2), dtype=np.float32)
    return EpochPlan(torch.tensor(rows), torch.tensor(crops).float(), torch.tensor(draws))


def side_at(epoch: int, full_side: int, settings: Training) -> int:
    first = min(settings.first_side or full_side, full_side)
    growing_epochs = int(GROWTH_ENDS * settings.epochs)
    if epoch >= growing_epochs:
        return full_side
    return first + (full_side - first) * epoch // growing_epochs // 32 * 32


def read_batches(
    pixels: NDArray[np.uint8], batches: Sequence[NDArray[np.int64]], device: torch.device
) -> Iterator[Tensor]:
    """Channels-last uint8 images, (n, 3, side, side), each batch read while the last is used."""
    with ThreadPoolExecutor(1) as reader:
        ahead = reader.submit(pixels.__getitem__, batches[0])
        for place in range(1, len(batches) + 1):
            ready = ahead.result()
            if place < len(batches):
                ahead = reader.submit(pixels.__getitem__, batches[place])
            yield to_device(torch.from_numpy(ready), device).permute(0, 3, 1, 2)
