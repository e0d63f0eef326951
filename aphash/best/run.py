"""One run of `best` in a study."""

import time
from functools import partial
from pathlib import Path
from typing import Any

import torch

from aphash import hardware
from aphash.best.extractor import Extracted
from aphash.best.features import SharedFeatures
from aphash.best.fitting import fit_head
from aphash.best.head import blocks_of
from aphash.best.model import BestModel
from aphash.best.recipe import BestRecipe
from aphash.codes import Codes
from aphash.data.originals import originals
from aphash.data.prepare import Data, load_photo
from aphash.data.prepared import Prepared
from aphash.data.splits import assign_roles
from aphash.outputs import save_outputs
from aphash.settings import Job


def shared_features(job: Job[BestRecipe], root: Path, settings: Data, code: str) -> SharedFeatures:
    """From the image files, which hold more detail than the prepared squares."""
    data = Prepared(job.dataset)
    return SharedFeatures(
        settings=job.recipe.features,
        photos=originals(root, settings, data.paths),
        labels=data.labels,
        load=partial(load_photo, crop_to_box=settings.crop_to_box),
        folder=job.recovery,
        identity=f"{data.fingerprint} {code}",
    )


def execute(job: Job[BestRecipe], shared: SharedFeatures) -> dict[str, Any]:
    recipe, data = job.recipe, Prepared(job.dataset)
    roles = assign_roles(data.labels, data.is_test, recipe.evaluation)
    known = shared.of_split("train")  # these come first in a prepared set
    training_seconds = shared.seconds
    if recipe.evaluation.score_on == "test":
        known = Extracted.join([known, shared.of_split("test")])

    started = time.perf_counter()
    blocks = blocks_of(known.take(roles.train), recipe.coding)
    head = fit_head(blocks, torch.tensor(data.labels[roles.train]), recipe)
    model, fitted = BestModel(recipe, shared.extractor, head, data.classes), time.perf_counter()
    query = known.take(roles.query)
    codes = Codes.of(
        data,
        roles,
        query=model.code(query, as_queries=True).codes,
        symmetric_query=model.code(query).codes if model.ranks_queries else None,
        database=model.code(known.take(roles.database)).codes,
        windows=query.windows.numpy(),
    )
    facts = {
        "side": recipe.features.side,
        **hardware.facts(shared.extractor.device, shared.extractor.dtype),
        "train_seconds": training_seconds + fitted - started,
        "encode_seconds": shared.seconds - training_seconds + time.perf_counter() - fitted,
        "shared_seconds": shared.seconds,  # of those two, what other code lengths reuse
    }
    return save_outputs(job, data, model.stored(), codes, facts)
