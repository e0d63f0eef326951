"""The paper's loss, eqs. (5) to (10): L = L_c + epsilon L_d."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from aphash.errors import InputError
from aphash.losses._base import Batch, HashLoss, Task, sign
from aphash.losses._pairs import contrastive, same_class


class Loss(HashLoss):
    def __init__(
        self,
        task: Task,
        *,
        classification: bool = True,
        quantisation: bool = True,
        activation: Literal["tanh", "sign"] = "tanh",
        epsilon: NonNegativeFloat = 0.1,
        margin_per_bit: PositiveFloat = 2.0,
    ) -> None:
        super().__init__()
        if not (classification or quantisation):
            raise InputError("the aphash loss needs classification or quantisation")
        self.classifier = nn.Linear(task.bits, task.classes, bias=False) if classification else None
        self.epsilon = epsilon if quantisation else 0.0
        self.margin = margin_per_bit * task.bits
        self.activation = activation

    def forward(self, u: Tensor, batch: Batch) -> Tensor:
        # With sign, the gradient passes straight through.
        h = u.tanh() if self.activation == "tanh" else u + (sign(u) - u).detach()
        same = same_class(batch.labels, batch.labels)
        loss = self.epsilon * contrastive(h, h, same, self.margin).mean()
        if self.classifier is not None:
            loss = loss + cross_entropy(self.classifier(h), batch.labels)
        return loss
