"""The commands and the server, with `best-fast`, on the study's photos."""

import hashlib
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np
import psutil
import requests
from PIL import Image

import aphash
from aphash.app.catalogue import labelled_photos
from aphash.app.index_file import IndexFile
from aphash.app.viewers import open_viewer
from aphash.pipeline.study import Study
from aphash.stored import Stored
from benchmarks.measure import alone, peak_gigabytes, show, timed, warm_seconds

APHASH = [sys.executable, "-m", "aphash"]
PHOTOS = 100  # and ten times as many


def _command(*arguments: object) -> None:
    subprocess.run([*APHASH, *map(str, arguments)], check=True, capture_output=True)


def _link(paths: list[Path], folder: Path) -> Path:
    for path in paths:
        name = hashlib.sha256(bytes(path)).hexdigest()[:12] + path.suffix
        (folder / path.parent.name).mkdir(parents=True, exist_ok=True)
        (folder / path.parent.name / name).symlink_to(path)
    return folder


def _index(model: Path, photos: Path) -> tuple[float, float]:
    build_index = aphash.build_index
    seconds, _ = timed(lambda: build_index(model, photos, photos.with_suffix(".index")))
    return seconds, peak_gigabytes()


def _phone_photos(paths: list[Path], folder: Path) -> Path:
    """Enlarged to 12 megapixels, with grain so that they weigh what a phone's do."""
    folder.mkdir()
    grain = Image.effect_noise((4000, 3000), 40).convert("RGB")
    for number, path in enumerate(paths):
        enlarged = aphash.load_image(path).resize(grain.size, Image.Resampling.BILINEAR)
        Image.blend(enlarged, grain, 0.1).save(folder / f"{number}.jpg", quality=92)
    return folder


def _model_seconds(model: Path, photo: Path) -> float:
    viewer = open_viewer(Stored.load(model, "model"))
    batch = [viewer.shrink(aphash.load_image(photo))] * viewer.batch_size
    return warm_seconds(lambda: viewer.see(batch)) / len(batch)


def _million(index: Path) -> Path:
    """Each entry repeated, with noise in its embedding: the codes are as tied as real ones."""
    small = IndexFile.restore(Stored.load(index, "index"), index)
    rows = np.arange(1_000_000) % len(small.paths)
    entries, random = small.entries[rows], np.random.default_rng(0)
    entries["embedding"] //= 2
    entries["embedding"] += random.integers(-20, 21, entries["embedding"].shape, dtype=np.int8)
    paths, labels = ([names[row] for row in rows] for names in (small.paths, small.labels))
    replace(small, entries=entries, paths=paths, labels=labels).save(index.with_name("million"))
    return index.with_name("million")


def _server_seconds(index: Path, queries: list[Path]) -> float:
    command = [*APHASH, "serve", str(index), "--port", "0"]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[1] + "api/search"
            bodies = (path.read_bytes() for path in queries)
            return median(timed(lambda b=b: requests.post(address, b).json())[0] for b in bodies)
        finally:
            server.terminate()


def _ranking(index: Path, indexed: list[Path], queries: list[Path]) -> None:
    opened = aphash.PhotoIndex(index)
    copies = (opened.search(aphash.load_image(path).reduce(3), 1)[0] for path in indexed)
    found = [match.path.resolve() == p.resolve() for match, p in zip(copies, indexed, strict=True)]
    show("copies at a third of the size that find their original", 100 * np.mean(found), "%")
    hits = [match.label == path.parent.name for path in queries for match in opened.search(path)]
    show("precision@10 of photos that are not indexed", 100 * np.mean(hits), "%")


def run(study: Study, work: Path) -> None:
    paths = [photo.path for photo in labelled_photos(study.photos()) if photo.split == "train"]
    paths = [paths[row] for row in np.random.default_rng(0).permutation(len(paths))]
    queries, paths = paths[:50], paths[50:][: 10 * PHOTOS]
    few, many = _link(paths[: len(paths) // 10], work / "few"), _link(paths, work / "many")
    model, index = work / "model", many.with_suffix(".index")

    print("Commands, each a whole process")
    show("--help", warm_seconds(lambda: _command("--help")), "s", most=0.3)
    show(f"check, {len(paths)} photos", timed(lambda: _command("check", many))[0], "s")
    for photos, count in ((few, len(paths) // 10), (many, len(paths))):
        seconds, _ = timed(lambda photos=photos: _command("fit", photos, "-o", model))
        show(f"fit, {count} photos", seconds, "s")
    (_, small), (seconds, large) = (alone(_index, model, photos) for photos in (few, many))
    show(f"index, {len(paths)} photos, without the start", seconds, "s")
    show(f"its peak memory, less that for a tenth ({small:.2f} GB)", 1000 * (large - small), "MB")
    show("index again", timed(lambda: _command("index", model, many, "-o", index))[0], "s")
    for name, file, most in ((len(paths), index, 4), ("1 million", _million(index), 0)):
        seconds = warm_seconds(lambda file=file: _command("search", file, queries[0]), 3)
        show(f"search, {name} indexed", seconds, "s", most=most)
    show(
        "a query to the server, 1 million indexed",
        1000 * _server_seconds(file, queries),
        "ms",
        most=100,
    )

    phone = _phone_photos(paths[:64], work / "phone")
    each, own = alone(_index, model, phone)[0] / 64, alone(_model_seconds, model, queries[0])
    ratio = f"12-megapixel JPEGs / the model alone: {1000 * each:.0f} / {1000 * own:.0f} ms"
    show(ratio, each / own, "times", most=2)
    _ranking(index, paths[:100], queries)
