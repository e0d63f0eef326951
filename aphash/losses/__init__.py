"""Hashing losses. Each is a file here that defines `Loss`, and is found by its file name."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from pydantic import ConfigDict, validate_call

from aphash.errors import InputError, validating
from aphash.losses._base import Batch, HashLoss, Task

__all__ = ["Batch", "HashLoss", "Task", "create_loss", "loss_names"]


def loss_names() -> list[str]:
    return sorted(file.name for file in iter_modules(__path__) if not file.name.startswith("_"))


def create_loss(name: str, task: Task, options: dict[str, Any]) -> HashLoss:
    if name not in loss_names():
        raise InputError(f"unknown loss {name!r}; aphash/losses has {', '.join(loss_names())}")
    kind = import_module(f"{__name__}.{name}").Loss
    loss = kind.__new__(kind)
    # The constructor's annotations are the schema of the options.
    checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(kind.__init__)
    with validating(f"options of the {name} loss"):
        checked(loss, task, **options)
    return loss
