"""Bilinear crop-and-resize with one box per image, as two matrix products.

Unlike grid_sample, these run in bfloat16 and have a deterministic gradient on every device.
"""

import torch
from torch import Tensor


def _weights(start: Tensor, end: Tensor, cells: int, size: int) -> Tensor:
    """Along one axis, how much each cell gives to each output: (n,), (n,) -> (n, size, cells)."""
    start, end = start.unsqueeze(1) * cells, end.unsqueeze(1) * cells
    step = (end - start) / size
    at = start + (torch.arange(size, device=start.device) + 0.5) * step
    at = at.clamp(start.minimum(end) + 0.5, start.maximum(end) - 0.5)  # stay inside the crop
    offsets = at.unsqueeze(2) - (torch.arange(cells, device=start.device) + 0.5)
    reach = step.abs().clamp(min=1).unsqueeze(2)  # a wider tent when shrinking, against aliasing
    weights = (1 - offsets.abs() / reach).clamp(min=0)
    return weights / weights.sum(2, keepdim=True)


def crop_and_resize(maps: Tensor, boxes: Tensor, size: int, wide: int = 0) -> Tensor:
    """(n, c, h, w) -> (n, c, size, wide or size). `boxes` is (n, 4); left > right mirrors it."""
    n, channels, height, width = maps.shape
    left, top, right, bottom = boxes.unbind(1)
    down = _weights(top, bottom, height, size).to(maps.dtype)
    across = _weights(left, right, width, wide or size).to(maps.dtype)
    # Each product sums over the leading axis of a channels-last map, so the axes swap in between.
    rows = down @ maps.permute(0, 2, 3, 1).flatten(2)  # (n, size, w * c)
    columns = across @ rows.view(n, size, width, channels).transpose(1, 2).flatten(2)
    resized = columns.view(n, wide or size, size, channels).permute(0, 3, 2, 1)
    return resized.contiguous(memory_format=torch.channels_last)
