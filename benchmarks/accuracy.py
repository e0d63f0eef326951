"""Time to the baseline's validation mAP, and encoding with the network that this trains."""

from pathlib import Path

import torch
from numpy.typing import NDArray
from tqdm import tqdm

from aphash import hardware, mean_average_precision
from aphash.data.prepare import prepare
from aphash.data.prepared import Prepared
from aphash.data.splits import Roles, assign_roles
from aphash.encode import Encoder
from aphash.model.network import HashNetwork
from aphash.model.storage import Model, load_model
from aphash.pipeline.study import Study
from aphash.settings import Evaluation, Recipe
from aphash.train import Trainer
from benchmarks import baseline
from benchmarks.measure import alone, show, timed

RUN = "aphash-32-s0"
BASELINE_EPOCHS = 8
LADDER = (6, 8, 10, 12, 16)  # epochs of whole runs, since the rate falls to zero at the end of each


def _roles(data: Prepared) -> Roles:
    return assign_roles(data.labels, data.is_test, Evaluation(score_on="validation"))


def _score(data: Prepared, query: NDArray, database: NDArray) -> float:
    roles = _roles(data)
    return 100 * mean_average_precision(
        query=query,
        database=database,
        query_labels=data.labels[roles.query],
        database_labels=data.labels[roles.database],
    )


def _jpegs(study: Study, data: Prepared, rows: NDArray, crop: float = 0) -> baseline.Jpegs:
    photos = study.photos()
    return baseline.Jpegs(
        [photos / data.paths[r] for r in rows], data.labels[rows], data.side, crop
    )


def _train_baseline(name: str, recipe: Recipe, work: Path) -> float:
    data = Prepared(work / "images")
    torch.manual_seed(recipe.seed)
    network = HashNetwork(recipe.network, recipe.bits)
    images = _jpegs(Study(name), data, _roles(data).train, recipe.train.smallest_crop)
    steps = recipe.train.epochs * (len(images) // recipe.train.batch_size)
    losses = tqdm(baseline.train(network, recipe, images), "baseline", steps, mininterval=5)
    seconds, _ = timed(lambda: float(list(losses)[-1]))
    Model(network, recipe, data.side, data.classes).stored().save(work / "baseline", "model")
    return seconds


def _train_ours(name: str, recipe: Recipe, work: Path) -> float:
    """From the files: preparing the images is part of the time."""
    study = Study(name)

    def train() -> Model:
        data = prepare(study.photos(), study.data, work / "images")
        network = Trainer(recipe, data, _roles(data).train).fit()
        return Model(network, recipe, data.side, data.classes)

    seconds, model = timed(train)
    model.stored().save(work / "ours", "model")
    return seconds


def _encode_baseline(name: str, model: Path, work: Path) -> tuple[float, float]:
    """Images a second, and mAP."""
    data, network = Prepared(work / "images"), load_model(model).network
    sets = [_jpegs(Study(name), data, rows) for rows in (_roles(data).query, _roles(data).database)]
    seconds, codes = timed(lambda: [baseline.encode(network, images) for images in sets])
    return sum(map(len, codes)) / seconds, _score(data, *codes)


def _encode_ours(model: Path, work: Path) -> tuple[float, float]:
    hardware.keep_freed_memory()
    data, network = Prepared(work / "images"), load_model(model).network
    roles, device = _roles(data), hardware.choose_device()
    encoder = Encoder(network, device, hardware.choose_dtype(device))
    sets = (roles.query, roles.database)
    seconds, codes = timed(lambda: [encoder.encode(data.pixels, rows).codes for rows in sets])
    return sum(map(len, codes)) / seconds, _score(data, *codes)


def _with(recipe: Recipe, **train: object) -> Recipe:
    return recipe.model_copy(update={"train": recipe.train.model_copy(update=train)})


def run(study: Study, work: Path) -> None:
    recipe = study.params.recipe(RUN)
    preparing, data = timed(lambda: prepare(study.photos(), study.data, work / "images"))
    whole = _with(recipe, epochs=BASELINE_EPOCHS, frozen="none", first_side=None)
    slow = alone(_train_baseline, study.name, whole, work)
    slow_rate, goal = alone(_encode_baseline, study.name, work / "baseline", work)
    fast_rate, score = alone(_encode_ours, work / "baseline", work)
    from_files = 1 / (1 / fast_rate + preparing / len(data.paths))

    print("Encoding with the baseline's network")
    show("baseline", slow_rate, "images/s")
    show("aphash, prepared images", fast_rate, "images/s")
    show("aphash, with the time to prepare them", from_files, "images/s")
    show("aphash / baseline, both from files", from_files / slow_rate, "times", least=3)
    show("difference in mAP", abs(score - goal), "points", most=0.3)

    print("Time to the baseline's validation mAP")
    show(f"baseline, {BASELINE_EPOCHS} epochs, mAP {goal:.1f}", slow, "s")
    for epochs in LADDER:
        fast = alone(_train_ours, study.name, _with(recipe, epochs=epochs), work)
        _, score = alone(_encode_ours, work / "ours", work)
        show(f"aphash, {epochs} epochs, mAP {score:.1f}", fast, "s")
        if score >= goal:
            show("baseline / aphash", slow / fast, "times", least=6)
            return
    print("  aphash did not reach it: MISSED")
