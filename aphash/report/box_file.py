"""A CSV file of boxes, for a data set that has no official lists."""

from pathlib import Path, PurePosixPath

from aphash.data.folders import composed
from aphash.data.headers import Columns, Row, find_table
from aphash.data.photo import Box
from aphash.data.tables import readings
from aphash.errors import InputError

COLUMNS = ("path", "left", "top", "right", "bottom")
LEAST, MOST = -0.05, 1.05  # published boxes may reach a few pixels past the image


def _columns(row: Row) -> Columns:
    names = [cell.lower() for cell in row]
    return {name: names.index(name) for name in COLUMNS if name in names}


def read_box_file(file: Path) -> dict[str, Box]:
    """By the image's path; each box is in fractions of the image's sides."""
    if not (table := find_table(readings(file), _columns, needed=set(COLUMNS))):
        raise InputError(f"{file} has no header row with the columns {', '.join(COLUMNS)}")
    boxes: dict[str, Box] = {}
    for row in table.rows:
        where = f"{file}: the row {', '.join(row)[:200]!r}"
        try:
            path, *edges = (row[table.columns[column]] for column in COLUMNS)
            left, top, right, bottom = box = tuple(float(e.replace(",", ".")) for e in edges)
        except IndexError, ValueError:
            raise InputError(f"{where} lacks a number for an edge") from None
        inside = LEAST <= left < right <= MOST and LEAST <= top < bottom <= MOST
        if any(row[table.width :]) or not inside:
            raise InputError(f"{where} is not one box, in fractions from 0 to 1")
        name = composed(str(PurePosixPath(path.replace("\\", "/"))))
        if boxes.setdefault(name, (left, top, right, bottom)) != box:
            raise InputError(f"{where} gives an image a second box")
    return boxes
