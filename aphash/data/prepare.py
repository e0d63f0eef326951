"""Decoding and resizing every photograph once."""

import hashlib
import json
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated

from PIL import Image
from pydantic import Field
from tqdm import tqdm

from aphash.data.images import load_image
from aphash.data.listing import list_photos
from aphash.data.photo import Photo
from aphash.data.prepared import FORMAT_VERSION, MANIFEST, PIXELS, Prepared
from aphash.errors import InputError
from aphash.files import replacing
from aphash.settings import Settings, Side

log = logging.getLogger(__name__)
BOX_MARGIN = 16  # pixels of context around an official box
CHUNK = 256  # images decoded ahead of the writer


class Data(Settings):
    source: str  # a folder in datasets/
    side: Side = 448
    classes: tuple[str, ...] = ()  # empty keeps them all
    crop_to_box: bool = False
    test_share: Annotated[float, Field(gt=0, lt=1)] = 0.3  # for folders without test/
    split_seed: int = 0


def _square(photo: Photo, data: Data) -> Image.Image:
    # Boxes and banners are in the file's own pixels, so those images are decoded in full.
    image = load_image(photo.path, at_least=0 if data.crop_to_box or photo.banner else data.side)
    left, top, right, bottom = 0.0, 0.0, float(image.width), float(image.height - photo.banner)
    if data.crop_to_box and photo.box:
        left, top = (max(0, edge - BOX_MARGIN) for edge in photo.box[:2])
        right, bottom = (
            min(right, photo.box[2] + BOX_MARGIN),
            min(bottom, photo.box[3] + BOX_MARGIN),
        )
    if left >= right or top >= bottom:
        raise InputError(f"{photo.path}: the image is too small for its listed box or its banner")
    kept = image.crop((left, top, right, bottom))
    return kept.resize((data.side, data.side), Image.Resampling.BILINEAR)


def _decode(photo: Photo, data: Data) -> tuple[bytes, bytes] | None:
    """The square's pixels and the file's checksum; None, with a warning, if it is unreadable."""
    try:
        return _square(photo, data).tobytes(), hashlib.sha256(photo.path.read_bytes()).digest()
    except InputError as error:
        log.warning("unreadable: %s", error)
        return None


def prepare(root: Path, data: Data, output: Path) -> Prepared:
    photos, official = list_photos(
        root, classes=data.classes, test_share=data.test_share, seed=data.split_seed
    )
    if data.crop_to_box and photos[0].box is None:
        raise InputError(f"{root}: crop_to_box needs the official lists, and this copy has none")

    kept, checksum = [], hashlib.sha256()
    with (
        replacing(output / PIXELS) as temporary,
        temporary.open("wb") as pixels,
        ThreadPoolExecutor(os.cpu_count()) as pool,
        tqdm(total=len(photos), desc="preparing", unit="image", mininterval=1) as progress,
    ):
        for start in range(0, len(photos), CHUNK):
            chunk = photos[start : start + CHUNK]
            for photo, read in zip(
                chunk, pool.map(partial(_decode, data=data), chunk), strict=True
            ):
                progress.update()
                if read:
                    pixels.write(read[0])
                    checksum.update(read[1] + repr((photo.box, photo.banner)).encode())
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
        "paths": [photo.path.relative_to(root).as_posix() for photo in kept],
        "labels": [classes[photo.label] for photo in kept],
        "is_test": [photo.split == "test" for photo in kept],
    }
    with replacing(output / MANIFEST) as temporary:
        temporary.write_bytes(json.dumps(manifest).encode())
    return Prepared(output)


def _check_enough_remain(root: Path, kept: list[Photo], *, skipped: int, official: bool) -> None:
    if skipped and official:
        raise InputError(f"{root}: {skipped} images of an official set are unreadable (see above)")
    if skipped:
        log.warning("skipped %d unreadable files", skipped)
    if len({photo.label for photo in kept if photo.split == "train"}) < 2:
        raise InputError(f"{root}: training needs readable images of at least two classes")
