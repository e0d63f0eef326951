"""Readers for the official layouts of FGVC-Aircraft and CUB-200-2011."""

from collections.abc import Sequence
from pathlib import Path

from aphash.data.photo import Box, Photo, Split
from aphash.data.tables import read_lines

BANNER = 20  # the copyright line under every Aircraft image


def from_corners(corners: Sequence[str | float]) -> Box:
    """Aircraft and Cars count pixels from 1 and include the last."""
    left, top, right, bottom = map(float, corners)
    return left - 1, top - 1, right, bottom


def _by_id(path: Path) -> dict[str, str]:
    """Ids stay text, for their leading zeros; the rest of a line may hold spaces."""
    return dict(line.split(maxsplit=1) for line in read_lines(path))


def read_aircraft(folder: Path) -> list[Photo]:
    boxes = _by_id(folder / "images_box.txt")
    lists: dict[Split, str] = {"train": "trainval", "test": "test"}
    return [
        Photo(folder / f"images/{key}.jpg", label, split, from_corners(boxes[key].split()), BANNER)
        for split, name in lists.items()
        for key, label in _by_id(folder / f"images_variant_{name}.txt").items()
    ]


def read_cub(folder: Path) -> list[Photo]:
    names, labels, boxes, in_training = (
        _by_id(folder / f"{name}.txt")
        for name in ("classes", "image_class_labels", "bounding_boxes", "train_test_split")
    )
    photos = []
    for key, path in _by_id(folder / "images.txt").items():
        left, top, width, height = map(float, boxes[key].split())
        split: Split = "train" if in_training[key] == "1" else "test"
        box = (left, top, left + width, top + height)
        photos.append(Photo(folder / "images" / path, names[labels[key]], split, box))
    return photos
