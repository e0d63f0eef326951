"""A study: its parameters, and where its files lie."""

import hashlib
import os
import subprocess
import sys
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from aphash.data.prepared import MANIFEST, Prepared
from aphash.data.tables import read_lines
from aphash.errors import InputError, validating
from aphash.pipeline.fingerprint import fingerprint
from aphash.pipeline.params import Params, read_yaml
from aphash.settings import Job, Recipe
lazy from aphash.data.prepare import Data


def find_root() -> Path:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if (folder / "data.dvc").exists():
            return folder
    raise InputError("studies need a checkout of aphash; run this inside one")


def dvc(*arguments: str) -> None:
    command = [sys.executable, "-m", "dvc", *arguments]
    # The stages call `python`, which must be this one even where no environment is activated.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    if subprocess.run(command, cwd=find_root(), env=os.environ | {"PATH": path}).returncode:
        raise InputError(f"`dvc {' '.join(arguments)}` failed")


class Study:
    """Reads the pipeline's files. It writes to them only `in_pipeline`, and else to scratch/."""

    def __init__(self, name: str, *, in_pipeline: bool = False) -> None:
        self.name, self.in_pipeline, self.root = name, in_pipeline, find_root()
        self.home = Path() if name == "demo" else Path("studies", name)
        params_file = self.home / "params.yaml"
        with validating(params_file.as_posix()):
            self.params = Params.model_validate(read_yaml(self.root / params_file))
        if (self.params.study, Path(self.params.params_file)) != (name, params_file):
            raise InputError(f"{params_file}: `study` and `params_file` must name this study")
        self.artifacts = self.root / "artifacts" / name
        self.reports = self.root / "reports" / name
        self._fingerprint = cache(fingerprint)  # a study has many runs, but few losses

    def output(self, path: Path) -> Path:
        """Where to write what the pipeline keeps at `path`."""
        path = path if self.in_pipeline else self.root / "scratch" / path.relative_to(self.root)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def stage(self, name: str) -> str:
        return f"{(self.home / 'dvc.yaml').as_posix()}:{name}"

    def require(self, path: Path, stage: str) -> Path:
        """A notebook opened before `dvc repro` has DVC build what it reads."""
        if not self.in_pipeline and not path.exists():
            dvc("repro", self.stage(stage))
        return path

    def codes(self, run: str) -> Path:
        return self.reports / "codes" / f"{run}.npz"

    def record(self, run: str) -> Path:
        return self.reports / "runs" / f"{run}.json"

    def model(self, run: str) -> Path:
        return self.artifacts / "models" / f"{run}.safetensors"

    def finished_runs(self) -> list[str]:
        return [r for r in self.params.runs if self.codes(r).exists() and self.record(r).exists()]

    @cached_property
    def data(self) -> Data:
        section = dict(self.params.data)
        if isinstance(section.get("classes"), str):
            path = self.root / "data" / section["classes"]
            section["classes"] = read_lines(path)
            if not section["classes"]:
                raise InputError(f"{path} names no classes")
        with validating(f"{self.params.params_file}, data"):
            return Data(**section)

    def photos(self) -> Path:
        folder = self.root / "datasets" / self.data.source
        if self.data.source == "demo":
            self.require(folder, "draw@demo")
        if not folder.is_dir():
            known = read_yaml(self.root / "data/datasets.yaml").get(self.data.source, {})
            remedy = known.get("remedy", "Put or link a folder of class folders there.")
            raise InputError(f"datasets/{self.data.source} is missing. {remedy}")
        return folder

    def prepared(self) -> Prepared:
        return Prepared(self.require(self.artifacts / "dataset" / MANIFEST, "prepare").parent)

    @cached_property
    def data_code(self) -> str:
        return fingerprint(self.root / "notebooks/data.ipynb", "aphash.data.prepare")

    @cached_property
    def features_code(self) -> str:
        return fingerprint(
            self.root / "notebooks/data.ipynb", "aphash.data.prepare", "aphash.best.features"
        )

    def notebook(self, run: str) -> str:
        """The name of the notebook that carries the run out."""
        return "train" if isinstance(self.params.recipe(run), Recipe) else "train-best"

    def training_code(self, run: str) -> str:
        """Stands for all that the run depends on besides its recipe and its images."""
        recipe = self.params.recipe(run)
        if isinstance(recipe, Recipe):
            modules = "aphash.run", f"aphash.losses.{recipe.loss}"
        else:
            modules = "aphash.best.run", f"aphash.losses.{recipe.coding.head}"
        notebook = self.root / "notebooks" / f"{self.notebook(run)}.ipynb"
        parts = [self.data_code, self._fingerprint(notebook, *modules)]
        if (weights := self._weights_file(run)) is not None:
            parts.append(hashlib.sha256(weights.read_bytes()).hexdigest()[:16])
        return "-".join(parts)

    def _weights_file(self, run: str) -> Path | None:
        if not isinstance(recipe := self.params.recipe(run), Recipe):
            return None
        path = self.root / Path(recipe.network.weights).expanduser()
        return path if path.is_file() else None

    def job(self, run: str) -> Job[Any]:
        recipe = self.params.recipe(run)
        weights = self._weights_file(run)
        if weights and isinstance(recipe, Recipe) and not self.in_pipeline:  # from notebooks/
            network = recipe.network.model_copy(update={"weights": str(weights)})
            recipe = recipe.model_copy(update={"network": network})
        return Job[Any](
            name=run,
            recipe=recipe,
            code=self.training_code(run),
            commit=self._commit(),
            dataset=self.require(self.artifacts / "dataset" / MANIFEST, "prepare").parent,
            recovery=self.root / ".resume",
            model=self.output(self.model(run)),
            codes=self.output(self.codes(run)),
            record=self.output(self.record(run)),
        )

    def _commit(self) -> str:
        def git(*arguments: str) -> str:
            done = subprocess.run(
                ["git", *arguments], cwd=self.root, capture_output=True, text=True
            )
            return done.stdout.strip() if done.returncode == 0 else ""

        commit = git("rev-parse", "--short=12", "HEAD")
        edited = git("status", "--porcelain", "aphash", "notebooks", self.params.params_file)
        return f"{commit}-dirty" if commit and edited else commit
