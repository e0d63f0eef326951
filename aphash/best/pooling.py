"""From a layer's patches to vectors: by attention, and part by part."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

PARTS, PART_WIDTH = 16, 128
MATCHED_WIDTH = 64  # the leading components, which say what part a patch shows
SHARPNESS = 10
SAMPLED_PATCHES = 8192


@dataclass(frozen=True)
class Layer:
    summary: Tensor  # (n, width), the class token
    patches: Tensor  # (n, h * w, width)
    attention: Tensor  # (n, h * w), summing to 1

    def pooled(self) -> Tensor:
        """(n, 2, width): the summary, and the patches' mean as weighted by attention."""
        attended = (self.attention.unsqueeze(1) @ self.patches).squeeze(1)
        return torch.stack([self.summary, attended], dim=1)


class Parts(nn.Module):
    """VLAD (Jégou et al., 2010) over attended patches, so that a tail is compared with a tail.

    The parts are clusters of patches, found without labels.
    """

    centre: Tensor
    basis: Tensor
    prototypes: Tensor
    usual: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        kept = min(width, PART_WIDTH)
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("basis", torch.zeros(width, kept))
        self.register_buffer("prototypes", torch.zeros(PARTS, min(kept, MATCHED_WIDTH)))
        self.register_buffer("usual", torch.zeros(PARTS, kept))

    def _memberships(self, reduced: Tensor) -> Tensor:
        cosines = normalize(reduced[..., :MATCHED_WIDTH], dim=-1) @ self.prototypes.T
        return (SHARPNESS * cosines).softmax(-1)

    def fit(self, layers: list[Layer]) -> None:
        """On the CPU, from batches of one layer."""
        patches = torch.cat([layer.patches.flatten(0, 1).cpu() for layer in layers])
        attention = torch.cat([layer.attention.flatten().cpu() for layer in layers]) + 1e-12
        generator = torch.Generator().manual_seed(0)
        sample = patches[torch.multinomial(attention, SAMPLED_PATCHES, True, generator=generator)]
        self.centre = sample.mean(0)
        self.basis = torch.linalg.eigh(sample.T.cov())[1].flip(1)[:, :PART_WIDTH].contiguous()
        reduced = (sample - self.centre) @ self.basis
        directions = normalize(reduced[:, :MATCHED_WIDTH])
        self.prototypes = directions[:PARTS]
        for _ in range(30):  # spherical k-means
            nearest = (directions @ self.prototypes.T).argmax(1)
            self.prototypes = normalize(self.prototypes.index_add(0, nearest, directions))
        self.usual = normalize(self._memberships(reduced).T, p=1) @ reduced

    def forward(self, layer: Layer) -> Tensor:
        """(n, parts * part width): how each part differs from its usual look."""
        reduced = (layer.patches - self.centre) @ self.basis
        weights = self._memberships(reduced) * layer.attention.unsqueeze(2)  # (n, h * w, parts)
        mass = weights.sum(1).unsqueeze(2)
        return ((weights.mT @ reduced - mass * self.usual) / (mass + 0.01).sqrt()).flatten(1)
