"""A CSV file of paths and labels."""

from pathlib import Path

from aphash.data.folders import composed
from aphash.data.headers import Columns, Row, Table, find_table
from aphash.data.images import SUFFIXES
from aphash.data.photo import Photo, Split
from aphash.data.tables import readings
from aphash.errors import InputError

HEADINGS = {
    "path": {"path", "file", "filepath", "filename", "image", "imagepath", "photo"},
    "label": {"label", "class", "classname", "category"},
    "split": {"split"},
}
SPLITS: dict[str, Split] = {"": "train", "train": "train", "test": "test"}


def _is_photo(cell: str) -> bool:
    return Path(cell).suffix.lower() in SUFFIXES


def _columns(row: Row) -> Columns:
    """The column of each heading; its own name wins over a synonym."""
    names = ["".join(filter(str.isalpha, cell.lower())) for cell in row]
    found = {key: n for key, known in HEADINGS.items() for n, x in enumerate(names) if x in known}
    return found | {key: names.index(key) for key in HEADINGS if key in names}


def _table(path: Path) -> Table:
    candidates = readings(path)
    if table := find_table(candidates, _columns, needed={"path", "label"}):
        return table
    rows = candidates[0]
    if rows and len(rows[0]) == 2 and _is_photo(rows[0][0]):
        return Table({"path": 0, "label": 1}, 2, rows)
    raise InputError(f"{path} has no header row with the columns path and label")


def read_photo_list(path: Path) -> list[Photo]:
    """Paths count from the file's own folder. A label may be empty."""
    if path.suffix.lower() not in (".csv", ".tsv", ".txt"):
        raise InputError(f"{path} is neither a folder nor a CSV file of paths and labels")
    columns, width, rows = _table(path)
    photos: dict[Path, Photo] = {}
    for row in rows:
        cells = {key: "".join(row[column : column + 1]) for key, column in columns.items()}
        where = f"{path}: the row {', '.join(row)!r}"
        if "\n" in cells["path"] + cells["label"]:
            raise InputError(f"{where[:200]} spans lines; is a quotation mark left open?")
        if any(row[width:]):
            raise InputError(f"{where} is wider than the header; quote cells that hold a separator")
        if not cells["path"] or "\0" in cells["path"]:
            raise InputError(f"{where} has no path")
        if (split := SPLITS.get(cells.get("split", "").lower())) is None:
            raise InputError(f"{where} has a split other than train or test")
        file = path.parent / cells["path"].replace("\\", "/")  # as Windows writes them
        label = composed(" ".join(cells["label"].split()))
        photo = Photo(file, label, split)
        if photos.setdefault(file, photo) != photo:
            raise InputError(f"{where} lists a photo again, with another label or split")
    if not photos:
        raise InputError(f"{path} lists no photos")
    return list(photos.values())
