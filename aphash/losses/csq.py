"""CSQ: Yuan et al., "Central Similarity Quantization", CVPR 2020."""

from pydantic import NonNegativeFloat
from torch import Tensor
from torch.nn.functional import softplus

from aphash.losses._base import Batch, HashLoss, Task
from aphash.losses._class_codes import class_codes


class Loss(HashLoss):
    centres: Tensor

    def __init__(self, task: Task, *, quantisation: NonNegativeFloat = 1e-4) -> None:
        super().__init__()
        self.register_buffer("centres", class_codes(task.classes, task.bits))
        self.quantisation = quantisation

    def forward(self, u: Tensor, batch: Batch) -> Tensor:
        # (tanh u + 1) / 2 = sigmoid(2u), so the cross-entropy needs no log of a saturated value.
        central = softplus(-2 * u * self.centres[batch.labels]).mean()
        return central + self.quantisation * (u.tanh().abs() - 1).square().mean()
