"""A prepared data set: square uint8 images in one file, read without loading it."""

import hashlib
import json
from pathlib import Path

import numpy as np

from aphash.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
PIXELS = "pixels.u8"


class Prepared:
    def __init__(self, folder: Path) -> None:
        stored = (folder / MANIFEST).read_bytes()
        manifest = json.loads(stored)
        if manifest["format_version"] != FORMAT_VERSION:
            raise InputError(f"{folder} has format {manifest['format_version']}; prepare it again")
        self.fingerprint = hashlib.sha256(stored).hexdigest()
        self.side: int = manifest["side"]
        self.paths: list[str] = manifest["paths"]
        self.classes: list[str] = manifest["classes"]
        self.labels = np.array(manifest["labels"], dtype=np.int64)  # (n,), places in `classes`
        self.is_test = np.array(manifest["is_test"], dtype=bool)  # (n,)
        shape = (len(self.paths), self.side, self.side, 3)
        self.pixels = np.memmap(folder / PIXELS, dtype=np.uint8, mode="r", shape=shape)
