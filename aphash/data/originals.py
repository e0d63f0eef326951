"""From the rows of a prepared set back to their image files."""

from pathlib import Path

from aphash.data.photo import Photo, names_in
from aphash.data.prepare import Data, photos_of
from aphash.errors import InputError


def originals(root: Path, settings: Data, paths: list[str]) -> list[Photo]:
    found, _ = photos_of(root, settings)
    listed = dict(zip(names_in(root, found), found, strict=True))
    if missing := set(paths) - listed.keys():
        raise InputError(f"{root} has lost {min(missing)} since it was prepared; run `dvc repro`")
    return [listed[path] for path in paths]
