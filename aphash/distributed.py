"""One run across the processes that torchrun starts. Alone, each helper does nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch import distributed as dist
from torch.nn.parallel import DistributedDataParallel


def size() -> int:
    return dist.get_world_size() if dist.is_available() and dist.is_initialized() else 1


def rank() -> int:
    return dist.get_rank() if size() > 1 else 0


@contextmanager
def joined(device: torch.device) -> Iterator[None]:
    dist.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield
    finally:
        dist.destroy_process_group()


def replicate(module: nn.Module) -> nn.Module:
    return DistributedDataParallel(module) if size() > 1 else module


def own_share(batches: Tensor) -> Tensor:
    """(steps, batch, ...) -> this process's (steps, batch / processes, ...)."""
    return batches.chunk(size(), dim=1)[rank()]


def gather(rows: Tensor) -> Tensor:
    """Every process's rows in order, (n, d) -> (n * processes, d)."""
    if size() == 1:
        return rows
    parts = [torch.empty_like(rows) for _ in range(size())]
    dist.all_gather(parts, rows.detach())
    # Each process holds the gradient of its own rows only, and DDP averages where a sum is due.
    parts[rank()] = rows.detach() + size() * (rows - rows.detach())
    return torch.cat(parts)


def from_first(value: Any) -> Any:
    """The first process's value, on all of them."""
    box = [value]
    if size() > 1:
        dist.broadcast_object_list(box)
    return box[0]
