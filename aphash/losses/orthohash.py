"""OrthoHash: Hoe et al., "One Loss for All", NeurIPS 2021.

It expects batch-normalised outputs: set `normalise_outputs` in the method's network.
"""

from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize, one_hot

from aphash.losses._base import Batch, HashLoss, Task
from aphash.losses._class_codes import class_codes


class Loss(HashLoss):
    centres: Tensor

    def __init__(
        self, task: Task, *, margin: NonNegativeFloat = 0.2, scale_factor: PositiveFloat = 1.0
    ) -> None:
        super().__init__()
        self.register_buffer("centres", normalize(class_codes(task.classes, task.bits)))
        self.margin = margin
        self.scale = scale_factor * task.bits**0.5

    def forward(self, u: Tensor, batch: Batch) -> Tensor:
        cosines = normalize(u) @ self.centres.T
        margins = self.margin * one_hot(batch.labels, len(self.centres))
        return cross_entropy(self.scale * (cosines - margins), batch.labels)
