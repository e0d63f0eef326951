"""The files of the repository agree with each other."""

import json
import tomllib
from pathlib import Path

import pytest
from conftest import PAPER

from aphash import InputError
from aphash.app.methods import OWN, recipe_for
from aphash.errors import validating
from aphash.pipeline.fingerprint import fingerprint, reachable
from aphash.pipeline.params import Params, Run, read_yaml
from aphash.pipeline.study import Study
from aphash.report.claims import AIRCRAFT, CARS, CLAIMS, Setting
from aphash.settings import Network, Training

ROOT = Path(__file__).parents[1]
STUDIES = ["demo", *sorted(path.parent.name for path in ROOT.glob("studies/*/params.yaml"))]


def settings_of(study):
    return {Setting(run.method, run.variant, run.bits) for run in study.params.runs.values()}


def needed_by(claim):
    return {setting for own in claim.contrasts for setting in own.first + own.second}


@pytest.mark.parametrize("name", STUDIES)
def test_each_study_has_the_same_stages_and_valid_distinct_runs(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    study = Study(name)
    assert (study.home / "dvc.yaml").read_bytes() == Path("dvc.yaml").read_bytes(), (
        "run `make sync`"
    )
    recipes = {study.params.recipe(run).model_dump_json() for run in study.params.runs}
    assert len(recipes) == len(study.params.runs)
    assert study.data.side >= 64


@pytest.mark.parametrize("method", [*OWN, "best-fast", "best-accurate"])
def test_fit_uses_the_recipes_of_the_tuned_study(method, monkeypatch):
    monkeypatch.chdir(ROOT)
    params = Study("aircraft-20").params
    params.runs["fit"] = Run(method=method, bits=32)
    assert recipe_for(method, bits=32, images=1331) == params.recipe("fit")


@pytest.mark.parametrize("name", ["aircraft", "cars"])
def test_the_full_studies_have_the_papers_settings_and_grid(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    study = Study(name)
    recipe = study.params.recipe("aphash-32-s0")
    assert (study.data.side, study.data.classes) == (448, ())
    assert recipe.network == Network(backbone="resnet50", alpha=0.5, t1=0.05, t2=0.9, **PAPER)
    assert recipe.options == {"epsilon": 0.1, "margin_per_bit": 2}
    assert {study.params.recipe(run).train for run in study.params.runs} == {Training(lr=1e-5)}
    assert settings_of(study) >= {s for claim in CLAIMS for s in needed_by(claim)}


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.text)
def test_each_claim_has_its_runs_in_its_study(claim, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert settings_of(Study(claim.study)) >= needed_by(claim)


@pytest.mark.parametrize("method", OWN)
def test_cars_reuse_the_settings_of_aircraft(method, monkeypatch):
    monkeypatch.chdir(ROOT)
    aircraft, cars = (
        Study(name).params.recipe(f"{method}-32-s0").model_dump(exclude={"train": {"epochs"}})
        for name in (AIRCRAFT, CARS)
    )
    assert aircraft == cars


def test_conda_and_pip_install_the_same():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    python, _, from_pypi = read_yaml(ROOT / "environment.yml")["dependencies"]
    assert python == f"python{project['requires-python']}"
    assert from_pypi == {"pip": [f"--editable .[{','.join(project['optional-dependencies'])}]"]}


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_notebook_sources_hold_no_outputs(path):
    assert not any(cell.get("outputs") for cell in json.loads(path.read_bytes())["cells"])


def test_a_new_python_leaves_fingerprints_as_they_were(tmp_path):
    source = "import a\nfrom b import c\ndef f(x: int = 0):\n    return {k: c(k) for k in x[1:]}"
    cell = {"cell_type": "code", "metadata": {}, "source": source}
    (tmp_path / "a.ipynb").write_text(json.dumps({"cells": [cell]}))
    assert fingerprint(tmp_path / "a.ipynb") == "36c8d999f78e0e1f"  # as Python 3.11 gives


def test_training_depends_on_the_model_but_not_on_scores_or_other_losses():
    modules = reachable("aphash.run", "aphash.losses.dch").keys()
    assert {"aphash.model.regions", "aphash.losses._pairs", "aphash.settings"} <= modules
    others = (
        "aphash.app",
        "aphash.best",
        "aphash.metrics",
        "aphash.hamming",
        "aphash.report",
        "aphash.pipeline",
        "aphash.losses.csq",
    )
    assert not [name for name in modules if name.startswith(others)]


@pytest.mark.parametrize(
    ("section", "change", "message"),
    [
        ("train", {"epoch": 3}, "train.epoch: unknown setting"),
        ("train", {"lr": "fast"}, "train.lr: .*number"),
        ("network", {"zoom": True}, "need spatial_attention"),
        ("runs", {"a; b": {"method": "dch", "bits": 8}}, "runs.a; b"),
        ("runs", {"x": {"method": "dhc", "bits": 8}}, "no method 'dhc'"),
    ],
)
def test_wrong_settings_are_named(section, change, message):
    params = read_yaml(ROOT / "params.yaml")
    params[section] |= change
    with pytest.raises(InputError, match=message), validating("params.yaml"):
        Params(**params).recipe("dch-32-s0")


def test_exponents_are_numbers(tmp_path):
    (tmp_path / "a.yaml").write_text("lr: 1e-5")
    assert read_yaml(tmp_path / "a.yaml") == {"lr": 0.00001}
