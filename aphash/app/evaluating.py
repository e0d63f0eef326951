"""`aphash evaluate`: the test photos as queries against the training photos."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from aphash.app.catalogue import labelled_photos
from aphash.app.viewers import open_viewer
from aphash.data.photo import Photo, names_in
from aphash.data.prepare import load_photo
from aphash.data.reading import StrPath
from aphash.errors import InputError
from aphash.metrics import Ranking
from aphash.stored import Stored
from aphash.viewer import Viewer, photo_batches

log = logging.getLogger(__name__)
Coded = tuple[list[Photo], NDArray[np.bool_]]


@dataclass(frozen=True)
class Score:
    map: float  # tie-aware, in percent
    precision_at_10: float
    bits: int
    queries: int
    queries_left_out: int  # as their class is not in the database
    database: int

    def __str__(self) -> str:
        left_out = f"; {self.queries_left_out} more are of classes that it lacks"
        return (
            f"mAP {self.map:.1f}% at {self.bits} bits ({self.queries} queries against a database"
            f" of {self.database}{left_out if self.queries_left_out else ''})"
        )


def marks(source: Path, photos: list[Photo]) -> list[str]:
    """These let a model know the photos that it was trained on, without storing their names."""
    sizes = (photo.path.stat().st_size if photo.path.exists() else -1 for photo in photos)
    return [
        hashlib.sha256(ascii([name, size]).encode()).hexdigest()[:12]
        for name, size in zip(names_in(source, photos), sizes, strict=True)
    ]


def encode(viewer: Viewer, photos: list[Photo], *, as_queries: bool) -> Coded:
    kept, codes = [], [np.zeros((0, viewer.bits), dtype=bool)]
    for own, images in photo_batches(viewer, photos, load_photo, "encoding"):
        kept += own
        codes.append(viewer.see(images, as_queries=as_queries).codes)
    return kept, np.concatenate(codes)


def score(*, query: Coded, database: Coded) -> Score | None:
    """None if no query has its class in the database."""
    asked, listed = ([photo.label for photo in photos] for photos, _ in (query, database))
    if set(asked).isdisjoint(listed):
        return None
    ranking = Ranking(
        query=query[1], database=database[1], query_labels=asked, database_labels=listed
    )
    return Score(
        map=100 * ranking.map(),
        precision_at_10=100 * ranking.precision_at(10),
        bits=ranking.bits,
        queries=len(asked) - ranking.left_out,
        queries_left_out=ranking.left_out,
        database=len(listed),
    )


def evaluate(model: StrPath, photos: StrPath) -> Score:
    stored, listed = Stored.load(Path(model), "model"), labelled_photos(Path(photos))
    # Without test/, adding photos can move one that `fit` trained on into the held-out share.
    trained_on = set(stored.description.get("trained_on", []))
    tests = [photo for photo in listed if photo.split == "test"]
    marked = zip(tests, marks(Path(photos), tests), strict=True)
    queries = [photo for photo, mark in marked if mark not in trained_on]
    if known := len(tests) - len(queries):
        log.warning("left out %d test photos that the model was trained on", known)
    viewer = open_viewer(stored)
    query = encode(viewer, queries, as_queries=True)
    database = encode(viewer, [p for p in listed if p.split == "train"], as_queries=False)
    if (result := score(query=query, database=database)) is None:
        raise InputError(f"{photos}: no test photo is of a class that has training photos")
    return result
