"""DCH: Cao et al., "Deep Cauchy Hashing for Hamming Space Retrieval", CVPR 2018."""

import torch
from pydantic import NonNegativeFloat, PositiveFloat
from torch import Tensor
from torch.nn.functional import normalize

from aphash.losses._base import Batch, HashLoss, Task
from aphash.losses._pairs import balanced_mean
from aphash.losses._partners import Partners

LARGEST_COSINE = 0.99  # keeps log(d) finite


class Loss(HashLoss):
    def __init__(
        self,
        task: Task,
        *,
        gamma_per_bit: PositiveFloat = 0.3125,  # 20 at 64 bits
        quantisation: NonNegativeFloat = 0.1,
        bank: bool = False,
    ) -> None:
        super().__init__()
        self.partners = Partners(task, bank=bank)
        self.bits = task.bits
        self.gamma = gamma_per_bit * task.bits
        self.quantisation = quantisation

    def _distance(self, cosine: Tensor) -> Tensor:
        """The relaxed Hamming distance, in units of gamma."""
        return self.bits / 2 * (1 - cosine.clamp(max=LARGEST_COSINE)) / self.gamma

    def forward(self, u: Tensor, batch: Batch) -> Tensor:
        unit = normalize(u)
        others, same, different = self.partners(unit, batch)
        distance = self._distance(unit @ others.T)
        cauchy = torch.where(same, distance, 1 / distance).log1p()
        to_corner = self._distance(unit.abs().sum(1) / self.bits**0.5)
        pairs = balanced_mean(cauchy, same=same, different=different)
        return pairs + self.quantisation * to_corner.log1p().mean()
