"""DSH: Liu et al., "Deep Supervised Hashing for Fast Image Retrieval", CVPR 2016."""

from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor

from aphash.losses._base import Batch, HashLoss, Task
from aphash.losses._pairs import Bank, contrastive


class Loss(HashLoss):
    def __init__(
        self,
        task: Task,
        *,
        margin_per_bit: PositiveFloat = 2.0,
        quantisation: NonNegativeFloat = 0.1,
        balanced: bool = False,
    ) -> None:
        super().__init__()
        self.bank = Bank(task)
        self.margin = margin_per_bit * task.bits
        self.quantisation = quantisation
        self.balanced = balanced

    def forward(self, u: Tensor, batch: Batch) -> Tensor:
        same, different = self.bank.update(u, batch)
        costs = contrastive(u, self.bank.outputs, same, self.margin)
        pairs = self.bank.mean(costs, same=same, different=different, balanced=self.balanced)
        return pairs + self.quantisation * (u.abs() - 1).abs().mean()
