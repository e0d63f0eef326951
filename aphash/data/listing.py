"""Listing a data set, whichever layout it has, and checking it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pathlib import Path

from aphash.data.cars import read_cars
from aphash.data.folders import read_folders, visible
from aphash.data.official import read_aircraft, read_cub
from aphash.data.photo import Photo
from aphash.errors import InputError

# Classes, training images, test images.
OFFICIAL_COUNTS = {
    "aircraft": (100, 6667, 3333),
    "cars": (196, 8144, 8041),
    "cub": (200, 5994, 5794),
}
CARS_LISTS = ("anno_train.csv", "cars_train_annos.mat", "cars_meta.mat", "cars_annos.mat")
DEEPEST = 3  # archives unpack into a folder or two of their own
WIDEST = 20  # a folder with more entries holds images or classes, not further wrapping


def _find(root: Path, name: str) -> Path | None:
    folders = [root]
    for _ in range(DEEPEST + 1):
        for folder in folders:
            if (folder / name).exists():
                return folder / name
        listings = [visible(folder) for folder in folders]
        folders = [
            Path(e) for found in listings if len(found) <= WIDEST for e in found if e.is_dir()
        ]
    return None


def _read(root: Path, *, test_share: float, seed: int) -> tuple[list[Photo], str]:
    find = partial(_find, root)
    try:
        if marker := find("images_variant_trainval.txt"):
            return read_aircraft(marker.parent), "aircraft"
        if marker := find("image_class_labels.txt"):
            return read_cub(marker.parent), "cub"
        if any(map(find, CARS_LISTS)):
            return read_cars(root, find), "cars"
    except InputError:
        raise
    except (KeyError, ValueError) as error:
        raise InputError(f"{root}: its lists are damaged or disagree, at {error}") from error
    return read_folders(root, test_share=test_share, seed=seed), ""


def check_counts(root: Path, photos: list[Photo], official: str) -> None:
    splits = Counter(photo.split for photo in photos)
    found = (len({photo.label for photo in photos}), splits["train"], splits["test"])
    if found != OFFICIAL_COUNTS[official]:
        counts = "{} classes, {} training and {} test images"
        raise InputError(
            f"{root}: found {counts.format(*found)}; the official {official} set has"
            f" {counts.format(*OFFICIAL_COUNTS[official])}"
        )


def list_photos(
    root: Path, *, classes: Collection[str] = (), test_share: float = 0.3, seed: int = 0
) -> tuple[list[Photo], bool]:
    """The photos, in an order that no layout changes, and whether the set is an official one.

    A folder named like an official set must hold all of it, even as class folders.
    """
    if not root.is_dir():
        raise InputError(f"{root}: no such folder")
    photos, official = _read(root, test_share=test_share, seed=seed)
    official = official or (root.name if root.name in OFFICIAL_COUNTS else "")
    if official:
        check_counts(root, photos, official)
        # A folder name cannot hold "/", so labels read the same from lists and from folders.
        photos = [replace(photo, label=photo.label.replace("/", "-")) for photo in photos]
    if wanted := {name.replace("/", "-") for name in classes}:
        if unknown := wanted - {photo.label for photo in photos}:
            raise InputError(f"{root} has no class {', '.join(map(repr, sorted(unknown)))}")
        photos = [photo for photo in photos if photo.label in wanted]
    if official and (absent := [photo.path for photo in photos if not photo.path.exists()]):
        raise InputError(
            f"{root}: the lists do not match the files: {len(absent)} listed images are"
            f" missing, the first being {absent[0]}"
        )
    photos.sort(key=lambda photo: (photo.split != "train", photo.label, photo.path.name))
    return photos, bool(official)
