"""Images a second in training. Nothing is frozen and images are full size, as in the baseline."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.utils.flop_counter import FlopCounterMode

from aphash import hardware
from aphash.data.prepare import Data, prepare
from aphash.data.prepared import Prepared
from aphash.model.network import HashNetwork
from aphash.model.regions import find_regions
from aphash.pipeline.study import Study
from aphash.settings import Network, Recipe, Training
from aphash.train import Trainer
from benchmarks import baseline
from benchmarks.measure import WARM_UP_STEPS, alone, show, step_seconds, warm_seconds

# Backbone, side, batch size, timed steps.
CASES = [("resnet18", 224, 32, 8), ("resnet50", 448, 8, 4)]


def _baseline(recipe: Recipe, photos: Path, folder: Path, steps: int) -> float:
    data = Prepared(folder)
    paths = [photos / path for path in data.paths]
    images = baseline.Jpegs(paths, data.labels, data.side, recipe.train.smallest_crop)
    return step_seconds(baseline.train(HashNetwork(recipe.network, 32), recipe, images), steps)


def _bare_timm(backbone: str, side: int, batch_size: int, steps: int) -> float:
    return step_seconds(baseline.bare_timm(backbone, side, batch_size), steps)


def _trainer(recipe: Recipe, folder: Path) -> Trainer:
    data = Prepared(folder)
    return Trainer(recipe, data, np.arange(len(data.labels)))


def _ours(recipe: Recipe, folder: Path, steps: int) -> float:
    return step_seconds(_trainer(recipe, folder).steps(0), steps)


def _parts(recipe: Recipe, folder: Path) -> tuple[float, float, float]:
    """The operations in a step, the device's operations a second, and the seconds in regions."""
    trainer = _trainer(recipe, folder)
    network, device, n = trainer.network, trainer.device, trainer.batch_size
    with FlopCounterMode(display=False) as counter:
        next(trainer.steps(0))

    size = 2048 if device.type == "cpu" else 8192
    matrix = torch.randn(size, size, device=device, dtype=trainer.dtype)
    peak = 2 * size**3 / warm_seconds(lambda: float((matrix @ matrix)[0, 0]))

    cells = trainer.data.side // 8
    gates = [torch.rand(n, 1, cells // scale, cells // scale, device=device) for scale in (1, 2, 4)]
    b3 = torch.randn(
        n, cells, cells, network.backbone.widths[0], device=device, dtype=trainer.dtype
    )
    b3, draws = b3.permute(0, 3, 1, 2).requires_grad_(), torch.rand(n, 2, device=device)

    def regions() -> Iterator[torch.Tensor]:
        while True:
            refined = network.refine(b3, find_regions(gates, draws, network.settings), erase=True)
            yield torch.autograd.grad(refined, b3, b3.detach())[0][0, 0, 0, 0]

    return counter.get_total_flops(), peak, step_seconds(regions(), 10)


def run(study: Study, work: Path) -> None:
    device = hardware.choose_device()
    on_cpu, native = device.type == "cpu", hardware.choose_dtype(device) == torch.bfloat16
    for backbone, side, batch_size, steps in CASES:
        folder, photos = work / f"images-{side}", study.photos()
        images = len(prepare(photos, Data(source="", side=side), folder).labels)
        if not on_cpu:  # a whole epoch, as a few steps would only empty the loader's queue
            batch_size, steps = 32, images // 32 - WARM_UP_STEPS
        print(f"{backbone} at {side} pixels, batches of {batch_size}")
        plain = Network(backbone=backbone, weights="random")
        paper = plain.model_copy(update=study.params.methods["aphash"].network)
        train = Training(batch_size=batch_size, smallest_crop=0.8)
        recipe = partial(Recipe, bits=32, network=paper, train=train)
        float32 = train.model_copy(update={"precision": "float32"})

        slow = alone(_baseline, recipe(), photos, folder, steps)
        fast = alone(_ours, recipe(), folder, 2 * steps if on_cpu else steps)
        show("baseline", batch_size / slow, "images/s")
        show("aphash", batch_size / fast, "images/s")
        show("aphash / baseline", slow / fast, "times", least=(4 if on_cpu else 2.5) * native)
        show(
            "the same in float32",
            slow / alone(_ours, recipe(train=float32), folder, steps),
            "times",
        )

        operations, peak, regions = alone(_parts, recipe(), folder)
        show("matrix-product peak", peak / 1e9, "GFLOP/s")
        show("aphash's share of that peak", 100 * operations / fast / peak, "%")
        show("ROIs, dropblock and zoom, share of a step", 100 * regions / fast, "%", most=5)

        bare = alone(_bare_timm, backbone, side, batch_size, steps)
        checked = alone(_baseline, recipe(network=plain), photos, folder, steps)
        show("plain baseline's time / a bare timm loop's", checked / bare, "times", most=1.1)
