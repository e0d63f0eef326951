"""The entries of an index, and the file from which an interrupted indexing goes on."""

import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Entries = NDArray[np.void]


def entry_type(bits: int, width: int) -> np.dtype[np.void]:
    return np.dtype(
        [
            ("stamp", "<i8"),  # a hash of the file's name, size and times
            ("content", "<i8"),  # a hash of its bytes
            ("code", "u1", (-(-bits // 8),)),  # as numpy.packbits
            ("embedding", "i1", (width,)),
        ]
    )


class Journal:
    """Entries appended as they are made, each with a checksum, as a crash may tear the last."""

    def __init__(self, path: Path, entry: np.dtype[np.void], identity: bytes) -> None:
        self.path, self._seed = path, zlib.crc32(identity)  # another model's entries then fail it
        self._record = np.dtype([("entry", entry), ("checksum", "<u4")])

    def _checksums(self, entries: Entries) -> list[int]:
        return [zlib.crc32(entry.tobytes(), self._seed) for entry in entries]

    def recover(self) -> Entries:
        self.path.touch()
        records = np.fromfile(self.path, self._record)
        with self.path.open("r+b") as file:
            file.truncate(records.nbytes)
        return records["entry"][records["checksum"] == self._checksums(records["entry"])]

    def append(self, entries: Entries) -> None:
        records = np.empty(len(entries), self._record)
        records["entry"], records["checksum"] = entries, self._checksums(entries)
        with self.path.open("ab") as file:
            file.write(records.tobytes())
