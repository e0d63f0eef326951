"""The training loop, the same for every method, device and number of processes."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm

from aphash import distributed, hardware
from aphash.batches import plan_epoch, read_batches, side_at
from aphash.data.prepared import Prepared
from aphash.data.splits import Rows
from aphash.errors import InputError
from aphash.losses import Batch, Task, create_loss
from aphash.model.network import HashNetwork
from aphash.model.resample import crop_and_resize
from aphash.recovery import Recovery
from aphash.settings import Recipe, Training

WARM_UP = 0.1  # of the triangle schedule


def rate_at(progress: float, settings: Training) -> float:
    if settings.schedule == "constant":
        return settings.lr
    return settings.lr * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))


def parameter_groups(objective: nn.Module, settings: Training) -> list[dict[str, Any]]:
    """The trained parameters, grouped by their `factor` on the rate."""
    factors = {".backbone.": settings.backbone_lr_factor, ".spatial.": settings.gate_lr_factor}
    groups = defaultdict(list)
    for name, parameter in objective.named_parameters():
        if parameter.requires_grad:
            groups[next((factors[part] for part in factors if part in name), 1.0)].append(parameter)
    return [{"params": parameters, "factor": factor} for factor, parameters in groups.items()]


def set_rate(optimiser: torch.optim.Optimizer, rate: float) -> None:
    for group in optimiser.param_groups:
        group["lr"] = rate * group["factor"]


class Objective(nn.Module):
    """The network with its loss, so that the optimiser, DDP and checkpoints see both."""

    def __init__(self, recipe: Recipe, task: Task) -> None:
        super().__init__()
        self.network = HashNetwork(recipe.network, recipe.bits)
        self.network.backbone.freeze(recipe.train.frozen)
        self.loss = create_loss(recipe.loss, task, recipe.options)

    def forward(self, images: Tensor, draws: Tensor, batch: Batch) -> Tensor:
        """`images` and `draws` are this process's share; `batch` describes the global batch."""
        features = distributed.gather(self.network.look(images, draws).features)
        with torch.autocast(features.device.type, enabled=False):
            return self.loss(self.network.hash(features), batch)


class Trainer:
    def __init__(self, recipe: Recipe, data: Prepared, rows: Rows) -> None:
        self.recipe, self.data, self.rows = recipe, data, rows
        settings = recipe.train
        self.device = hardware.choose_device(settings.device)
        self.dtype = hardware.choose_dtype(self.device, settings.precision)
        self.batch_size = min(settings.batch_size, len(rows))
        if self.batch_size % distributed.size() or self.batch_size < 2 * distributed.size():
            raise InputError(
                f"batch_size: {self.batch_size} images do not give {distributed.size()} processes"
                " equal shares of at least two"
            )
        self.steps_per_epoch = len(rows) // self.batch_size
        self.history: list[dict[str, float]] = []  # one entry per finished epoch

        hardware.keep_freed_memory()
        torch.backends.cudnn.deterministic = True
        torch.manual_seed(recipe.seed)
        classes, self.labels = torch.tensor(data.labels[rows]).unique(return_inverse=True)
        self.objective = Objective(recipe, Task(recipe.bits, len(classes), len(rows)))
        self.objective.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.network = self.objective.network
        self.replica = distributed.replicate(self.objective)

        groups = parameter_groups(self.objective, settings)
        self.optimiser = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)

    def steps(self, epoch: int) -> Iterator[Tensor]:
        """Train one epoch, yielding each step's loss without waiting for the device."""
        settings, device = self.recipe.train, self.device
        plan = plan_epoch(
            images=len(self.rows),
            batch=self.batch_size,
            seed=self.recipe.seed,
            epoch=epoch,
            smallest_crop=settings.smallest_crop,
        )
        rows, labels = plan.rows.to(device), self.labels[plan.rows].to(device)
        crops = distributed.own_share(plan.crops).to(device)
        draws = distributed.own_share(plan.draws).to(device)
        own_rows = list(self.rows[distributed.own_share(plan.rows).numpy()])
        side = side_at(epoch, self.data.side, settings)

        self.objective.train()
        for step, pixels in enumerate(read_batches(self.data.pixels, own_rows, device)):
            progress = (epoch + (step + 0.5) / self.steps_per_epoch) / settings.epochs
            set_rate(self.optimiser, rate_at(progress, settings))
            images = crop_and_resize(pixels.to(self.dtype), crops[step], side)
            with hardware.autocast(device, self.dtype):
                loss = self.replica(images, draws[step], Batch(labels[step], rows[step], progress))
            self.optimiser.zero_grad()
            loss.backward()
            self.optimiser.step()
            yield loss.detach()

    def fit(self, recovery: Recovery | None = None, *, title: str = "training") -> HashNetwork:
        if recovery and (state := recovery.load()):
            self.objective.load_state_dict(state["objective"])
            self.optimiser.load_state_dict(state["optimiser"])
            self.history = state["history"]
            title += f" (resumed after epoch {len(self.history)})"

        settings = self.recipe.train
        sides = [side_at(epoch, self.data.side, settings) for epoch in range(settings.epochs)]
        # Counted in pixels, so that the time left allows for growing images.
        work = [self.steps_per_epoch * side**2 for side in sides]
        with tqdm(
            desc=title,
            total=sum(work),
            initial=sum(work[: len(self.history)]),
            bar_format="{l_bar}{bar}| {elapsed}, {remaining} left{postfix}",
            mininterval=1,
            disable=distributed.rank() > 0,
        ) as bar:
            for epoch in range(len(self.history), settings.epochs):
                started, losses = time.perf_counter(), []
                for loss in self.steps(epoch):
                    losses.append(loss)
                    bar.update(sides[epoch] ** 2)
                mean = torch.stack(losses).mean().item()
                if not math.isfinite(mean):
                    raise InputError(f"the loss became {mean} in epoch {epoch + 1}; lower lr")
                seconds = time.perf_counter() - started
                self.history.append({"side": sides[epoch], "loss": mean, "seconds": seconds})
                bar.set_postfix_str(f"epoch {epoch + 1} of {settings.epochs}, loss {mean:.3f}")
                if recovery:
                    recovery.save(
                        {
                            "objective": self.objective.state_dict(),
                            "optimiser": self.optimiser.state_dict(),
                            "history": self.history,
                        }
                    )
        return self.network.eval()
