"""What an index holds: its model, and each photo's name, code and embedding."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

from aphash.app.journal import Entries, entry_type
from aphash.stored import Stored


@dataclass(frozen=True, kw_only=True)
class IndexFile:
    model: Stored
    model_digest: str
    projection: NDArray[np.float32]  # (features, width), which makes the embeddings
    source: Path  # the folder or list, absolute
    is_list: bool
    paths: list[str]  # from `base`
    labels: list[str]
    entries: Entries

    @property
    def base(self) -> Path:
        return self.source.parent if self.is_list else self.source

    def save(self, path: Path) -> None:
        together = self.source.anchor == path.anchor  # Windows has no path between drives
        description = {
            "model": self.model.description,
            "model_digest": self.model_digest,
            "source": str(self.source),
            "relative_source": Path(
                os.path.relpath(self.source, path.parent) if together else self.source
            ).as_posix(),
            "is_list": self.is_list,
        }
        names = bytearray(json.dumps([self.paths, self.labels]).encode())
        tensors = {
            "projection": torch.from_numpy(self.projection),
            "names": torch.frombuffer(names, dtype=torch.uint8),
            "entries": torch.from_numpy(self.entries.view(np.uint8)),
            **{f"model.{name}": value for name, value in self.model.tensors.items()},
        }
        Stored(description, tensors).save(path, "index")

    @classmethod
    def restore(cls, stored: Stored, path: Path) -> Self:
        """The photos are looked for beside `path` as they were, and else where they were."""
        description, tensors = stored.description, stored.tensors
        beside = Path(os.path.normpath(path.resolve().parent / description["relative_source"]))
        paths, labels = json.loads(tensors["names"].numpy().tobytes())
        projection, is_list = tensors["projection"].numpy(), description["is_list"]
        entry = entry_type(description["model"]["recipe"]["bits"], projection.shape[1])
        base = beside.parent if is_list else beside
        moved_along = any((base / name).exists() for name in paths[:: len(paths) // 100 + 1])
        return cls(
            model=Stored(description["model"], stored.under("model")),
            model_digest=description["model_digest"],
            projection=projection,
            source=beside if moved_along else Path(description["source"]),
            is_list=is_list,
            paths=paths,
            labels=labels,
            entries=tensors["entries"].numpy().view(entry),
        )
