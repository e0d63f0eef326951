"""`python -m aphash.pipeline`: the commands of dvc.yaml's stages, and a few for people.

Imports are lazy, because a study runs dozens of these commands.
"""

import argparse
import inspect
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from aphash.errors import InputError, validating
from aphash.pipeline import sharing
from aphash.pipeline.params import read_yaml
from aphash.pipeline.study import Study, find_root
lazy from aphash.data.demo import Demo, draw_demo
lazy from aphash.pipeline.download import fetch_archive
lazy from aphash.pipeline.notebook import run_notebook
lazy from aphash.pipeline.plan import write_plan
lazy from aphash.report.page import write_page
lazy from aphash.report.pictures import example_queries
lazy from aphash.report.replication import write_replication
lazy from aphash.report.style import save
lazy from aphash.report.zoom import write_coverage


def _notebook(name: str, study: Study, executed: Path, **parameters: str) -> None:
    source = study.root / "notebooks" / f"{name}.ipynb"
    run_notebook(source, executed, study_name=study.name, in_pipeline=True, **parameters)


def fetch(dataset: str) -> None:
    """Download a data set into datasets/."""
    root = find_root()
    entry = read_yaml(root / "data/datasets.yaml").get(dataset, {})
    if "url" not in entry:
        raise InputError(f"{dataset} has no download. {entry.get('remedy', '')}")
    folder = root / "datasets" / dataset
    fetch_archive(entry["url"], folder, size=entry["bytes"], sha256=entry["sha256"])


def resume(study: Study) -> None:
    """Continue a study in a clone without a cache, training only the runs that it lacks."""
    sharing.resume(study)


def merge_locks(base: Path, ours: Path, theirs: Path) -> None:
    """Merge dvc.lock files, as a git merge driver."""
    sharing.merge_locks(base=base, ours=ours, theirs=theirs)


def draw() -> None:
    """Stage: draw the demo's images."""
    root = find_root()
    with validating("data/demo.yaml"):
        demo = Demo(**read_yaml(root / "data/demo.yaml"))
    draw_demo(demo, root / "datasets/demo")


def plan(study: Study) -> None:
    """Stage: check the parameters and fingerprint the code."""
    write_plan(study)


def prepare(study: Study) -> None:
    """Stage: decode and resize the images."""
    _notebook("data", study, study.artifacts / "notebooks/data.ipynb")


def train(study: Study, run: str) -> None:
    """Stage: train one run and encode the images."""
    _notebook(study.notebook(run), study, study.artifacts / f"notebooks/train-{run}.ipynb", run=run)


def report(study: Study) -> None:
    """Stage: tables, curves and the study's README, from its codes."""
    for name in ("comparison", "ablation", "beyond"):
        _notebook(name, study, study.reports / f"notebooks/{name}.ipynb")
    write_page(study)


def examples(study: Study) -> None:
    """Stage: figure 4, which shows photographs."""
    save(example_queries(study), study.artifacts / "figure4.png")


def zoom(study: Study) -> None:
    """Stage: score the zoom against the official boxes."""
    write_coverage(study)


def showcase(study: Study) -> None:
    """Stage: the pictures that only the demo may put in git."""
    _notebook("walkthrough", study, study.reports / "notebooks/walkthrough.ipynb")
    (study.reports / "figures").mkdir(exist_ok=True)
    shutil.copyfile(study.artifacts / "figure4.png", study.reports / "figures/figure4.png")


def refresh() -> None:
    """Stage: the other studies' reports, and the verdicts."""
    sharing.refresh_reports(find_root())
    write_replication(find_root())


COMMANDS: list[Callable[..., None]] = [
    *(fetch, resume, merge_locks),
    *(draw, plan, prepare, train, report, examples, zoom, showcase, refresh),
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m aphash.pipeline")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        subparser = subparsers.add_parser(command.__name__.replace("_", "-"), help=command.__doc__)
        subparser.set_defaults(command=command)
        for name, parameter in inspect.signature(command).parameters.items():
            subparser.add_argument(name, type=Path if parameter.annotation is Path else str)
    arguments = vars(parser.parse_args())
    try:
        if "study" in arguments:
            arguments["study"] = Study(arguments["study"], in_pipeline=True)
        arguments.pop("command")(**arguments)
    except InputError as error:
        sys.exit(f"aphash: {error}")
    except KeyboardInterrupt:
        sys.exit("aphash: interrupted; the same command resumes")


if __name__ == "__main__":
    main()
