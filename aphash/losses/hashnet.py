"""HashNet: Cao et al., "Deep Learning to Hash by Continuation", ICCV 2017."""

from pydantic import PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import softplus

from aphash.losses._base import Batch, HashLoss, Task
from aphash.losses._pairs import balanced_mean
from aphash.losses._partners import Partners


class Loss(HashLoss):
    def __init__(
        self,
        task: Task,
        *,
        largest_logit: PositiveFloat = 10.0,
        stages: PositiveInt = 8,
        bank: bool = False,
    ) -> None:
        super().__init__()
        self.partners = Partners(task, bank=bank)
        self.scale = largest_logit / task.bits
        self.stages = stages

    def forward(self, u: Tensor, batch: Batch) -> Tensor:
        beta = (1 + int(batch.progress * self.stages)) ** 0.5  # tanh steepens towards sign
        h = (beta * u).tanh()
        others, same, different = self.partners(h, batch)
        logits = self.scale * h @ others.T
        return balanced_mean(softplus(logits) - same * logits, same=same, different=different)
