"""Scoring a study's finished runs."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from aphash.codes import Codes
from aphash.errors import InputError
from aphash.metrics import Ranking
from aphash.pipeline.study import Study
from aphash.settings import Evaluation

PAPER = "aphash"
SYMMETRIC = "symmetric"
# Other ways to code the features of `best`, which only its own notebook compares.
CONTROLS = {
    "frozen-itq": "ITQ on frozen features",
    "frozen-orthohash": "OrthoHash on frozen features",
    "frozen-aphash": "Paper's loss on frozen features",
}
TITLES = {
    PAPER: "Paper's method",
    **{name.lower(): name for name in ("DCH", "DSH", "DPSH", "HashNet", "CSQ", "OrthoHash")},
    **CONTROLS,
}


def title_of(study: Study, name: str) -> str:
    """A dagger marks what goes beyond the paper."""
    beyond = name in study.params.methods and study.params.methods[name].preset
    return (TITLES | study.params.report.titles).get(name, name) + (" †" if beyond else "")


def protocol_name(evaluation: Evaluation) -> str:
    """A validation score never carries the name of a test score."""
    if evaluation.score_on == "test":
        return evaluation.protocol
    return (
        "validation" if evaluation.protocol == "standard" else f"validation-{evaluation.protocol}"
    )


def rank(codes: Codes) -> Ranking:
    return Ranking(
        query=codes.query,
        database=codes.database,
        query_labels=codes.query_labels,
        database_labels=codes.database_labels,
    )


def _rows(study: Study, name: str) -> list[dict[str, Any]]:
    """Where queries have a coding of their own, a second row scores them without it."""
    codes = Codes.load(study.codes(name))
    row = _score(study, name, codes)
    if codes.symmetric_query is None:
        return [row]
    variant = "-".join(filter(None, [row["variant"], SYMMETRIC]))
    symmetric = _score(study, name, replace(codes, query=codes.symmetric_query))
    return [row, symmetric | {"run": f"{name}-{SYMMETRIC}", "variant": variant}]


def _score(study: Study, name: str, codes: Codes) -> dict[str, Any]:
    run, record = study.params.runs[name], json.loads(study.record(name).read_bytes())
    recipe, ranking = record["recipe"], rank(codes)
    class_shares = np.bincount(codes.database_labels) / len(codes.database_labels)
    return {
        "run": name,
        "method": run.method,
        "variant": run.variant,
        "backbone": (recipe.get("network") or recipe["features"])["backbone"],
        "side": record["side"],
        "protocol": protocol_name(Evaluation(**recipe["evaluation"])),
        "bits": ranking.bits,
        "seed": recipe["seed"],
        "map": 100 * ranking.map(),
        "conventional_map": 100 * ranking.conventional_map(),
        "map_at_100": 100 * ranking.map(100),
        "precision_at_10": 100 * ranking.precision_at(10),
        "precision_within_2": 100 * ranking.precision_within(2),
        "chance": 100 * class_shares[codes.query_labels[ranking.scored]].mean(),
        "queries": int(ranking.scored.sum()),
        "queries_left_out": ranking.left_out,
        "database": len(codes.database),
        "epochs": len(record.get("epochs", [])),
        "train_seconds": record["train_seconds"],
        "encode_seconds": record["encode_seconds"],
        "shared_seconds": record.get("shared_seconds", 0),
        "beyond_the_paper": "features" in recipe,
        "hardware": f"{record['hardware']}, {record['precision']}",
        "commit": record["commit"],
    }


def score_runs(study: Study) -> pd.DataFrame:
    """A row per finished run; scores in percent."""
    if not study.finished_runs():
        study.require(study.record(next(iter(study.params.runs))), "report")
    if not (runs := study.finished_runs()):
        raise InputError(f"no run of {study.name} has finished")
    return pd.DataFrame([row for run in runs for row in _rows(study, run)]).round(4)


def main_runs(study: Study, results: pd.DataFrame) -> pd.DataFrame:
    """Those under the study's own protocol: the only ones that may share a table."""
    return results[results.protocol == protocol_name(study.params.evaluation)]


def compared_runs(study: Study, results: pd.DataFrame) -> pd.DataFrame:
    """The main runs without ablations and controls, with each method's `title`."""
    runs = main_runs(study, results)
    runs = runs[(runs.variant == "") & ~runs.method.isin(CONTROLS)]
    return runs.assign(title=[title_of(study, method) for method in runs.method])


def focus_runs(study: Study, runs: pd.DataFrame) -> pd.DataFrame:
    """Those at the report's code length, or failing that at the first length that was run."""
    focused = runs[runs.bits == study.params.report.focus_bits]
    return focused if len(focused) or runs.empty else runs[runs.bits == runs.bits.iloc[0]]


def pr_curves(study: Study, results: pd.DataFrame) -> pd.DataFrame:
    """Each method's precision at even recall levels, averaged over its seeds."""
    points = [
        (run.method, run.bits, *point)
        for run in focus_runs(study, compared_runs(study, results)).itertuples()
        for point in zip(*rank(Codes.load(study.codes(run.run))).pr_curve(), strict=True)
    ]
    curves = pd.DataFrame(points, columns=["method", "bits", "recall", "precision"])
    return curves.groupby(["method", "bits", "recall"], sort=False, as_index=False).mean().round(4)


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """A spreadsheet would run a cell that starts like a formula, so it gets an apostrophe."""
    inert = frame.replace(r"^(?=[=+\-@\t\r])", "'", regex=True)
    inert.to_csv(path, index=False, lineterminator="\n")


def save_scores(study: Study, results: pd.DataFrame, curves: pd.DataFrame) -> None:
    write_csv(results, study.output(study.reports / "results.csv"))
    write_csv(curves, study.output(study.reports / "curves.csv"))
    metrics = json.dumps(dict(zip(results.run, results["map"].round(2), strict=True)), indent=1)
    study.output(study.reports / "metrics.json").write_bytes(metrics.encode() + b"\n")
