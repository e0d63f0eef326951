"""CSV files whose columns are found by their headings."""

from collections.abc import Callable, Set
from typing import NamedTuple

Row = list[str]
Columns = dict[str, int]


class Table(NamedTuple):
    columns: Columns
    width: int  # of the header
    rows: list[Row]


def find_table(
    readings: list[list[Row]], columns_of: Callable[[Row], Columns], *, needed: Set[str]
) -> Table | None:
    """What stands below the first header, less the copies of it that joined lists hold."""
    for rows in readings:
        for place, header in enumerate(rows):
            if needed <= (columns := columns_of(header)).keys():
                below = [row for row in rows[place:] if columns_of(row) != columns]
                return Table(columns, len(header), below)
    return None
