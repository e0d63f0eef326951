"""The one signature that all losses share."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn


@dataclass(frozen=True)
class Task:
    bits: int
    classes: int
    images: int  # in the training set


@dataclass(frozen=True)
class Batch:
    labels: Tensor  # (n,), from 0 to classes - 1
    rows: Tensor  # (n,), each image's place in the training set
    progress: float  # the share of training done


class HashLoss(nn.Module):
    """Built as `Loss(task, **options)`. Its parameters are trained, its buffers checkpointed."""

    def forward(self, u: Tensor, batch: Batch) -> Tensor:
        """The network's float32 outputs, (n, bits) -> a scalar."""
        raise NotImplementedError


def sign(u: Tensor) -> Tensor:
    """Zero counts as +1, as it does in stored codes."""
    return torch.where(u >= 0, 1.0, -1.0)
