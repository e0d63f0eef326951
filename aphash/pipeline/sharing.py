"""Going on with a study in another clone, and merging what several clones have run."""

from pathlib import Path

from ruamel.yaml import YAML

from aphash.errors import InputError
from aphash.pipeline.params import read_yaml
from aphash.pipeline.study import Study, dvc


def resume(study: Study) -> None:
    """Train only what is missing or outdated. Plain `dvc repro` would redo each absent model."""
    dvc("repro", study.stage("prepare"))
    finished = study.finished_runs()
    if missing := [study.stage(f"train@{r}") for r in study.params.runs if r not in finished]:
        dvc("repro", *missing)
    dvc("repro", "--allow-missing", study.stage("report"))
    last = ["report", "examples", *(f"zoom@{name}" for name in study.params.with_boxes)]
    dvc("repro", "--single-item", *map(study.stage, last))


def refresh_reports(root: Path) -> None:
    """Bring every other study's report up to date with its committed codes."""
    studies = [Study(path.parent.name) for path in sorted(root.glob("studies/*/params.yaml"))]
    if stages := [study.stage("report") for study in studies if study.finished_runs()]:
        dvc("repro", "--single-item", *stages)


def merge_locks(*, base: Path, ours: Path, theirs: Path) -> None:
    """A git merge driver for dvc.lock, which merges stage by stage into `ours`."""
    before, mine, other = ((read_yaml(p) or {}).get("stages", {}) for p in (base, ours, theirs))
    for stage, entry in other.items():
        if mine.get(stage) == before.get(stage):
            mine[stage] = entry
        # Two trainings of one run are a real conflict; any other stage is cheap to run again.
        elif entry not in (before.get(stage), mine.get(stage)) and stage.startswith("train@"):
            raise InputError(f"both sides ran {stage}; keep one side's entry, codes and record")
    YAML().dump({"schema": "2.0", "stages": mine}, ours)
