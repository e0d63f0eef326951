"""Tables of what the paper does not report, from codes alone."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from aphash.codes import Codes
from aphash.report.claims import Contrast, Setting, gain, lead
from aphash.report.measured import Measured
from aphash.report.results import CONTROLS, TITLES, rank

LEAD_PARTS = [
    lead("dch"),
    Contrast(
        "The paper's loss over DCH's, on the plain backbone",
        [Setting(variant="backbone")],
        [Setting("dch")],
    ),
    gain("Both pyramids and the second stage over the plain backbone", "", over="backbone"),
]
CONFUSIONS = 5
QUERIES_AT_ONCE = 1024


def tie_orders(measured: Measured) -> pd.DataFrame:
    """Conventional mAP under several orders of the ties, for each method's first seed."""
    rows = []
    for setting, runs in measured.runs.items():
        if not setting.variant and setting.method in TITLES.keys() - CONTROLS:
            ranking = rank(next(iter(runs.values())))
            worst, best = ranking.map_bounds()
            scores = {
                "Hits last": worst,
                "Tie-aware": ranking.map(),
                "As listed": ranking.conventional_map(),
                "Hits first": best,
            }
            label = {"Method": TITLES[setting.method], "Bits": setting.bits}
            rows.append(label | {name: round(100 * value, 1) for name, value in scores.items()})
    return pd.DataFrame(rows)


def first_results(codes: Codes) -> NDArray[np.float64]:
    """(classes, classes): the chance that a query of one class first finds another."""
    query, database = (2 * own.astype(np.float32) - 1 for own in (codes.query, codes.database))
    members = np.eye(len(codes.classes), dtype=np.float32)[codes.database_labels]
    found = np.zeros((len(codes.classes),) * 2)
    for start in range(0, len(query), QUERIES_AT_ONCE):
        rows = slice(start, start + QUERIES_AT_ONCE)
        agreement = query[rows] @ database.T
        nearest = (agreement == agreement.max(1, keepdims=True)) @ members
        np.add.at(found, codes.query_labels[rows], nearest / nearest.sum(1, keepdims=True))
    return found / found.sum(1, keepdims=True).clip(min=1)


def confusions(measured: Measured) -> pd.DataFrame:
    """The paper's method's most frequent mistakes, over its seeds."""
    if not (runs := [*measured.runs.get(Setting(), {}).values()]):
        return pd.DataFrame()
    shares, classes = np.mean([first_results(codes) for codes in runs], axis=0), runs[0].classes
    np.fill_diagonal(shares, 0)
    worst = np.argsort(-shares.round(6), axis=None, kind="stable")[:CONFUSIONS]
    asked, found = np.unravel_index(worst, shares.shape)
    percent = (100 * shares[asked, found]).round(1)
    return pd.DataFrame({"Query": classes[asked], "First result": classes[found], "%": percent})
