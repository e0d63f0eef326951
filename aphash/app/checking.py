"""`aphash check`: what a set of labelled photos holds, and what is wrong with it."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from aphash.app.catalogue import labelled_photos
from aphash.data.images import load_image
from aphash.data.photo import Photo
from aphash.data.reading import StrPath, read_each


@dataclass(frozen=True)
class Checked:
    counts: dict[str, Counter[str]]  # readable photos by class, then by split
    unreadable: list[Path]
    duplicates: list[list[Photo]]  # equal pixels in more than one class or split


def _pixels_digest(photo: Photo) -> bytes:
    return hashlib.sha256(load_image(photo.path, at_least=256).tobytes()).digest()


def check(photos: StrPath) -> Checked:
    listed = labelled_photos(Path(photos))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    copies: dict[bytes, list[Photo]] = defaultdict(list)
    for photo, digest in read_each(listed, _pixels_digest, "checking"):
        counts[photo.label][photo.split] += 1
        copies[digest].append(photo)
    readable = {photo for group in copies.values() for photo in group}
    return Checked(
        counts=dict(sorted(counts.items())),
        unreadable=[photo.path for photo in listed if photo not in readable],
        duplicates=[g for g in copies.values() if len({(p.label, p.split) for p in g}) > 1],
    )
