"""A labelled photograph, as every reader lists it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Split = Literal["train", "test"]
Box = tuple[float, float, float, float]  # left, top, right, bottom, in pixels


@dataclass(frozen=True)
class Photo:
    path: Path
    label: str
    split: Split
    box: Box | None = None
    banner: int = 0  # rows to cut off the bottom


def names_in(source: Path, photos: list[Photo]) -> list[str]:
    """Their paths from the folder that they were listed from, or from a list's own folder."""
    base = source.parent if source.is_file() else source
    paths = (photo.path for photo in photos)
    return [
        (path.relative_to(base) if path.is_relative_to(base) else path).as_posix() for path in paths
    ]
