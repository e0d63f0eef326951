"""Guarding what a command is about to write."""

from pathlib import Path
from tempfile import TemporaryFile

from aphash.errors import InputError
from aphash.stored import Kind, Stored


def claim(path: Path, kind: Kind) -> Stored | None:
    """What is there now, which must be nothing or an aphash file of this kind."""
    try:
        earlier = Stored.load(path, kind) if path.exists() else None
    except InputError as error:
        raise InputError(f"will not overwrite: {error}") from None
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=path.parent):  # fail now, not after the training
        return earlier
