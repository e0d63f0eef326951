"""Text lists and CSV files, as people and spreadsheets save them."""

import csv
import io
from pathlib import Path

from aphash.errors import InputError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise InputError(f"{path} is missing") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text; save it again as UTF-8") from None


def read_lines(path: Path) -> list[str]:
    return [line.strip() for line in read_text(path).splitlines() if line.strip()]


def readings(path: Path) -> list[list[list[str]]]:
    """The filled rows, split at commas, semicolons and tabs; what divides most rows comes first."""
    text = read_text(path)
    found = []
    for delimiter in ",;\t":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        stripped = ([cell.strip() for cell in row] for row in rows)
        try:
            found.append([row for row in stripped if any(row)])
        except csv.Error as error:
            raise InputError(f"{path}: {error}; is a quotation mark left open?") from None
    return sorted(found, key=lambda rows: -sum(len(row) > 1 for row in rows))


def read_rows(path: Path) -> list[list[str]]:
    return readings(path)[0]
