"""The whole network: backbone, both pyramids, the second stage and the hash layer."""

from dataclasses import dataclass

import torch
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn

from aphash.model.attention import AttentionPyramid
from aphash.model.backbone import Backbone
from aphash.model.pyramid import WIDTH, TopDown
from aphash.model.regions import Regions, find_regions, keep_mask
from aphash.model.resample import crop_and_resize
from aphash.settings import Network


@dataclass
class Look:
    """What the network made of a batch."""

    features: Tensor  # F_output of eq. (4), (n, width), float32
    gates: list[Tensor]  # the first stage's [S3, S4, S5], each (n, 1, h, h)
    regions: Regions | None  # None with a single stage


class HashNetwork(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, settings: Network, bits: int) -> None:
        super().__init__()
        self.settings = settings
        self.backbone = Backbone(settings.backbone, settings.weights)
        width = self.backbone.widths[2]
        if settings.pyramid:
            self.top_down = TopDown(self.backbone.widths)
            self.attention = AttentionPyramid(settings)
            width = 3 * WIDTH * (2 if settings.two_stages else 1)
        self.head = nn.Sequential(
            nn.BatchNorm1d(width), nn.Linear(width, bits, bias=not settings.normalise_outputs)
        )
        if settings.normalise_outputs:
            self.head.append(nn.BatchNorm1d(bits))
        self.register_buffer("mean", 255 * torch.tensor(IMAGENET_DEFAULT_MEAN).view(3, 1, 1))
        self.register_buffer("deviation", 255 * torch.tensor(IMAGENET_DEFAULT_STD).view(3, 1, 1))

    def forward(self, images: Tensor, draws: Tensor | None = None) -> Tensor:
        """Pixels from 0 to 255, (n, 3, side, side) -> u, (n, bits).

        The losses relax the code to tanh(u); the stored code is sign(u).
        """
        return self.hash(self.look(images, draws).features)

    def hash(self, features: Tensor) -> Tensor:
        with torch.autocast(features.device.type, enabled=False):
            return self.head(features)

    def look(self, images: Tensor, draws: Tensor | None = None) -> Look:
        """`draws`, (n, 2) uniform numbers, drive dropblock; leave them out to encode."""
        images = (images - self.mean).div_(self.deviation)
        b3 = self.backbone.lower(images)
        features, gates = self._stage(b3)
        if not self.settings.two_stages:
            return Look(features, gates, None)

        regions = find_regions(gates, draws, self.settings)
        on_image = self.settings.refine == "image"
        refined = self.refine(images if on_image else b3, regions, erase=draws is not None)
        second, _ = self._stage(self.backbone.lower(refined) if on_image else refined)
        return Look(torch.cat([features, second], dim=1), gates, regions)

    def refine(self, maps: Tensor, regions: Regions, *, erase: bool) -> Tensor:
        """Dropblock, then background removal, on (n, c, h, h)."""
        if erase and self.settings.dropblock:
            maps = maps * keep_mask(regions, maps.size(2)).to(maps.dtype)
        return crop_and_resize(maps, regions.window, maps.size(2)) if self.settings.zoom else maps

    def _stage(self, b3: Tensor) -> tuple[Tensor, list[Tensor]]:
        levels = self.backbone.upper(b3)
        if not self.settings.pyramid:
            return levels[2].float().mean((2, 3)), []
        return self.attention(self.top_down(*levels))
