"""The verdicts, on the real grid of aircraft-20 with made-up codes of known quality."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from aphash.codes import Codes
from aphash.pipeline.study import Study
from aphash.report.evidence import FAILS, HOLDS, NOISE
from aphash.report.omissions import first_results
from aphash.report.replication import WAITING, Replication

ROOT = Path(__file__).parents[1]
CLASSES, QUERIES = 4, 400
RIGHT = {"aphash": 0.9, "backbone": 0.9, "feature-pyramid": 0.5, "orthohash": 0.9}  # else 0.7


def made_up(right, bits, seed):
    """That share of the queries gets its own class's code, and the rest the next class's."""
    centres = np.eye(CLASSES, bits, dtype=bool)
    asked, listed = np.arange(QUERIES) % CLASSES, np.arange(20) % CLASSES
    wrong = np.random.default_rng(seed).permutation(QUERIES) >= right * QUERIES
    return Codes(
        query=centres[(asked + wrong) % CLASSES],
        database=centres[listed],
        query_labels=asked,
        database_labels=listed,
        classes=np.array(["a|b", "c", "d", "e"]),
        query_rows=np.arange(QUERIES),
        database_rows=np.arange(20),
        query_windows=np.zeros((QUERIES, 4), np.float32),
    )


@pytest.fixture
def study(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "studies/aircraft-20", tmp_path / "studies/aircraft-20")
    shutil.copy(ROOT / "data.dvc", tmp_path)
    monkeypatch.chdir(tmp_path)
    study = Study("aircraft-20")
    (study.reports / "runs").mkdir(parents=True)
    for seed, (name, run) in enumerate(study.params.runs.items()):
        right = 0.1 if run.evaluation else RIGHT.get(run.variant or run.method, 0.7)
        made_up(right, run.bits, seed).save(study.codes(name))
        study.record(name).touch()
    return study


def rulings(study):
    verdicts = Replication(study.root).verdicts()
    return {claim: (measured, ruling) for _, claim, measured, ruling in verdicts.to_numpy()}


def test_planted_effects_get_their_verdicts(study):
    found = rulings(study)
    measured, ruling = found["Its method is best at every length, on aircraft"]
    assert ruling == HOLDS and measured.endswith("‡; the weakest of 12")
    assert found["Its precision-recall curve encloses the largest area"][1] == HOLDS
    assert found["The feature pyramid gains much"][1] == FAILS
    assert found["Attention gains more on top"][1] == HOLDS
    assert found["Dropblock helps"][1] == NOISE and "‡" not in found["Dropblock helps"][0]
    assert found["Tanh is a large gain over sign"][1] == HOLDS
    assert found["Its method is best at every length, on cars"][1] == WAITING
    assert r"a\|b" in Replication(study.root).page()


def test_a_missing_run_withholds_only_its_own_verdicts(study):
    study.codes("hashnet-16-s0").unlink()
    found = rulings(study)
    assert found["Its method is best at every length, on aircraft"][1] == WAITING
    assert found["Attention gains more on top"][1] == HOLDS
    assert "**Runs still missing:** 1 of" in Replication(study.root).page()


@pytest.mark.parametrize(("codes", "expected"), [([1, 2], HOLDS), ([1, 4], NOISE), ([6, 7], FAILS)])
def test_search_time_is_judged_by_its_repeats(study, codes, expected):
    search = {"queries": 1, "database": 1, "seconds": {"floats": [3, 5], "codes": codes}}
    costs = {"bytes": {"floats": 8, "codes": 1}, "searches": [search]}
    (study.root / "reports/costs.json").write_text(json.dumps(costs))
    assert Replication(study.root).judge_savings()[1] == expected


def test_a_tie_for_first_place_is_shared_between_its_classes():
    codes = made_up(0, 8, 0)
    np.testing.assert_allclose(first_results(codes), np.roll(np.eye(CLASSES), 1, axis=1))
    undecided = replace(codes, query=np.zeros_like(codes.query))
    np.testing.assert_allclose(first_results(undecided), 1 / CLASSES)
