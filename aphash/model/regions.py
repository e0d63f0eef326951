"""The ROI pyramid, ROI-guided dropblock and the zoom window (paper 2.3), for a whole batch.

A box is (left, top, right, bottom) in fractions of the image side, so one box serves the image
and every feature map.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

from aphash.settings import Network

ANCHOR_SIDES = (1 / 7, 2 / 7, 4 / 7)  # 64, 128 and 256 pixels of 448
ROI_COUNTS = (5, 3, 1)
DROP_CHANCE = 0.3  # for level 3, and again for level 4
MERGE_IOU = 0.5


@dataclass
class Regions:
    rois: list[Tensor]  # per level (n, count, 4); unfilled places hold an empty box
    dropped: Tensor  # (n, 4); empty where nothing is erased
    window: Tensor  # (n, 4), what the second stage sees


def area(boxes: Tensor) -> Tensor:
    """(..., 4) -> (...)."""
    return (boxes[..., 2:] - boxes[..., :2]).clamp(min=0).prod(-1)


def enclose(boxes: Tensor, chosen: Tensor) -> Tensor:
    """The least box around the chosen ones: (n, m, 4), (n, m) -> (n, 4); empty if none is."""
    low = torch.where(chosen.unsqueeze(2), boxes[..., :2], 1.0).amin(1)
    high = torch.where(chosen.unsqueeze(2), boxes[..., 2:], 0.0).amax(1)
    return torch.cat([low.minimum(high), high], dim=1)


def select_rois(gate: Tensor, *, anchor: float, count: int, settings: Network) -> Tensor:
    """Adaptive NMS on one level's spatial attention: (n, 1, h, h) -> (n, count, 4)."""
    cells = gate.size(2)
    margin = int(settings.border * cells)
    scores = gate[:, 0, margin : cells - margin, margin : cells - margin].flatten(1)
    remaining = scores > scores.sum(1, keepdim=True) / cells**2  # the border counts as zeros
    along = (torch.arange(margin, cells - margin, device=gate.device) + 0.5) / cells
    centres = torch.cartesian_prod(along, along).flip(1)  # (proposals, 2) as x, y
    proposals = torch.cat([centres - anchor / 2, centres + anchor / 2], dim=1).clamp(0, 1)

    rois = []
    for _ in range(count):
        top_score, best = scores.masked_fill(~remaining, -1).max(1, keepdim=True)
        # Equal squares, before clipping: the overlap follows from the offset alone.
        overlap = (anchor - (centres - centres[best]).abs()).clamp(min=0).prod(2)
        iou = overlap / (2 * anchor**2 - overlap)  # (n, proposals)
        group = torch.zeros_like(remaining).scatter(1, best, True)
        suppressed = group | (iou > settings.t1)
        if settings.adaptive_nms:
            group = group | ((iou > MERGE_IOU) & (scores > settings.t2 * top_score))
        rois.append(enclose(proposals.unsqueeze(0), group & remaining))
        remaining = remaining & ~suppressed
    return torch.stack(rois, dim=1)


def choose_dropped(rois: list[Tensor], draws: Tensor) -> Tensor:
    """The box to erase, (n, 4). `draws` is (n, 2), uniform: one picks the level, one the ROI."""
    dropped = torch.zeros_like(rois[0][:, 0])
    for level, boxes in enumerate(rois[:2]):
        place = (draws[:, 1] * (area(boxes) > 0).sum(1)).long()
        picked = boxes.take_along_dim(place.view(-1, 1, 1), dim=1).squeeze(1)
        dropped = torch.where((draws[:, :1] / DROP_CHANCE).floor() == level, picked, dropped)
    return dropped


@torch.no_grad()
def find_regions(gates: list[Tensor], draws: Tensor | None, settings: Network) -> Regions:
    """From [S3, S4, S5] to every box of the second stage. Without `draws` nothing is erased."""
    rois = [
        select_rois(gate, anchor=anchor, count=count, settings=settings)
        for gate, anchor, count in zip(gates, ANCHOR_SIDES, ROI_COUNTS, strict=True)
    ]
    dropped = torch.zeros_like(rois[0][:, 0])
    window = torch.cat([dropped[:, :2], dropped[:, 2:] + 1], dim=1)
    if settings.zoom:
        every = torch.cat(rois, dim=1)
        around = enclose(every, area(every) > 0)
        window = torch.where(area(around).unsqueeze(1) > 0, around, window)
    if settings.dropblock and draws is not None:
        picked = choose_dropped(rois, draws)
        # Erasing the whole window would leave nothing to rescale.
        dropped = torch.where((area(picked) < area(window)).unsqueeze(1), picked, dropped)
    return Regions(rois, dropped, window)


def keep_mask(regions: Regions, cells: int) -> Tensor:
    """rho M, (n, 1, cells, cells): a cell keeps the share of it that lies outside the block."""
    starts = torch.arange(cells, device=regions.dropped.device)
    edges = (regions.dropped.unsqueeze(2) * cells - starts).clamp(0, 1)  # (n, 4, cells)
    across, down = (edges[:, 2:] - edges[:, :2]).unbind(1)
    rho = area(regions.window) / (area(regions.window) - area(regions.dropped))
    return (rho.view(-1, 1, 1) * (1 - down.unsqueeze(2) * across.unsqueeze(1))).unsqueeze(1)
