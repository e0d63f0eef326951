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

    def name_in(self, source: Path) -> str:
        """Its path from the folder that it was listed from, or from a list's own folder."""
        base = source.parent if source.is_file() else source
        return (
            self.path.relative_to(base) if self.path.is_relative_to(base) else self.path
        ).as_posix()
