"""Pictures of what a trained network does with an image."""

import torch
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from torch import Tensor

from aphash.model.network import HashNetwork, Look
from aphash.model.regions import Regions, area, keep_mask
from aphash.model.resample import crop_and_resize
from aphash.report.pictures import show_image
from aphash.report.style import Picture, canvas

LEVELS = (3, 4, 5)
LEVEL_COLOURS = ("yellow", "red", "white")


def _show(axes: Axes, image: Tensor, title: str = "") -> None:
    show_image(axes, image.permute(1, 2, 0).round().byte().numpy(), title)


def _outline(axes: Axes, boxes: Tensor, colour: str) -> None:
    for left, top, right, bottom in boxes[area(boxes) > 0].tolist():
        size = right - left, bottom - top
        axes.add_patch(Rectangle((left, top), *size, fill=False, color=colour, linewidth=2))


def _regions(look: Look) -> Regions:
    assert look.regions, "this needs a network with a second stage"
    return look.regions


def _sheet(images: Tensor, titles: list[str]) -> tuple[Picture, list[list[Axes]]]:
    """A row per image, which every panel starts from. `images` is (n, 3, side, side)."""
    figure, grid = canvas(2.1 * len(titles), 2.1 * len(images) + 0.2, len(images), len(titles))
    for line, image in enumerate(images):
        for axes, title in zip(grid[line], titles, strict=True):
            _show(axes, image, "" if line else title)
    return figure, grid


def attention_maps(images: Tensor, look: Look) -> Picture:
    figure, grid = _sheet(images, ["Image", *(f"Spatial attention S{n}" for n in LEVELS)])
    for line, row in enumerate(grid):
        for axes, gate in zip(row[1:], look.gates, strict=True):
            axes.imshow(gate[line, 0], extent=(0, 1, 1, 0), cmap="magma", alpha=0.7)
    return figure


def describe_saturation(look: Look) -> str:
    """In Markdown, how much of each gate is pinned at 0 or 1, where it has no gradient."""
    pinned = [((gate - 0.5).abs() > 0.499).float().mean().item() for gate in look.gates]
    shares = ", ".join(f"{share:.0%} of S{n}" for n, share in zip(LEVELS, pinned, strict=True))
    return f"**Measured**, the cells within 0.001 of 0 or 1: {shares}."


def roi_boxes(images: Tensor, look: Look) -> Picture:
    figure, grid = _sheet(images, [*(f"ROIs of level {n}" for n in LEVELS), "All ROIs"])
    for line, row in enumerate(grid):
        for axes, rois, colour in zip(row, _regions(look).rois, LEVEL_COLOURS, strict=False):
            _outline(axes, rois[line], colour)
            _outline(row[-1], rois[line], colour)
    return figure


def refinement(images: Tensor, look: Look) -> Picture:
    """Drawn on the pixels, though by default the network applies the same boxes to B3."""
    regions, side = _regions(look), images.size(2)
    erased = images * keep_mask(regions, side).clamp(max=1)
    zoomed = crop_and_resize(erased, regions.window, side)
    figure, grid = _sheet(images, ["Image", "Dropped block", "Zoom window", "Second stage's view"])
    for line, (_, dropped, window, view) in enumerate(grid):
        _show(dropped, erased[line], dropped.get_title())
        _outline(window, regions.window[line : line + 1], "white")
        _show(view, zoomed[line], view.get_title())
    return figure


@torch.no_grad()
def code_bars(network: HashNetwork, images: Tensor, labels: list[str]) -> Picture:
    """tanh(u), a row per image."""
    relaxed = network(images).tanh()
    figure, axes = canvas(8.5, 0.28 * len(images) + 0.9)
    shown = axes.imshow(relaxed, cmap="RdBu", vmin=-1, vmax=1, aspect="auto")
    axes.set_yticks(range(len(labels)), labels, fontsize=9)
    axes.set_xlabel("Bit")
    figure.colorbar(shown, label="h = tanh(u)")
    return figure
