"""Decoding and resizing every photograph once."""

import hashlib
import json
from functools import partial
from pathlib import Path
from typing import Annotated

from PIL import Image
from pydantic import Field

from aphash.data.images import least_side_for, load_image, square
from aphash.data.listing import list_photos
from aphash.data.photo import Photo, names_in
from aphash.data.prepared import FORMAT_VERSION, MANIFEST, PIXELS, Prepared
from aphash.data.reading import read_each
from aphash.errors import InputError
from aphash.files import replacing
from aphash.settings import Settings, Side

BOX_MARGIN = 16  # pixels of context around an official box


class Data(Settings):
    source: str  # a folder in datasets/
    side: Side = 448
    classes: tuple[str, ...] = ()  # empty keeps them all
    crop_to_box: bool = False
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.3  # for folders without test/
    split_seed: int = 0


def load_photo(photo: Photo, *, crop_to_box: bool = False, at_least: int = 0) -> Image.Image:
    # Boxes and banners are in the file's own pixels, so those images are decoded in full.
    image = load_image(photo.path, at_least=0 if crop_to_box or photo.banner else at_least)
    left, top, right, bottom = 0.0, 0.0, float(image.width), float(image.height - photo.banner)
    if crop_to_box and photo.box:
        left, top = (max(0, edge - BOX_MARGIN) for edge in photo.box[:2])
        right, bottom = (
            min(right, photo.box[2] + BOX_MARGIN),
            min(bottom, photo.box[3] + BOX_MARGIN),
        )
    if left >= right or top >= bottom:
        raise InputError(f"{photo.path}: the image is too small for its listed box or its banner")
    return image.crop((left, top, right, bottom))


def _decode(photo: Photo, data: Data) -> tuple[bytes, bytes]:
    """The square's pixels and the file's checksum."""
    image = load_photo(photo, crop_to_box=data.crop_to_box, at_least=least_side_for(data.side))
    return square(image, data.side).tobytes(), hashlib.sha256(photo.path.read_bytes()).digest()


def photos_of(root: Path, data: Data) -> tuple[list[Photo], bool]:
    return list_photos(root, classes=data.classes, test_share=data.test_share, seed=data.split_seed)


def prepare(root: Path, data: Data, output: Path) -> Prepared:
    photos, official = photos_of(root, data)
    return prepare_photos(photos, root, data, output, official=official)


def prepare_photos(
    photos: list[Photo], root: Path, data: Data, output: Path, *, official: bool = False
) -> Prepared:
    if data.crop_to_box and photos[0].box is None:
        raise InputError(f"{root}: crop_to_box needs the official lists, and this copy has none")

    kept, checksum = [], hashlib.sha256()
    with replacing(output / PIXELS) as temporary, temporary.open("wb") as file:
        for photo, (pixels, digest) in read_each(photos, partial(_decode, data=data), "preparing"):
            file.write(pixels)
            checksum.update(digest + repr((photo.box, photo.banner)).encode())
            kept.append(photo)
        _check_enough_remain(root, kept, skipped=len(photos) - len(kept), official=official)
        (output / MANIFEST).unlink(missing_ok=True)  # it must never describe other pixels

    classes = {name: place for place, name in enumerate(sorted({p.label for p in kept}))}
    manifest = {
        "format_version": FORMAT_VERSION,
        "side": data.side,
        # Of the source files, not of the pixels, which may differ between versions of Pillow.
        "checksum": checksum.hexdigest(),
        "crop_to_box": data.crop_to_box,
        "classes": list(classes),
        "paths": names_in(root, kept),
        "labels": [classes[photo.label] for photo in kept],
        "is_test": [photo.split == "test" for photo in kept],
    }
    with replacing(output / MANIFEST) as temporary:
        temporary.write_bytes(json.dumps(manifest).encode())
    return Prepared(output)


def _check_enough_remain(root: Path, kept: list[Photo], *, skipped: int, official: bool) -> None:
    if skipped and official:
        raise InputError(f"{root}: {skipped} images of an official set are unreadable (see above)")
    training_classes(root, kept)


def training_classes(source: Path, photos: list[Photo]) -> list[str]:
    classes = sorted({photo.label for photo in photos if photo.split == "train"})
    if len(classes) < 2:
        raise InputError(f"{source}: training needs readable photos of at least two classes")
    return classes
