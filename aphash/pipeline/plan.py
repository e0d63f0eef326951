"""The `plan` stage: check a whole study, and write down what each later stage depends on.

A run's file changes only when its recipe or the meaning of its code does, and DVC retrains a run
only when that file or the images change.
"""

import json
from pathlib import Path
from typing import Any

from aphash.errors import InputError
from aphash.losses import Task, create_loss
from aphash.pipeline.study import Study
from aphash.settings import Recipe, Settings


def _write(path: Path, content: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(json.dumps(content, indent=1, sort_keys=True).encode())


def write_plan(study: Study) -> None:
    # Pulled prepared data is enough to train on, and the demo is drawn by a later stage.
    if study.data.source != "demo" and not (study.artifacts / "dataset").exists():
        study.photos()
    folder = study.artifacts / "plan"
    _write(folder / "data.json", {"data": study.data.model_dump(), "code": study.data_code})

    seen: list[tuple[str, Settings]] = []
    for run in study.params.runs:
        recipe = study.params.recipe(run)
        if isinstance(recipe, Recipe):
            create_loss(recipe.loss, Task(recipe.bits, classes=2, images=2), recipe.options)
        if twin := next((other for other, earlier in seen if earlier == recipe), None):
            raise InputError(f"runs {twin} and {run} have the same settings; keep one of them")
        seen.append((run, recipe))
        content = {"recipe": recipe.model_dump(), "code": study.training_code(run)}
        _write(folder / "runs" / f"{run}.json", content)
