"""From photographs to frozen features, with an optional second look at what attention picks."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any, Self

import numpy as np
import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from aphash import hardware
from aphash.best.backbones import AnyTimm, create_timm, is_dino
from aphash.best.dino import PATCH, Dino
from aphash.best.pooling import Layer, Parts
from aphash.best.settings import Features
from aphash.errors import InputError
from aphash.model.resample import crop_and_resize
from aphash.viewer import Pixels

DETAIL = 2  # a second look crops from an image of this many times the input's sides
LEFT_OUT, MARGIN = 0.02, 0.04  # the attention outside each edge of the window, and room around it
PIXELS_PER_BATCH = {"cpu": 8 * 224**2, "mps": 32 * 224**2, "cuda": 128 * 224**2}


@dataclass(frozen=True)
class Extracted:
    """On the CPU. The features are float16, as a whole data set's are held at once."""

    tokens: Tensor  # (n, looks, layers, 2, width), as `Layer.pooled` gives them
    parts: Tensor  # (n, looks, values)
    attention: Tensor  # (n, h, w), of the first look
    windows: Tensor  # (n, 4), of the last look

    @classmethod
    def join(cls, batches: Sequence[Self]) -> Self:
        return cls(*map(torch.cat, zip(*(vars(b).values() for b in batches), strict=True)))

    def take(self, rows: Any) -> Self:
        return type(self)(*(values[rows] for values in vars(self).values()))


def input_shape(settings: Features, aspect: float) -> list[int]:
    """Height and width, in whole cells of the backbone."""
    cell = PATCH if "patch14" in settings.backbone else 32
    stretch = min(2, max(0.5, aspect**0.5)) if settings.keep_shape else 1
    return [cell * max(1, round(settings.side * s / cell)) for s in (1 / stretch, stretch)]


def attended_window(attention: Tensor) -> Tensor:
    """(n, h, w) -> (n, 4), the box that holds nearly all attention above the median."""
    above = (attention - attention.flatten(1).median(1).values[:, None, None]).relu() + 1e-12
    edges = []
    for mass in (above.sum(1), above.sum(2), above.sum(1).flip(1), above.sum(2).flip(1)):
        share = mass / mass.sum(1, keepdim=True)
        passed = ((LEFT_OUT - (share.cumsum(1) - share)) / share).clamp(0, 1)  # of each cell
        edges.append((passed.mean(1) - MARGIN).relu())
    left, top, right, bottom = edges
    return torch.stack([left, top, 1 - right, 1 - bottom], dim=1)


class Extractor(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, settings: Features, backbone: Dino | AnyTimm, shape: list[int]) -> None:
        super().__init__()
        self.settings, self.backbone, self.shape = settings, backbone, shape
        self.parts = nn.ModuleList(Parts(backbone.width) for _ in range(0, backbone.layers, 2))
        self.register_buffer("mean", torch.empty(3, 1, 1))
        self.register_buffer("deviation", torch.empty(3, 1, 1))
        self.device = hardware.choose_device()
        self.dtype = hardware.choose_dtype(self.device)
        self.batch_size = max(1, PIXELS_PER_BATCH[self.device.type] // (shape[0] * shape[1]))
        self._size = [side * (DETAIL if settings.second_look else 1) for side in shape]
        self.at_least = max(self._size)

    @classmethod
    @torch.no_grad()
    def create(cls, settings: Features, sample: list[Image.Image]) -> Self:
        """The sample of training photos decides the input's shape and the parts."""
        shape = input_shape(settings, median(image.width / image.height for image in sample))
        model = create_timm(settings, shape, pretrained=settings.pretrained)
        wrap = Dino.from_timm if is_dino(settings.backbone) else AnyTimm
        extractor = cls(settings, wrap(model, settings.layers), shape)
        extractor.mean, extractor.deviation = (
            255 * torch.tensor(model.pretrained_cfg[key]).view(3, 1, 1) for key in ("mean", "std")
        )
        extractor._ready()._find_parts([extractor.shrink(image) for image in sample])
        return extractor._ready()

    def description(self) -> dict[str, Any]:
        dino = self.backbone.shape if isinstance(self.backbone, Dino) else None
        return {"shape": self.shape, "dino": dino}

    @classmethod
    def restore(
        cls, settings: Features, description: dict[str, Any], state: dict[str, Tensor]
    ) -> Self:
        backbone: Dino | AnyTimm
        if description["dino"]:
            with torch.device("meta"):
                backbone = Dino(**description["dino"], layers=settings.layers)
        else:
            model = create_timm(settings, description["shape"], pretrained=False)
            backbone = AnyTimm(model, settings.layers)
        extractor = cls(settings, backbone, description["shape"])
        extractor.load_state_dict(state, assign=True)
        return extractor._ready()

    def _ready(self) -> Self:
        hardware.keep_freed_memory()
        self.backbone.to(self.dtype)
        return self.to(self.device).eval().requires_grad_(False)

    def shrink(self, image: Image.Image) -> Pixels:
        height, width = self._size
        return np.asarray(image.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=3))

    def _normalised(self, images: Sequence[Pixels]) -> Tensor:
        pixels = torch.from_numpy(np.stack(images)).to(self.device).permute(0, 3, 1, 2)
        return (pixels - self.mean) / self.deviation

    def _first_look(self, pixels: Tensor) -> list[Layer]:
        whole = avg_pool2d(pixels, DETAIL) if self.settings.second_look else pixels
        return self.backbone(whole.to(self.dtype))

    def _find_parts(self, images: list[Pixels]) -> None:
        batches = [
            self._first_look(self._normalised(images[start : start + self.batch_size]))[::-2]
            for start in range(0, len(images), self.batch_size)
        ]
        for parts, layers in zip(self.parts, zip(*batches, strict=True), strict=True):
            assert isinstance(parts, Parts)
            parts.fit(list(layers))

    def _pool(self, layers: list[Layer]) -> tuple[Tensor, Tensor]:
        by_part = [parts(layer) for parts, layer in zip(self.parts, layers[::-2], strict=True)]
        return torch.stack([layer.pooled() for layer in layers], 1), torch.cat(by_part, 1)

    @torch.no_grad()
    def extract(self, images: Sequence[Pixels]) -> Extracted:
        pixels = self._normalised(images)
        looks = [self._first_look(pixels)]
        attention = looks[0][-1].attention.unflatten(1, self.backbone.grid)
        windows = torch.tensor([[0.0, 0.0, 1.0, 1.0]] * len(images))
        if self.settings.second_look:
            windows = attended_window(attention)
            mirrored = windows[:, [2, 1, 0, 3]]  # a new view even if the object fills the photo
            looks.append(
                self.backbone(crop_and_resize(pixels, mirrored, *self.shape).to(self.dtype))
            )
        tokens, parts = (torch.stack(x, 1) for x in zip(*map(self._pool, looks), strict=True))
        if not tokens.isfinite().all():
            raise InputError(f"the features of {self.settings.backbone} are not finite")
        return Extracted(tokens.half().cpu(), parts.half().cpu(), attention.cpu(), windows.cpu())
