"""What every kind of model offers to the code that feeds it photographs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from aphash.data.photo import Photo
from aphash.data.reading import read_each

Loader = Callable[..., Image.Image]  # (photo, *, at_least)
Pixels = NDArray[np.uint8]  # (height, width, 3)
Key = TypeVar("Key")


@dataclass(frozen=True, kw_only=True)
class Seen:
    codes: NDArray[np.bool_]  # (n, bits)
    features: NDArray[np.float32]  # (n, width), centred on the training images
    attention: NDArray[np.float32]  # (n, h, w) over the whole image; larger is more


class Intake(Protocol):
    """How a network takes photographs in."""

    @property
    def at_least(self) -> int: ...

    @property
    def batch_size(self) -> int: ...

    def shrink(self, image: Image.Image) -> Pixels: ...


class Viewer(ABC):
    bits: int
    width: int
    at_least: int  # the side below which a decoder must not shrink a photograph
    batch_size: int

    @abstractmethod
    def shrink(self, image: Image.Image) -> Pixels:
        """Safe to call from the decoding threads."""

    @abstractmethod
    def see(self, images: Sequence[Pixels], *, as_queries: bool = False) -> Seen:
        """Some models code a query otherwise than a database item, to rank classes better."""


def in_batches(
    images: Iterable[tuple[Key, Pixels]], size: int
) -> Iterator[tuple[list[Key], list[Pixels]]]:
    remaining = iter(images)
    while batch := list(islice(remaining, size)):
        yield [key for key, _ in batch], [pixels for _, pixels in batch]


def photo_batches(
    intake: Intake, photos: Sequence[Photo], load: Loader, title: str
) -> Iterator[tuple[list[Photo], list[Pixels]]]:
    """The photos that can be read, with their pixels."""

    def read(photo: Photo) -> Pixels:
        return intake.shrink(load(photo, at_least=intake.at_least))

    return in_batches(read_each(photos, read, title), intake.batch_size)
