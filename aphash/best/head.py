"""From frozen features to codes."""

from dataclasses import dataclass

import torch
from torch import Tensor

from aphash.best.extractor import Extracted
from aphash.best.ranking import ranked_codes
from aphash.best.recipe import Coding


def blocks_of(extracted: Extracted, coding: Coding) -> list[Tensor]:
    """The chosen features, averaged over the looks, as one or two blocks of (n, values)."""
    looks = slice(None if coding.both_looks else 1)
    layers, kinds = slice(0 if coding.all_layers else -1, None), slice(2 if coding.attended else 1)
    chosen = [extracted.tokens[:, looks, layers, kinds], extracted.parts[:, looks]]
    return [block.mean(1, dtype=torch.float32).flatten(1) for block in chosen[: 1 + coding.parts]]


@dataclass(frozen=True, kw_only=True)
class Head:
    """A code is the predicted class's bits, then bits that need no class. Either may be none."""

    centre: Tensor  # (d,)
    scale: Tensor  # (d,), which gives the blocks equal variance
    class_weight: Tensor  # (d, classes)
    class_bias: Tensor  # (classes,)
    class_codes: Tensor  # (classes, class bits) of ±1
    bit_weight: Tensor  # (d, other bits)
    bit_bias: Tensor  # (other bits,)

    def standardise(self, blocks: list[Tensor]) -> Tensor:
        return torch.cat(blocks, dim=1).sub_(self.centre).mul_(self.scale)

    def encode(self, x: Tensor, *, ranked: bool = False) -> Tensor:
        """Standardised features, (n, d) -> (n, bits), bool."""
        scores = x @ self.class_weight + self.class_bias
        named = (
            ranked_codes(scores, self.class_codes) if ranked else self.class_codes[scores.argmax(1)]
        )
        return torch.cat([named, x @ self.bit_weight + self.bit_bias], dim=1) >= 0
