"""DPSH: Li et al., "Feature Learning based Deep Supervised Hashing with Pairwise Labels", 2016."""

from pydantic import NonNegativeFloat
from torch import Tensor
from torch.nn.functional import softplus

from aphash.losses._base import Batch, HashLoss, Task, sign
from aphash.losses._pairs import Bank


class Loss(HashLoss):
    def __init__(
        self, task: Task, *, quantisation: NonNegativeFloat = 0.1, balanced: bool = False
    ) -> None:
        super().__init__()
        self.bank = Bank(task)
        self.quantisation = quantisation
        self.balanced = balanced

    def forward(self, u: Tensor, batch: Batch) -> Tensor:
        same, different = self.bank.update(u, batch)
        logits = u @ self.bank.outputs.T / 2
        costs = softplus(logits) - same * logits
        pairs = self.bank.mean(costs, same=same, different=different, balanced=self.balanced)
        return pairs + self.quantisation * (u - sign(u)).square().mean()
