"""Reading many photographs on all cores, in bounded memory, past the unreadable ones."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from tqdm import tqdm

from aphash.errors import InputError

log = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")
StrPath = str | os.PathLike[str]
MOST_THREADS = 8  # each may hold a photograph at its full size
CHUNK = 32


def read_each(
    items: Sequence[Item], read: Callable[[Item], Result], title: str
) -> Iterator[tuple[Item, Result]]:
    """In order. An item on which `read` raises InputError is named, skipped and counted."""
    skipped = 0
    with (
        ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool,
        tqdm(desc=title, total=len(items), unit="photo", mininterval=1, delay=1) as progress,
    ):
        for start in range(0, len(items), CHUNK):
            chunk = [(item, pool.submit(read, item)) for item in items[start : start + CHUNK]]
            # Before the caller computes: a decoder that holds up one of torch's threads stalls all.
            wait([reading for _, reading in chunk])
            for item, reading in chunk:
                progress.update()
                try:
                    result = reading.result()
                except InputError as error:
                    log.warning("unreadable: %s", error)
                    skipped += 1
                else:
                    yield item, result
    if skipped:
        log.warning("skipped %d unreadable files", skipped)
