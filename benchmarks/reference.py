"""The network written the literal way, as the field's public code does.

The benchmarks time the library against this, and the tests check that both give the same numbers.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import grid_sample, interpolate

from aphash.model.network import HashNetwork
from aphash.settings import Network

Box = tuple[float, float, float, float]


def select_rois(gate: NDArray, anchor: float, count: int, settings: Network) -> list[Box]:
    """One image's ROIs from one attention map, (h, h)."""
    cells = len(gate)
    margin = int(settings.border * cells)
    masked = np.zeros_like(gate)
    inner = slice(margin, cells - margin)
    masked[inner, inner] = gate[inner, inner]
    ys, xs = np.nonzero(masked > masked.mean())
    order = np.argsort(-masked[ys, xs], kind="stable")
    scores = masked[ys, xs][order]
    centres = (np.stack([xs, ys], axis=1)[order] + 0.5) / cells
    boxes = np.concatenate([centres - anchor / 2, centres + anchor / 2], axis=1)

    rois = []
    while len(boxes) and len(rois) < count:
        sides = np.minimum(boxes[:, 2:], boxes[0, 2:]) - np.maximum(boxes[:, :2], boxes[0, :2])
        shared = sides.clip(min=0).prod(1)
        iou = shared / (2 * anchor**2 - shared)
        group = (iou > 0.5) & (scores > settings.t2 * scores[0]) & settings.adaptive_nms
        group[0] = True
        rois.append(_around(boxes[group].clip(0, 1)))
        boxes, scores = boxes[iou <= settings.t1], scores[iou <= settings.t1]
    return rois


def _around(boxes: NDArray) -> Box:
    return (*boxes[:, :2].min(0).tolist(), *boxes[:, 2:].max(0).tolist())


def _area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def refine(maps: Tensor, rois: list[list[Box]], draw: Tensor | None, settings: Network) -> Tensor:
    """One image's dropblock and zoom, on (c, h, h)."""
    cells = maps.size(1)
    every = [box for level in rois for box in level]
    window = _around(np.array(every)) if every and settings.zoom else (0, 0, 1, 1)

    if settings.dropblock and draw is not None and draw[0] < 0.6:
        choices = rois[0] if draw[0] < 0.3 else rois[1]
        block = choices[int(draw[1] * len(choices))] if choices else window
        if _area(block) < _area(window):
            edges = np.arange(cells + 1) / cells
            across, down = (np.diff(edges.clip(block[a], block[a + 2])) * cells for a in (0, 1))
            rho = _area(window) / (_area(window) - _area(block))
            maps = maps * torch.tensor(rho * (1 - np.outer(down, across))).to(maps)
    if not settings.zoom:
        return maps

    steps = (np.arange(cells) + 0.5) / cells
    xs, ys = (
        (low + steps * (high - low)).clip(low + 0.5 / cells, high - 0.5 / cells)
        for low, high in (window[0::2], window[1::2])
    )
    grid = torch.tensor(2 * np.stack(np.meshgrid(xs, ys), axis=2) - 1).to(maps)
    return grid_sample(maps[None], grid[None], align_corners=False)[0]


class LiteralNetwork(nn.Module):
    """Borrows the layers of a HashNetwork, but none of its forward code."""

    def __init__(self, network: HashNetwork) -> None:
        super().__init__()
        self.parts, self.settings = network, network.settings

    def forward(self, images: Tensor, draws: Tensor | None = None) -> Tensor:
        """Normalised images, (n, 3, side, side) -> u."""
        b3 = self._lower(images)
        features, gates = self._stage(b3)
        if self.settings.two_stages:
            on_image, refined = self.settings.refine == "image", []
            for i, maps in enumerate(images if on_image else b3):
                rois = [
                    select_rois(gate[i, 0].detach().cpu().numpy(), anchor, count, self.settings)
                    for gate, anchor, count in zip(
                        gates, (1 / 7, 2 / 7, 4 / 7), (5, 3, 1), strict=True
                    )
                ]
                refined.append(
                    refine(maps, rois, None if draws is None else draws[i], self.settings)
                )
            z = torch.stack(refined)
            features += self._stage(self._lower(z) if on_image else z)[0]
        return self.parts.head(torch.cat(features, dim=1))

    def _lower(self, images: Tensor) -> Tensor:
        backbone = self.parts.backbone
        conv, norm, pool, relu = backbone.stem
        return backbone.layer2(backbone.layer1(pool(relu(norm(conv(images))))))

    def _stage(self, b3: Tensor) -> tuple[list[Tensor], list[Tensor]]:
        b4 = self.parts.backbone.layer3(b3)
        b5 = self.parts.backbone.layer4(b4)
        if not self.settings.pyramid:
            return [b5.mean((2, 3))], []

        top_down = self.parts.top_down
        p5 = top_down.local5(b5) + top_down.global5(b5.mean((2, 3), keepdim=True))
        p4 = top_down.lateral4(b4) + interpolate(p5, scale_factor=2)
        p3 = top_down.lateral3(b3) + interpolate(p4, scale_factor=2)

        features, gates, channel, alpha = [], [], None, self.settings.alpha
        for level, p in zip(self.parts.attention.levels, (p3, p4, p5), strict=True):
            f = level.smooth(p)
            gate = 0 if level.spatial or level.channel else 1
            if level.spatial:
                gate = level.spatial(f).sigmoid()
                gates.append(gate)
            if level.channel:
                own = level.channel(f.mean((2, 3)))[:, :, None, None]
                channel = own if channel is None else alpha * own + (1 - alpha) * channel
                gate = gate + channel
            features.append((f * gate).mean((2, 3)))
        return features, gates
