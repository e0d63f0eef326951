"""A CSV file of boxes, for a data set that has no official lists."""

from pathlib import Path, PurePosixPath

from aphash.data.folders import composed
from aphash.data.headers import Row, from_header
from aphash.data.photo import Box
from aphash.errors import InputError

COLUMNS = ("path", "left", "top", "right", "bottom")
LEAST, MOST = -0.05, 1.05  # published boxes may reach a few pixels past the image


def _names(row: Row) -> Row:
    return [cell.lower() for cell in row]


def read_box_file(file: Path) -> dict[str, Box]:
    """By the image's path; each box is in fractions of the image's sides."""
    if not (table := from_header(file, lambda row: set(COLUMNS) <= set(_names(row)))):
        raise InputError(f"{file} has no header row with the columns {', '.join(COLUMNS)}")
    header = _names(table[0])
    rows = [row for row in table if _names(row) != header]  # joined lists repeat it
    boxes: dict[str, Box] = {}
    for row in rows:
        where = f"{file}: the row {', '.join(row)[:200]!r}"
        try:
            path, *edges = (row[header.index(column)] for column in COLUMNS)
            left, top, right, bottom = box = tuple(float(e.replace(",", ".")) for e in edges)
        except (IndexError, ValueError):
            raise InputError(f"{where} lacks a number for an edge") from None
        inside = LEAST <= left < right <= MOST and LEAST <= top < bottom <= MOST
        if any(row[len(header) :]) or not inside:
            raise InputError(f"{where} is not one box, in fractions from 0 to 1")
        name = composed(str(PurePosixPath(path.replace("\\", "/"))))
        if boxes.setdefault(name, (left, top, right, bottom)) != box:
            raise InputError(f"{where} gives an image a second box")
    return boxes
