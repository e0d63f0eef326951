"""Which images a run trains on, queries with and searches."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aphash.errors import InputError
from aphash.settings import Evaluation

Rows = NDArray[np.int64]
VALIDATION_EVERY = 5


@dataclass(frozen=True)
class Roles:
    """Rows of the prepared data set."""

    train: Rows
    query: Rows
    database: Rows


def _every_nth(rows: Rows, labels: Rows, n: int) -> NDArray[np.bool_]:
    """Marks the nth, 2nth, ... of each class, so that a class's first image is never marked."""
    marked = np.zeros(len(rows), dtype=bool)
    for label in np.unique(labels[rows]):
        marked[np.flatnonzero(labels[rows] == label)[n - 1 :: n]] = True
    return marked


def _is_unseen(labels: Rows) -> NDArray[np.bool_]:
    return labels % 4 == 3


def always_trained(labels: Rows, is_test: NDArray[np.bool_]) -> Rows:
    """Rows that are trained on under every protocol, on test and on validation alike."""
    known = np.flatnonzero(~is_test & ~_is_unseen(labels))
    tuned_on = known[~_every_nth(known, labels, VALIDATION_EVERY)]
    on_test, on_validation = (rows[~_every_nth(rows, labels, 2)] for rows in (known, tuned_on))
    return np.intersect1d(on_test, on_validation)


def assign_roles(labels: Rows, is_test: NDArray[np.bool_], evaluation: Evaluation) -> Roles:
    known, query = np.flatnonzero(~is_test), np.flatnonzero(is_test)
    if evaluation.score_on == "validation":
        held = _every_nth(known, labels, VALIDATION_EVERY)
        known, query = known[~held], known[held]

    train = database = known
    if evaluation.protocol == "held-out-database":
        held = _every_nth(known, labels, 2)
        train, database = known[~held], known[held]
    elif evaluation.protocol == "unseen-classes":
        unseen = _is_unseen(labels)
        train, database, query = known[~unseen[known]], known[unseen[known]], query[unseen[query]]

    if not np.isin(labels[query], labels[database]).any():
        raise InputError(
            f"too few images or classes for the {evaluation.protocol} protocol on"
            f" {evaluation.score_on} images: no query has its class in the database"
        )
    return Roles(train, query, database)
