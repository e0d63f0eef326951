"""Tiny studies through real DVC and papermill. Each test works on a copy of one built project."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
from ruamel.yaml import YAML

from aphash.codes import Codes

ROOT = Path(__file__).parents[1]
SOURCES = ["aphash", "notebooks", "data", "data.dvc", "dvc.yaml", "params.yaml"]
SOURCES += [".dvc/config", ".dvc/.gitignore", ".dvcignore", ".gitignore", ".gitattributes"]
OTHER = "studies/other/dvc.yaml"
NEW_LOSS = """
from aphash.losses import HashLoss

class Loss(HashLoss):
    def __init__(self, task, *, weight: float = 1.0):
        super().__init__()
        self.weight = weight

    def forward(self, u, batch):
        return self.weight * (u[:, 0] - batch.labels).square().mean()
"""


class Project:
    def __init__(self, path):
        self.path = path

    def run(self, command, fails=False):
        environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(self.path),
            "DVC_SITE_CACHE_DIR": str(self.path.parent / "site-cache"),
            **{f"GIT_{who}_NAME": "test" for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": "test@example.com" for who in ("AUTHOR", "COMMITTER")},
        }
        done = subprocess.run(
            command, shell=True, cwd=self.path, env=environment, capture_output=True, text=True
        )
        self.output = done.stdout + done.stderr
        assert bool(done.returncode) == fails, self.output
        return self.output

    def stages(self, command="dvc repro"):
        """The stages that the command ran."""
        ran = re.findall(r"Running stage '(.+)'", self.run(command))
        return {stage.replace(OTHER, "other") for stage in ran}

    def trained(self, command="dvc repro"):
        return {stage.replace("train@", "") for stage in self.stages(command) if "train@" in stage}

    def commit(self):
        self.run("git add -A && git commit -qm work")

    def clone(self, path):
        self.run(f'git clone -q . "{path}"')
        # Numba's cache is valid only beside files of the same age.
        shutil.copytree(self.path / "aphash", path / "aphash", dirs_exist_ok=True)
        return Project(path)

    def replace(self, file, old, new):
        text = (self.path / file).read_text("utf-8")
        assert old in text
        (self.path / file).write_text(text.replace(old, new), "utf-8")

    @contextmanager
    def editing(self, file="params.yaml"):
        content = YAML().load(self.path / file)
        yield content
        YAML().dump(content, self.path / file)

    def link_photos(self, source):
        (self.path / "datasets").mkdir(exist_ok=True)
        (self.path / "datasets/own").symlink_to(source.path / "datasets/demo")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The demo with two runs, and another study that has finished one of its two."""
    project = Project(tmp_path_factory.mktemp("built") / "project")
    for name in SOURCES:
        (project.path / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(
            ROOT / name, project.path / name
        )
    (project.path / "studies/other").mkdir(parents=True)
    (project.path / "studies/.reports").symlink_to("../reports")

    with project.editing("data/demo.yaml") as demo:
        demo.update(side=64, train_per_class=2, test_per_class=1)
    with project.editing() as params:
        params["data"]["side"], params["network"]["weights"] = 64, "random"
        params["train"].update(epochs=1, batch_size=8, device="cpu")
        params["methods"]["best-fast"]["features"] = {"pretrained": False, "side": 28}
        params["runs"] = {name: params["runs"][name] for name in ("aphash-32-s0", "dch-16-s0")}
    for name in ("params.yaml", "dvc.yaml"):
        shutil.copy(project.path / name, project.path / "studies/other")
    with project.editing("studies/other/params.yaml") as params:
        params.update(study="other", root="../..", params_file="studies/other/params.yaml")
        params.update(root_only=[], runs={f"dch{n}": {"method": "dch", "bits": n} for n in (8, 9)})
        params["data"]["source"] = "own"

    project.run("git init -q")
    project.commit()
    assert project.trained() == {"aphash-32-s0", "dch-16-s0"}
    project.first_output = project.output
    project.link_photos(project)
    assert project.trained(f"dvc repro {OTHER}:train@dch8") == {"other:dch8"}
    assert project.stages() == {"other-reports@demo", "other:report"}
    project.commit()
    return project


@pytest.fixture
def project(built, tmp_path):
    yield Project(shutil.copytree(built.path, tmp_path / "project", symlinks=True))
    shutil.rmtree(tmp_path)  # the models take room


def test_a_study_leaves_its_reports(built):
    reports = built.path / "reports/demo"
    expected = [f"tables/table{n}.{kind}" for n in (1, 2, 3, 4) for kind in ("csv", "md", "tex")]
    expected += [f"figures/figure{n}.png" for n in (4, 5, 6)]
    expected += [f"notebooks/{name}.ipynb" for name in ("comparison", "ablation", "walkthrough")]
    assert {f"reports/demo/{name}" for name in expected} <= set(built.run("git ls-files").split())

    row = pd.read_csv(reports / "results.csv", keep_default_na=False).iloc[0]
    assert row[:8].tolist() == ["aphash-32-s0", "aphash", "", "resnet18", 64, "standard", 32, 0]
    assert row.commit == built.run("git rev-parse --short=12 HEAD~").strip()
    assert Codes.load(reports / "codes/aphash-32-s0.npz").database.shape == (16, 32)
    # One run serves tables 1, 3 and 4.
    for label in ("Paper's method | –", "Both", "Full loss"):
        assert f"| {label} | {row['map']:.1f} |" in (reports / "README.md").read_text("utf-8")
    assert re.search(r"aphash-32-s0: .* left", built.first_output)
    assert "not measured yet, 13." in (built.path / "reports/README.md").read_text("utf-8")
    assert "Not run yet: dch9" in (built.path / "reports/other/README.md").read_text("utf-8")


def test_a_second_repro_does_nothing_and_metrics_and_plots_show(project):
    assert project.stages() == set()
    assert project.run("git status --porcelain") == ""
    assert "dch-16-s0" in project.run("dvc metrics show")
    assert "ERROR" not in project.run("dvc plots show")
    assert "figure6" in (project.path / "dvc_plots/index.html").read_text("utf-8")


def test_an_experiment_reruns_one_method_and_the_reports(project):
    stages = project.stages("dvc exp run -S methods.dch.options.gamma_per_bit=0.5")
    assert {stage for stage in stages if "train" in stage or "prepare" in stage} == {
        "train@dch-16-s0"
    }
    assert "report" in stages
    record = json.loads((project.path / "reports/demo/runs/dch-16-s0.json").read_bytes())
    assert record["recipe"]["options"] == {"gamma_per_bit": 0.5}


def test_prose_plots_metrics_and_a_new_method_retrain_nothing_else(project):
    project.replace("notebooks/train.ipynb", "Training one run", "One run")
    project.replace("notebooks/train.ipynb", "Training took", "It took")
    project.replace("notebooks/data.ipynb", "Preparing the images", "The images")
    project.replace("aphash/model/network.py", '"""The whole', '# A comment.\n"""The entire')
    project.replace("aphash/report/figures.py", "alpha=0.3", "alpha=0.5")
    project.replace("aphash/report/results.py", "100 * ranking.map(),", "ranking.map(),")
    (project.path / "aphash/losses/new.py").write_text(NEW_LOSS)
    with project.editing() as params:
        params["methods"]["new"] = {"options": {"weight": 2}}
        params["runs"]["new-16"] = {"method": "new", "bits": 16}
    assert project.trained() == {"new-16"}
    for study, rows in (("demo", 3), ("other", 1)):
        scores = pd.read_csv(project.path / f"reports/{study}/results.csv")["map"]
        assert len(scores) == rows and (scores <= 1).all()


def test_editing_a_loss_or_the_model_retrains(project):
    train = "dvc repro train"
    project.replace("aphash/losses/dch.py", "0.99", "0.98")
    assert project.trained(train) == {"dch-16-s0"}
    project.replace("aphash/model/regions.py", "DROP_CHANCE = 0.3", "DROP_CHANCE = 0.2")
    assert project.trained(train) == {"aphash-32-s0", "dch-16-s0"}


def test_data_dvc_notices_a_changed_manifest(project):
    project.replace("data/demo.yaml", "seed: 0", "seed: 1")
    assert project.stages("dvc repro prepare") == {"plan", "draw@demo", "prepare"}
    assert "data.dvc" in project.run("git status --porcelain")


def test_a_clone_pulls_data_and_models_and_rebuilds_other_reports_without_images(project, tmp_path):
    project.run(f'dvc remote add -d shelf "{tmp_path / "remote"}"')
    project.commit()
    project.run(f"dvc push dvc.yaml {OTHER}")
    clone = project.clone(tmp_path / "clone")
    clone.run("dvc pull dvc.yaml")
    for name in ("dataset/pixels.u8", "models/aphash-32-s0.safetensors"):
        pulled, pushed = (p.path / "artifacts/demo" / name for p in (clone, project))
        assert pulled.read_bytes() == pushed.read_bytes()

    shutil.rmtree(clone.path / "reports/other/tables")
    assert clone.stages() == {"other-reports@demo", "other:report"}
    assert clone.run("git status --porcelain") == ""
    assert "datasets/own is missing. Put or link" in clone.run(f"dvc repro {OTHER}", fails=True)


def test_clones_share_a_study_without_repeating_a_run(project, tmp_path):
    """The clone, with no cache, trains the missing half; the original adds a run meanwhile."""
    clone = project.clone(tmp_path / "clone")
    clone.link_photos(project)
    assert clone.trained("python -m aphash.pipeline resume other") == {"other:dch9"}
    assert pd.read_csv(clone.path / "reports/other/results.csv").run.tolist() == ["dch8", "dch9"]
    clone.commit()

    with project.editing("studies/other/params.yaml") as params:
        params["runs"]["dch10"] = {"method": "dch", "bits": 10}
    project.run(f"dvc repro {OTHER}:train@dch10")
    project.commit()
    project.run('git config merge.dvc-lock.driver "python -m aphash.pipeline merge-locks %O %A %B"')
    project.run(f'git pull -q --no-rebase --no-edit "{clone.path}"')
    assert project.trained("python -m aphash.pipeline resume other") == set()
    assert len(pd.read_csv(project.path / "reports/other/results.csv")) == 3


def test_a_new_study_runs_best_on_listed_photos_and_its_model_indexes(project, album):
    (project.path / "studies/aircraft-20").mkdir()
    shutil.copy(project.path / "params.yaml", project.path / "studies/aircraft-20")
    rows = [f'"{p}","../{p.parent.name}",{p.parts[-3]}' for p in sorted(album.glob("*/*/*"))]
    (project.path / "own.csv").write_text("\n".join(["path,label,split", *rows]), "utf-8")
    project.run("python -m aphash study new mine own.csv")
    assert "already" in project.run("python -m aphash study new mine own.csv", fails=True)
    with project.editing("studies/mine/params.yaml") as params:
        params["runs"] = {f"b{n}": {"method": "best-fast", "bits": n} for n in (8, 32)}
    project.run("dvc repro studies/mine/dvc.yaml")
    results = pd.read_csv(project.path / "reports/mine/results.csv", keep_default_na=False)
    assert results.variant.tolist() == ["", "symmetric", ""]
    assert results.shared_seconds.nunique() == 1
    assert "best-fast †" in (project.path / "reports/mine/README.md").read_text("utf-8")
    project.run("python -m aphash evaluate artifacts/mine/models/b32.safetensors own.csv")
    assert f"mAP {results['map'][2]:.1f}%" in project.output


def test_notebooks_run_by_hand_and_leave_the_pipeline_alone(project):
    project.replace("notebooks/beyond.ipynb", "aircraft-20", "demo")
    project.replace("notebooks/train-best.ipynb", "best-fast-32-s0", "best")
    with project.editing() as params:
        params["runs"]["best"] = {"method": "best-fast", "bits": 8}
    project.commit()
    for path in (project.path / "notebooks").glob("*.ipynb"):
        project.run(f"cd notebooks && jupyter execute {path.name}")
    assert project.run("git status --porcelain") == ""
    by_hand, by_dvc = (
        project.path / top / "demo/codes/aphash-32-s0.npz" for top in ("scratch/reports", "reports")
    )
    assert by_hand.read_bytes() == by_dvc.read_bytes()
