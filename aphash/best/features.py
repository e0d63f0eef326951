"""The slow pass over a study's images, which its runs share through a cache."""

import hashlib
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from aphash.best.extractor import Extracted, Extractor
from aphash.best.settings import Features
from aphash.data.photo import Photo
from aphash.data.splits import Rows, always_trained
from aphash.errors import InputError
from aphash.files import replacing
from aphash.viewer import Loader, photo_batches

SAMPLE = 48  # photos, from which the parts are found
CHUNK = 1024  # photos in one file of the cache; a killed pass loses one at most


def create_extractor(settings: Features, photos: Sequence[Photo], load: Loader) -> Extractor:
    def small(photo: Photo) -> Image.Image:
        image = load(photo, at_least=2 * settings.side)
        return image.reduce(max(1, min(image.size) // (2 * settings.side)))

    sample = []
    for row in np.random.default_rng(0).permutation(len(photos)):
        with suppress(InputError):  # the full pass names it
            sample.append(small(photos[row]))
        if len(sample) == SAMPLE:
            break
    if not sample:
        raise InputError(f"none of the photos can be read, {photos[0].path} among them")
    return Extractor.create(settings, sample)


def extract_photos(
    extractor: Extractor, photos: Sequence[Photo], load: Loader, title: str
) -> tuple[list[Photo], Extracted]:
    """Those that can be read, and their features."""
    kept, batches = [], []
    for own, pixels in photo_batches(extractor, photos, load, title):
        kept += own
        batches.append(extractor.extract(pixels))
    return kept, Extracted.join(batches)


@dataclass
class SharedFeatures:
    """Each file of the cache is named by all that decides it, so none is ever stale."""

    settings: Features
    photos: list[Photo]  # in the prepared set's order
    labels: Rows
    load: Loader
    folder: Path
    identity: str  # of the images and the code
    seconds: float = 0  # what the parts used so far took when they were made

    def _cached(self, name: str, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        key = hashlib.sha256(repr([self.settings, self.identity]).encode()).hexdigest()[:32]
        path = self.folder / f"features-v1-{key}-{name}.pt"
        if not path.exists():
            started = time.perf_counter()
            content = make() | {"seconds": time.perf_counter() - started}
            with replacing(path) as temporary:
                torch.save(content, temporary)
        content = torch.load(path, "cpu", weights_only=True)
        self.seconds += content.pop("seconds")
        return content

    @cached_property
    def extractor(self) -> Extractor:
        def make() -> dict[str, Any]:
            rows = always_trained(self.labels, np.array([p.split == "test" for p in self.photos]))
            made = create_extractor(self.settings, [self.photos[row] for row in rows], self.load)
            return {"description": made.description(), "state": made.state_dict()}

        return Extractor.restore(self.settings, **self._cached("extractor", make))

    def of_split(self, split: str) -> Extracted:
        def make(chunk: list[Photo], title: str) -> dict[str, Any]:
            kept, extracted = extract_photos(extractor, chunk, self.load, title)
            if len(kept) < len(chunk):
                raise InputError("images have changed since they were prepared; run `dvc repro`")
            return vars(extracted)

        extractor, photos = self.extractor, [p for p in self.photos if p.split == split]
        chunks = []
        for start in range(0, len(photos), CHUNK):
            title = f"{split} images from {start + 1} of {len(photos)}"
            cached = self._cached(
                f"{split}-{start}", partial(make, photos[start : start + CHUNK], title)
            )
            chunks.append(Extracted(**cached))
        return Extracted.join(chunks)
