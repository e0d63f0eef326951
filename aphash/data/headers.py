"""CSV files whose columns are found by their headings."""

from collections.abc import Callable
from pathlib import Path

from aphash.data.tables import readings

Row = list[str]


def from_header(path: Path, is_header: Callable[[Row], bool]) -> list[Row]:
    """The first header and the rows below it; nothing if no delimiter gives a header."""
    for rows in readings(path):
        for place, row in enumerate(rows):
            if is_header(row):
                return rows[place:]
    return []
