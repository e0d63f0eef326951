"""The checkpoint from which a killed run goes on."""

import hashlib
from pathlib import Path
from typing import Any

import torch

from aphash import distributed
from aphash.files import replacing

FORMAT_VERSION = 1


class Recovery:
    """Named by all that decides a run, so that one of other settings is never even opened."""

    def __init__(self, folder: Path, *identity: str) -> None:
        name = hashlib.sha256(repr(identity).encode()).hexdigest()[:32]
        self.path = folder / f"v{FORMAT_VERSION}-{name}.pt"

    def load(self) -> dict[str, Any] | None:
        found = distributed.rank() == 0 and self.path.exists()
        state = torch.load(self.path, map_location="cpu", weights_only=True) if found else None
        return distributed.from_first(state)  # the machines need not share a disk

    def save(self, state: dict[str, Any]) -> None:
        if distributed.rank() == 0:
            with replacing(self.path) as temporary:
                torch.save(state, temporary)

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
