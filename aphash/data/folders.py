"""Class folders, with `train/` and `test/` or without."""

import hashlib
import logging
import os
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from aphash.data.images import SUFFIXES
from aphash.data.photo import Photo, Split
from aphash.errors import InputError

log = logging.getLogger(__name__)
SPLITS = {"train", "training", "test", "testing", "val", "valid", "validation"}
SYSTEM_FOLDERS = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information"}


def composed(name: str) -> str:
    """macOS stores accents apart from their letters, other systems do not."""
    return unicodedata.normalize("NFC", name)


def visible(folder: Path) -> list[os.DirEntry[str]]:
    """What a person put in a folder, in the same order on every system."""
    with os.scandir(folder) as entries:
        kept = [e for e in entries if not e.name.startswith(".") and e.name not in SYSTEM_FOLDERS]
    return sorted(kept, key=lambda entry: composed(entry.name))


def _is_image(entry: os.DirEntry[str]) -> bool:
    return not entry.is_dir() and Path(entry.name).suffix.lower() in SUFFIXES


def image_files(folder: Path, parents: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Every image at any depth. Links are followed, except back to one of `parents`."""
    if (real := folder.resolve()) in parents:
        return
    for entry in visible(folder):
        if entry.is_dir():
            yield from image_files(Path(entry), (*parents, real))
        elif _is_image(entry):
            yield Path(entry)


def _read_classes(folder: Path, split: Split) -> list[Photo]:
    entries = visible(folder)
    photos = [
        Photo(path, composed(entry.name), split)
        for entry in entries
        if entry.is_dir()
        for path in image_files(Path(entry))
    ]
    loose = sum(map(_is_image, entries))
    if not photos:
        cause = "its images have no labels" if loose else "it holds no images"
        raise InputError(f"{folder}: {cause}; put each class's images in a folder of its own")
    if loose:
        log.warning("%s: left out %d images that are in no class folder", folder, loose)
    return photos


def split_by_seed(photos: list[Photo], *, test_share: float, seed: int) -> list[Photo]:
    """Move a share of each class to the test split, always leaving a photo to train on."""

    def lot(photo: Photo) -> tuple[str, bytes]:
        # By name, so that adding photos to one class does not reshuffle the rest.
        name = os.fsencode(f"{seed}/{photo.label}/{composed(photo.path.name)}")
        return photo.label, hashlib.sha256(name).digest()

    held_out = set()
    for _, group in groupby(sorted(photos, key=lot), key=lambda photo: photo.label):
        members = list(group)
        held_out.update(members[: min(max(1, round(test_share * len(members))), len(members) - 1)])
    return [replace(photo, split="test") if photo in held_out else photo for photo in photos]


def _subfolders(folder: Path) -> list[Path]:
    return [Path(entry) for entry in visible(folder) if entry.is_dir()]


def read_folders(root: Path, *, test_share: float, seed: int) -> list[Photo]:
    folders = _subfolders(root)
    # A class may be called "train"; only a split holds folders in its turn.
    splits = {f.name.lower(): f for f in folders if f.name.lower() in SPLITS and _subfolders(f)}
    if "train" not in splits:
        if splits:
            found = next(iter(splits.values())).name
            raise InputError(f"{root}: it has {found}/, but no train/ with class folders")
        if len(folders) == 1 and _subfolders(folders[0]):  # the folder of an unpacked archive
            return read_folders(folders[0], test_share=test_share, seed=seed)
        return split_by_seed(_read_classes(root, "train"), test_share=test_share, seed=seed)

    training, testing = _read_classes(splits["train"], "train"), []
    for folder in folders:
        if folder.name.lower() == "test":
            testing = _read_classes(folder, "test")
        elif folder != splits["train"]:
            log.warning("%s: left out, as only train/ and test/ are read", folder)
    return (
        training + testing if testing else split_by_seed(training, test_share=test_share, seed=seed)
    )
