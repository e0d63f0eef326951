"""Reader for copies of Stanford Cars, with the original .mat lists or CSV ones."""

from collections.abc import Callable
from pathlib import Path

from scipy.io import loadmat

from aphash.data.images import load_image
from aphash.data.official import from_corners
from aphash.data.photo import Photo, Split
from aphash.data.tables import read_rows
from aphash.errors import InputError

Row = tuple[str, list[float], int]  # file name, corners, class number from 1
Finder = Callable[[str], Path | None]
CORNERS = ("bbox_x1", "bbox_y1", "bbox_x2", "bbox_y2")
SAMPLE = 100


def _mat_rows(path: Path) -> list[Row]:
    entries = loadmat(path, simplify_cells=True)["annotations"]
    if "class" not in entries[0]:
        raise InputError(f"{path}: its images have no labels")
    return [(e["fname"], [e[corner] for corner in CORNERS], int(e["class"])) for e in entries]


def _csv_rows(path: Path) -> list[Row]:
    rows = [row for row in read_rows(path) if row[0].lower().endswith(".jpg")]
    if any(len(row) < 6 or not row[5] for row in rows) or not rows:
        raise InputError(f"{path}: images have no labels; a row is file, four corners, class")
    return [(row[0], [float(cell) for cell in row[1:5]], int(float(row[5]))) for row in rows]


def _csv_names(path: Path) -> dict[int, str]:
    rows = read_rows(path)
    numbered = {int(row[0]): row[1] for row in rows if row[0].isdigit()}
    return numbered or {number: row[0] for number, row in enumerate(rows, 1)}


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
