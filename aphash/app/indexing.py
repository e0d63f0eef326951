"""`aphash index`: building an index, and bringing it up to date."""

import hashlib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout
from numpy.typing import NDArray

from aphash.app.catalogue import list_any
from aphash.app.embedding import Floats, embed, make_projection
from aphash.app.index_file import IndexFile
from aphash.app.journal import Entries, Journal, entry_type
from aphash.app.overwriting import claim
from aphash.app.viewers import open_viewer
from aphash.data.images import load_image
from aphash.data.photo import names_in
from aphash.data.reading import StrPath, read_each
from aphash.errors import InputError
from aphash.files import remove_leftovers
from aphash.stored import Stored
from aphash.viewer import Pixels, Viewer, in_batches


@dataclass(frozen=True)
class Indexed:
    photos: int
    encoded: int
    dropped: int
    unreadable: int


def _number(digest: bytes) -> int:
    return int.from_bytes(digest[:8], "little", signed=True)


def _file_digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _stamp(path: Path) -> int:
    try:
        status = path.stat()
    except OSError:
        return 0  # matches nothing, so that reading it names the cause
    facts = os.fspath(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return _number(hashlib.sha256(ascii(facts).encode()).digest())


def _places(values: NDArray[np.int64]) -> dict[int, int]:
    return {value: place for place, value in enumerate(values.tolist())}


def _update(
    paths: list[Path], known: Entries, viewer: Viewer, projection: Floats, journal: Journal
) -> tuple[Entries, NDArray[np.bool_], int]:
    """An entry per path, which of them are filled, and how many had to be encoded.

    A file with a known stamp is not opened, and one with known bytes is not decoded.
    """
    entries, filled = np.zeros(len(paths), known.dtype), np.zeros(len(paths), dtype=bool)
    stamps = [_stamp(path) for path in paths]
    by_stamp, by_content = _places(known["stamp"]), _places(known["content"])
    for row, stamp in enumerate(stamps):
        if stamp in by_stamp:
            entries[row], filled[row] = known[by_stamp[stamp]], True

    def read(row: int) -> tuple[int, Pixels | None]:
        try:
            content = _number(_file_digest(paths[row]))
        except OSError as error:
            raise InputError(f"{paths[row]}: {error.strerror}") from error
        if content in by_content:
            return content, None
        return content, viewer.shrink(load_image(paths[row], at_least=viewer.at_least))

    def unknown() -> Iterator[tuple[int, Pixels]]:
        for row, (content, pixels) in read_each(np.flatnonzero(~filled).tolist(), read, "indexing"):
            if pixels is None:
                entries[row] = known[by_content[content]]
            entries["stamp"][row], entries["content"][row], filled[row] = stamps[row], content, True
            if pixels is not None:
                yield row, pixels

    encoded = 0
    for rows, images in in_batches(unknown(), viewer.batch_size):
        seen = viewer.see(images)
        entries["code"][rows] = np.packbits(seen.codes, axis=1)
        entries["embedding"][rows] = embed(seen.features, projection)
        journal.append(entries[rows])
        encoded += len(rows)
    return entries, filled, encoded


def _check_same(old: IndexFile, index: Path, digest: str, source: Path, names: list[str]) -> None:
    remedy = "remove it, or write another index"
    if old.model_digest != digest:
        raise InputError(f"{index} was built with another model; {remedy}")
    # Photos that have moved are gone from their old place, and keep their names.
    if old.source != source and (old.source.exists() or set(old.paths).isdisjoint(names)):
        raise InputError(f"{index} holds the photos of {old.source}, not of {source}; {remedy}")


def _check_mounted(old: IndexFile, source: Path, names: list[str]) -> None:
    """Photos behind a link to a folder that is away have not been deleted."""
    gone = {Path(path).parent for path in set(old.paths).difference(names)}
    for folder in {source / above for own in gone for above in (own, *own.parents)}:
        if folder.is_symlink() and not (folder.is_dir() and any(folder.iterdir())):
            raise InputError(f"{folder} leads nowhere; if its disk is not to be mounted, remove it")


def _build(model_path: Path, source: Path, index: Path) -> Indexed:
    model, photos = Stored.load(model_path, "model"), list_any(source)
    digest, names = _file_digest(model_path).hex(), names_in(source, photos)
    if old := (stored := claim(index, "index")) and IndexFile.restore(stored, index):
        _check_same(old, index, digest, source, names)
        _check_mounted(old, source, names)

    viewer = open_viewer(model)
    projection = old.projection if old else make_projection(viewer.width)
    entry = entry_type(viewer.bits, projection.shape[1])
    identity = digest.encode() + projection.tobytes()
    journal = Journal(index.with_name(f".{index.name}.journal"), entry, identity)
    known = np.concatenate([old.entries, journal.recover()]) if old else journal.recover()
    entries, filled, encoded = _update([p.path for p in photos], known, viewer, projection, journal)
    if not filled.any():
        raise InputError(f"{source}: none of its photos can be read, so nothing was written")

    rows = np.flatnonzero(filled)
    new = IndexFile(
        model=model,
        model_digest=digest,
        projection=projection,
        source=source,
        is_list=source.is_file(),
        paths=[names[row] for row in rows],
        labels=[photos[row].label for row in rows],
        entries=entries[rows],
    )
    remove_leftovers(index)
    new.save(index)
    journal.path.unlink()
    dropped = len(set(old.paths) - set(new.paths)) if old else 0
    return Indexed(len(rows), encoded, dropped, len(photos) - len(rows))


def build_index(model: StrPath, photos: StrPath, output: StrPath) -> Indexed:
    """Index the photos, or update their index. Until that is done the old one stays whole."""
    index, source = Path(output).resolve(), Path(photos)
    claim(index, "index")
    # A list that is a link keeps its own folder, from which its paths count.
    source = source.parent.resolve() / source.name if source.is_file() else source.resolve()
    try:
        with FileLock(index.with_name(f".{index.name}.lock"), blocking=False):
            return _build(Path(model), source, index)
    except Timeout:
        raise InputError(f"another process is writing {output}; wait until it is done") from None
