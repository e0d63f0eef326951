"""What DVC, papermill and the commands cost, in a fresh clone of the last commit."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np
from ruamel.yaml import YAML

from aphash.codes import Codes
from aphash.pipeline.study import Study
from benchmarks.measure import show, warm_seconds

STAGE = "python -m aphash.pipeline"


def _lines(command: str, clone: Path) -> list[tuple[float, str]]:
    """What the command printed, with the second at which it did; the last line marks its end."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(clone), "PYTHONUNBUFFERED": "1"}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    started = time.perf_counter()
    with subprocess.Popen(command, shell=True, cwd=clone, env=environment, **streams) as process:
        lines = [(time.perf_counter() - started, line) for line in process.stdout]
    if process.returncode:
        raise RuntimeError("".join(line for _, line in lines))
    return [*lines, (time.perf_counter() - started, "Running stage 'end'")]


def _demo(clone: Path) -> None:
    lines = _lines("dvc repro", clone)
    starts = [
        (at, found[1]) for at, line in lines if (found := re.match("Running stage '(.+)'", line))
    ]
    overheads = []
    for (start, stage), (end, _) in pairwise(starts):
        if stage.startswith("train@"):
            record = json.loads((clone / f"reports/demo/runs/{stage[6:]}.json").read_bytes())
            overheads.append(end - start - record["train_seconds"] - record["encode_seconds"])
    show("the demo, from a fresh clone", lines[-1][0] / 60, "minutes", most=8)
    show("a training stage beyond its work, median", median(overheads), "s", most=5)
    idle = warm_seconds(lambda: _lines("dvc repro", clone), 3)
    show("dvc repro with nothing to do", idle, "s", most=3)


def _commands(clone: Path) -> None:
    for command in (
        "--help",
        "plan demo",
        "prepare demo",
        "report demo",
        "examples demo",
        "showcase demo",
    ):
        show(command, _lines(f"{STAGE} {command}", clone)[-1][0], "s")


def _grow_tenfold(clone: Path) -> None:
    """Ten times the images and the runs; the new runs' codes are copies, ten times as long."""
    for photo in list(clone.glob("datasets/demo/*/*/*.jpg")):
        for copy in range(9):
            shutil.copy(photo, photo.with_stem(f"{photo.stem}-{copy}"))
    params, reports = YAML().load(clone / "params.yaml"), clone / "reports/demo"
    for name, run in list(params["runs"].items()):
        codes = Codes.load(reports / f"codes/{name}.npz")
        arrays = {k: v for k, v in vars(codes).items() if k != "classes" and v is not None}
        longer = {name: np.repeat(array, 10, axis=0) for name, array in arrays.items()}
        for seed in range(1, 10):
            params["runs"][f"{name}-{seed}"] = {**run, "seed": seed}
            replace(codes, **longer).save(reports / f"codes/{name}-{seed}.npz")
            shutil.copy(reports / f"runs/{name}.json", reports / f"runs/{name}-{seed}.json")
    YAML().dump(params, clone / "params.yaml")


def run(study: Study, work: Path) -> None:
    clone = work / "clone"
    subprocess.run(["git", "clone", "--quiet", study.root, clone], check=True)
    print("The pipeline")
    _demo(clone)
    print(f"{STAGE}, on the demo")
    _commands(clone)
    print("The same with ten times the images, runs and codes")
    _grow_tenfold(clone)
    _commands(clone)
