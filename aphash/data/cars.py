"""Reader for copies of Stanford Cars, with the original .mat lists or CSV ones."""

import re
from collections.abc import Callable
from itertools import permutations
from pathlib import Path

from scipy.io import loadmat

from aphash.data.images import load_image
from aphash.data.official import from_corners
from aphash.data.photo import Photo, Split
from aphash.data.tables import read_rows
from aphash.errors import InputError

Row = tuple[str, list[int], int]  # file name, corners, class number from 1
Finder = Callable[[str], Path | None]
CORNERS = ("bbox_x1", "bbox_y1", "bbox_x2", "bbox_y2")
WHOLE_NUMBER = re.compile(r"(\d+)(\.0)?")
SAMPLE = 100


def _mat_rows(path: Path) -> list[Row]:
    entries = loadmat(path, simplify_cells=True)["annotations"]
    if "class" not in entries[0]:
        raise InputError(f"{path}: its images have no labels")
    return [(e["fname"], [e[corner] for corner in CORNERS], int(e["class"])) for e in entries]


def _csv_rows(path: Path) -> list[Row]:
    rows = []
    for row in read_rows(path):
        if not any(cell.lower().endswith(".jpg") for cell in row):
            continue  # a title or a header
        numbers = [int(whole[1]) for cell in row[1:6] if (whole := WHOLE_NUMBER.fullmatch(cell))]
        if len(numbers) < 5:
            raise InputError(
                f"{path}: the row {', '.join(row)} has no label or no box;"
                " expected a file, then four corners and a class as whole numbers"
            )
        rows.append((row[0], numbers[:4], numbers[4]))
    if not rows:
        raise InputError(f"{path} lists no images")
    return rows


def _csv_names(path: Path) -> dict[int, str]:
    """Rows of a number and a name, or else bare names in the order of their numbers."""
    rows = read_rows(path)
    numbered = {
        int(whole[1]): name
        for row in rows
        for number, name in permutations(row[:2], 2)
        if (whole := WHOLE_NUMBER.fullmatch(number))
    }
    names = numbered or {number: row[0] for number, row in enumerate(rows, 1)}
    return {number: " ".join(name.split()) for number, name in names.items()}


def read_cars(root: Path, find: Finder) -> list[Photo]:
    """`find` gives the place of a named file or folder: copies differ in how they nest them."""

    def need(name: str, remedy: str = "") -> Path:
        if (path := find(name)) is None:
            raise InputError(f"{root}: this copy of Cars has no {name}{remedy}")
        return path

    lists: dict[Split, list[Row]]
    if find("anno_train.csv"):
        names = _csv_names(need("names.csv"))
        unlabelled = ", so its test images have no labels"
        lists = {"train": _csv_rows(need("anno_train.csv"))}
        lists["test"] = _csv_rows(need("anno_test.csv", unlabelled))
    else:
        meta = loadmat(need("cars_meta.mat"), simplify_cells=True)
        names = dict(enumerate(map(str, meta["class_names"]), 1))
        unlabelled = ", so its test images have no labels (the devkit's own test list has none)"
        lists = {"train": _mat_rows(need("cars_train_annos.mat"))}
        lists["test"] = _mat_rows(need("cars_test_annos_withlabels.mat", unlabelled))

    used = {number for rows in lists.values() for *_, number in rows}
    if used != names.keys():
        raise InputError(f"{root}: the lists use {len(used)} classes, but {len(names)} are named")

    photos = []
    for split, rows in lists.items():
        # Some copies double the folder, others sort it into classes.
        folder = find(f"cars_{split}") or find(split) or need(f"cars_{split}")
        files = {path.name: path for path in folder.rglob("*.jpg")}
        photos += [
            Photo(files.get(name, folder / name), names[number], split, from_corners(corners))
            for name, corners, number in rows
        ]
    _check_boxes_fit(root, photos)
    return photos


def _check_boxes_fit(root: Path, photos: list[Photo]) -> None:
    """Renumbered copies have every listed name, and only the boxes give them away."""
    sizes, outside = set(), 0
    for photo in photos[:: max(1, len(photos) // SAMPLE)]:
        try:
            width, height = load_image(photo.path).size
        except InputError:
            continue  # named, with all the others, when the images are prepared
        sizes.add((width, height))
        outside += photo.box is not None and (photo.box[2] > width or photo.box[3] > height)
    # In a copy scaled to one size the boxes say nothing about the numbering.
    if len(sizes) > 1 and outside > SAMPLE // 10:
        raise InputError(
            f"{root}: the lists do not match the files: {outside} sampled boxes fall outside"
            " their images, which were renumbered, cropped or resized"
        )
