"""Models and indexes as safetensors files, which open without pickle or the network."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from aphash.errors import InputError
from aphash.files import replacing

Kind = Literal["model", "index"]
FORMAT_VERSIONS = {"model": 1, "index": 1}


@dataclass(frozen=True)
class Stored:
    description: dict[str, Any]
    tensors: dict[str, Tensor]

    def under(self, prefix: str) -> dict[str, Tensor]:
        """The tensors named `prefix.name`, by that name."""
        named = ((name.partition("."), tensor) for name, tensor in self.tensors.items())
        return {rest: tensor for (first, _, rest), tensor in named if first == prefix}

    def save(self, path: Path, kind: Kind) -> None:
        header = self.description | {"kind": kind, "format_version": FORMAT_VERSIONS[kind]}
        tensors = {name: value.cpu().contiguous() for name, value in self.tensors.items()}
        with replacing(path) as temporary:
            temporary.write_bytes(save(tensors, {"aphash": json.dumps(header)}))

    @classmethod
    def load(cls, path: Path, kind: Kind) -> Self:
        if not path.exists():
            raise InputError(f"{path}: no such {kind}")
        try:
            with safe_open(path, "pt") as file:
                header = json.loads((file.metadata() or {})["aphash"])
                tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except (OSError, SafetensorError, KeyError) as error:
            raise InputError(f"{path} is not an aphash {kind}, or is damaged") from error
        if header["kind"] != kind:
            raise InputError(f"{path} is an aphash {header['kind']}, not the {kind} expected")
        if header["format_version"] > FORMAT_VERSIONS[kind]:
            raise InputError(f"{path} was written by a newer aphash; upgrade to open it")
        return cls(header, tensors)
