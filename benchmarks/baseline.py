"""Training and encoding as the public code of AP-CNN and DeepHash does them.

float32, eager, the default memory layout, a DataLoader that decodes JPEGs at every epoch, and ROIs
picked image by image. The network and the loss are the library's.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import timm
import torch
from numpy.typing import NDArray
from PIL import Image
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from torchvision import transforms

from aphash.hardware import choose_device
from aphash.losses import Batch, Task, create_loss
from aphash.model.network import HashNetwork
from aphash.settings import Recipe
from aphash.train import parameter_groups, rate_at, set_rate
from benchmarks.reference import LiteralNetwork

DEVICE = choose_device()
WORKERS = 0 if DEVICE.type == "cpu" else 8  # on a CPU they would take cores from the network


class Jpegs(Dataset):
    def __init__(self, paths: list[Path], labels: NDArray, side: int, crop: float = 0) -> None:
        """With `crop`, the least share of a side, images are cropped and flipped at random."""
        self.paths, self.labels = paths, labels
        steps = [transforms.Resize((side, side))]
        if crop:
            steps.append(transforms.RandomResizedCrop(side, (crop**2, 1), (crop, 1 / crop)))
            steps.append(transforms.RandomHorizontalFlip())
        normalise = transforms.Normalize(IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)
        self.transform = transforms.Compose([*steps, transforms.ToTensor(), normalise])

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, row: int) -> tuple[Tensor, int, int]:
        return self.transform(Image.open(self.paths[row]).convert("RGB")), self.labels[row], row


def _batches(images: Jpegs, size: int, *, training: bool) -> Iterator[list[Tensor]]:
    loader = DataLoader(images, size, shuffle=training, drop_last=training, num_workers=WORKERS)
    return ([part.to(DEVICE) for part in batch] for batch in loader)


def train(network: HashNetwork, recipe: Recipe, images: Jpegs) -> Iterator[Tensor]:
    """Yields each step's loss."""
    literal, settings = LiteralNetwork(network).to(DEVICE).train(), recipe.train
    task = Task(recipe.bits, int(images.labels.max()) + 1, len(images))
    criterion = create_loss(recipe.loss, task, recipe.options).to(DEVICE)
    objective = nn.ModuleDict({"network": network, "loss": criterion})
    optimiser = torch.optim.Adam(parameter_groups(objective, settings))
    steps = len(images) // settings.batch_size
    for epoch in range(settings.epochs):
        batches = _batches(images, settings.batch_size, training=True)
        for step, (pixels, labels, rows) in enumerate(batches):
            progress = (epoch + (step + 0.5) / steps) / settings.epochs
            set_rate(optimiser, rate_at(progress, settings))
            loss = criterion(
                literal(pixels, torch.rand(len(pixels), 2)), Batch(labels, rows, progress)
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            yield loss.detach()


@torch.no_grad()
def encode(network: HashNetwork, images: Jpegs, batch_size: int = 32) -> NDArray[np.bool_]:
    literal = LiteralNetwork(network).to(DEVICE).eval()
    outputs = [literal(pixels) for pixels, *_ in _batches(images, batch_size, training=False)]
    return torch.cat(outputs).cpu().numpy() >= 0


def bare_timm(backbone: str, side: int, batch_size: int) -> Iterator[Tensor]:
    """A classifier on one random batch, with no data loading: the check on the baseline."""
    model = timm.create_model(backbone, num_classes=20).to(DEVICE)
    optimiser = torch.optim.Adam(model.parameters())
    pixels = torch.randn(batch_size, 3, side, side, device=DEVICE)
    labels = torch.randint(20, (batch_size,), device=DEVICE)
    while True:
        loss = torch.nn.functional.cross_entropy(model(pixels), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        yield loss.detach()
