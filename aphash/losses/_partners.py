"""What a batch is paired with, for the losses whose papers pair it with itself."""

from torch import Tensor, nn

from aphash.losses._base import Batch, Task
from aphash.losses._pairs import Bank, same_class


class Partners(nn.Module):
    def __init__(self, task: Task, *, bank: bool) -> None:
        super().__init__()
        self.bank = Bank(task) if bank else None

    def forward(self, h: Tensor, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """The partners, (m, bits), and the same-class and different-class pairs, each (n, m)."""
        if self.bank is not None:
            same, different = self.bank.update(h, batch)
            return self.bank.outputs, same, different
        same = same_class(batch.labels, batch.labels)
        return h, same, ~same
