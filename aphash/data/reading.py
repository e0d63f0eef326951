"""Reading many photographs on all cores, in bounded memory, past the unreadable ones."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

from tqdm import tqdm

from aphash.errors import InputError

log = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")
StrPath = str | os.PathLike[str]
MOST_THREADS = 8  # each may hold a photograph at its full size
AHEAD = 32


def read_each(
    items: Sequence[Item], read: Callable[[Item], Result], title: str
) -> Iterator[tuple[Item, Result]]:
    """In order. An item on which `read` raises InputError is named, skipped and counted."""
    skipped = 0
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        submitted = (pool.submit(read, item) for item in items)
        waiting = deque(islice(submitted, AHEAD))
        for item in tqdm(items, title, unit="photo", mininterval=1, delay=1):
            waiting.extend(islice(submitted, 1))
            try:
                result = waiting.popleft().result()
            except InputError as error:
                log.warning("unreadable: %s", error)
                skipped += 1
            else:
                yield item, result
    if skipped:
        log.warning("skipped %d unreadable files", skipped)
