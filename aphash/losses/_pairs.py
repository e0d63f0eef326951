"""What the pairwise losses share."""

import torch
from torch import Tensor, nn

from aphash.losses._base import Batch, Task


def same_class(labels: Tensor, others: Tensor) -> Tensor:
    """(n,), (m,) -> s, (n, m) bool."""
    return labels.unsqueeze(1) == others


def contrastive(a: Tensor, b: Tensor, same: Tensor, margin: float) -> Tensor:
    """Per pair, (n, m): half the squared distance if alike, else half its shortfall."""
    squared = a.square().sum(1, keepdim=True) + b.square().sum(1) - 2 * a @ b.T
    return torch.where(same, squared, (margin - squared).relu()) / 2


def masked_mean(values: Tensor, mask: Tensor) -> Tensor:
    """Zero, still attached to the graph, if the mask is empty."""
    return (values * mask).sum() / mask.sum().clamp(min=1)


def balanced_mean(values: Tensor, *, same: Tensor, different: Tensor) -> Tensor:
    """Both kinds of pair weigh the same, however rare same-class pairs are."""
    return masked_mean(values, same) + masked_mean(values, different)


class Bank(nn.Module):
    """The latest output of every training image: small batches hold few same-class pairs."""

    outputs: Tensor
    labels: Tensor

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.register_buffer("outputs", torch.zeros(task.images, task.bits))
        self.register_buffer("labels", torch.full((task.images,), -1))

    def update(self, u: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """Store the batch; return its same-class and different-class pairs, each (n, images)."""
        self.outputs[batch.rows] = u.detach()
        self.labels[batch.rows] = batch.labels
        same = same_class(batch.labels, self.labels)
        return same, ~same & (self.labels >= 0)

    @staticmethod
    def mean(values: Tensor, *, same: Tensor, different: Tensor, balanced: bool) -> Tensor:
        if balanced:
            return balanced_mean(values, same=same, different=different)
        return masked_mean(values, same | different)
