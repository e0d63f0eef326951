"""Listing `PHOTOS`: with labels and splits to learn from, or just as they lie, to index."""

from pathlib import Path

from aphash.app.photo_list import read_photo_list
from aphash.data.folders import SPLITS, composed, image_files, split_by_seed
from aphash.data.listing import list_photos
from aphash.data.photo import Photo
from aphash.errors import InputError

HELD_OUT_SHARE = 0.2  # of each class, where the photos have no test split


def labelled_photos(source: Path) -> list[Photo]:
    if not source.is_file():
        return list_photos(source, test_share=HELD_OUT_SHARE)[0]
    photos = sorted(read_photo_list(source), key=lambda p: (p.label, p.path.name, p.path))
    if unlabelled := [photo.path for photo in photos if not photo.label]:
        raise InputError(f"{source}: {len(unlabelled)} photos have no label, {unlabelled[0]} first")
    if any(photo.split == "test" for photo in photos):
        return photos
    return split_by_seed(photos, test_share=HELD_OUT_SHARE, seed=0)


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
    labels = (composed("".join(own[:1])) for own in folders)
    return [Photo(path, label, "train") for path, label in zip(paths, labels, strict=True)]
