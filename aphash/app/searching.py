"""`aphash search`: a query by image."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from aphash.app.embedding import embed, similarities
from aphash.app.index_file import IndexFile
from aphash.app.viewers import open_viewer
from aphash.data.images import load_image, upright_rgb
from aphash.data.reading import StrPath
from aphash.errors import InputError
from aphash.hamming import MOST_BITS
from aphash.hamming_index import HammingIndex
from aphash.stored import Stored

SHORTLIST = 1000
VISUAL_BITS = 64  # signs of the embedding, which tell photos of one class apart
DISTANCE_WEIGHT = 3.0  # another class, half the bits away, must look 4.5 times less different


@dataclass(frozen=True)
class Match:
    id: int  # the photo's place in the index
    path: Path
    label: str | None
    distance: int  # Hamming, between the model's codes
    similarity: float  # the cosine between the embeddings

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"path": str(self.path)}


def _joined(codes: NDArray[np.bool_], visual: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.hstack([codes[:, : MOST_BITS - VISUAL_BITS], visual])


class PhotoIndex:
    def __init__(self, path: StrPath) -> None:
        self._file = IndexFile.restore(Stored.load(Path(path), "index"), Path(path))
        self.viewer = open_viewer(self._file.model)
        self._embeddings = self._file.entries["embedding"]
        packed, bits = self._file.entries["code"], self.viewer.bits
        self.codes = np.unpackbits(packed, axis=1, count=bits).view(bool)  # (photos, bits)
        visual = self._embeddings[:, :VISUAL_BITS] > 0
        self._by_code = HammingIndex(_joined(self.codes, visual))
        self._by_looks = HammingIndex(visual)

    def __len__(self) -> int:
        return len(self.codes)

    def path(self, place: int) -> Path:
        return self._file.base / self._file.paths[place]

    def load(self, image: StrPath | IO[bytes]) -> Image.Image:
        """Decoded as the indexed photos were."""
        return load_image(image, at_least=self.viewer.at_least)

    def search(self, image: StrPath | Image.Image, k: int = 10) -> list[Match]:
        """The best k photos, or all if the index holds fewer."""
        return self.search_and_explain(image, k)[0]

    def search_and_explain(
        self, image: StrPath | Image.Image, k: int = 10
    ) -> tuple[list[Match], NDArray[np.float32]]:
        """Also the model's attention over the image, (h, w)."""
        if k < 1:
            raise InputError(f"k must be 1 or more, not {k}")
        upright = upright_rgb(image.copy()) if isinstance(image, Image.Image) else self.load(image)
        seen = self.viewer.see([self.viewer.shrink(upright)])
        embedding = embed(seen.features, self._file.projection)
        visual, size = embedding[:, :VISUAL_BITS] > 0, min(len(self), max(k, SHORTLIST))
        # The second list finds a copy that resizing has tipped into another class.
        places = np.union1d(
            self._by_code.search(_joined(seen.codes, visual), size)[1],
            self._by_looks.search(visual, min(size, SHORTLIST // 10))[1],
        )
        distances = (self.codes[places] != seen.codes).sum(1)
        alike = similarities(embedding[0], self._embeddings[places])
        # The logarithm lets a near copy outweigh any distance, and a mere likeness none.
        costs = DISTANCE_WEIGHT * distances / self.viewer.bits + np.log(1.0001 - alike)
        matches = [
            Match(
                id=int(places[n]),
                path=self.path(places[n]),
                label=self._file.labels[places[n]] or None,
                distance=int(distances[n]),
                similarity=round(float(alike[n]), 4),
            )
            for n in costs.argsort(kind="stable")[:k]
        ]
        return matches, seen.attention[0]
