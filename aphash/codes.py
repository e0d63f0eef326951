"""The file of codes that a run leaves, from which every score is computed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from aphash.data.prepared import Prepared
from aphash.data.splits import Roles
from aphash.errors import InputError
from aphash.files import replacing

FORMAT_VERSION = 1
PACKED = ("query", "database", "symmetric_query")


@dataclass(frozen=True, kw_only=True)
class Codes:
    query: NDArray[np.bool_]  # (queries, bits); stored as numpy.packbits rows
    database: NDArray[np.bool_]  # (items, bits); likewise
    query_labels: NDArray[np.int64]  # places in `classes`
    database_labels: NDArray[np.int64]
    classes: NDArray[np.str_]
    query_rows: NDArray[np.int64]  # places in the prepared data set
    database_rows: NDArray[np.int64]
    query_windows: NDArray[np.float32]  # (queries, 4), the zoom
    # Where queries are coded in a way of their own: the same queries, coded as the database is.
    symmetric_query: NDArray[np.bool_] | None = None

    @classmethod
    def of(
        cls, data: Prepared, roles: Roles, *, windows: NDArray[np.float32], **codes: Any
    ) -> Self:
        return cls(
            query_labels=data.labels[roles.query],
            database_labels=data.labels[roles.database],
            classes=np.array(data.classes),
            query_rows=roles.query,
            database_rows=roles.database,
            query_windows=windows,
            **codes,
        )

    def save(self, path: Path) -> None:
        given = {name: value for name, value in vars(self).items() if value is not None}
        packed = {name: np.packbits(given[name], axis=1) for name in PACKED if name in given}
        header = {"format_version": FORMAT_VERSION, "bits": self.query.shape[1]}
        arrays: dict[str, Any] = header | given | packed
        with replacing(path) as temporary:
            np.savez_compressed(temporary, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            arrays = dict(stored)
        if arrays.pop("format_version") > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer aphash; upgrade to open it")
        bits = int(arrays.pop("bits"))
        for name in arrays.keys() & PACKED:
            arrays[name] = np.unpackbits(arrays[name], axis=1, count=bits).astype(bool)
        return cls(**arrays)
