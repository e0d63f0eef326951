"""Listing the photos to index, which need no labels."""

import unicodedata
from pathlib import Path

from aphash.data.folders import SPLITS, image_files
from aphash.data.photo import Photo
from aphash.data.photo_list import read_photo_list
from aphash.errors import InputError


def list_any(source: Path) -> list[Photo]:
    """A photo's label is its class folder, or empty if it lies in none."""
    if not source.exists():
        raise InputError(f"{source}: no such folder or file")
    if source.is_file():
        return read_photo_list(source)
    if not (paths := list(image_files(source))):
        raise InputError(f"{source} holds no images; if it is a disk, is it mounted?")

    folders = [path.relative_to(source).parts[:-1] for path in paths]
    while all(len(own) > 1 and own[0] == folders[0][0] for own in folders):
        folders = [own[1:] for own in folders]  # the folder of an unpacked archive
    folders = [own[1:] if len(own) > 1 and own[0].lower() in SPLITS else own for own in folders]
    labels = (unicodedata.normalize("NFC", "".join(own[:1])) for own in folders)
    return [Photo(path, label, "train") for path, label in zip(paths, labels, strict=True)]
