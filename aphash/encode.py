"""From images to codes."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from aphash import hardware
from aphash.batches import read_batches
from aphash.data.splits import Rows
from aphash.errors import InputError
from aphash.model.backbone import fold_batch_norms
from aphash.model.network import HashNetwork, Look

# A CPU is fastest while a batch's activations stay in its cache.
PIXELS_PER_BATCH = {"cpu": 16 * 224**2, "mps": 64 * 224**2, "cuda": 256 * 224**2}


@dataclass(frozen=True)
class Encoded:
    codes: NDArray[np.bool_]  # (n, bits)
    windows: NDArray[np.float32]  # (n, 4), the zoom; the whole image with a single stage


def binarise(u: Tensor) -> NDArray[np.bool_]:
    if not u.isfinite().all():
        raise InputError("the network's outputs are not finite: training diverged; lower lr")
    return (u >= 0).cpu().numpy()


class Encoder:
    """A copy of a network that is only good for encoding, and faster at it."""

    def __init__(self, network: HashNetwork, device: torch.device, dtype: torch.dtype) -> None:
        self.device, self.dtype = device, dtype
        self.network = deepcopy(network).eval().requires_grad_(False)
        fold_batch_norms(self.network).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        for layer in self.network.modules():
            if isinstance(layer, nn.Conv2d):
                layer.to(dtype)  # once, where autocast would convert at every batch

    def batch_size(self, side: int) -> int:
        return max(1, PIXELS_PER_BATCH[self.device.type] // side**2)

    def look(self, images: Tensor) -> tuple[Tensor, Look]:
        """(n, 3, side, side), from 0 to 255, on the encoder's device -> u, and what led to it."""
        with hardware.autocast(self.device, self.dtype):
            look = self.network.look(images)
        return self.network.hash(look.features), look

    @torch.inference_mode()
    def encode_batches(self, batches: Iterable[Tensor]) -> Encoded:
        outputs, windows = [], []
        whole = torch.tensor([0.0, 0.0, 1.0, 1.0], device=self.device)
        for images in batches:
            output, look = self.look(images)
            outputs.append(output)
            windows.append(look.regions.window if look.regions else whole.expand(len(images), 4))
        return Encoded(binarise(torch.cat(outputs)), torch.cat(windows).cpu().numpy())

    def encode(self, pixels: NDArray[np.uint8], rows: Rows) -> Encoded:
        """`pixels` is (images, side, side, 3)."""
        size = self.batch_size(pixels.shape[1])
        batches = [rows[start : start + size] for start in range(0, len(rows), size)]
        return self.encode_batches(read_batches(pixels, batches, self.device))
