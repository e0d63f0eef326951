"""A trained network as one safetensors file, which loads without pickle or the network."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from aphash.errors import InputError
from aphash.files import replacing
from aphash.model.network import HashNetwork
from aphash.settings import Recipe

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Model:
    network: HashNetwork
    recipe: Recipe
    side: int
    classes: list[str]


def save_model(model: Model, path: Path) -> None:
    description = {
        "format_version": FORMAT_VERSION,
        "recipe": model.recipe.model_dump(),
        "side": model.side,
        "classes": model.classes,
    }
    tensors = {name: value.cpu().contiguous() for name, value in model.network.state_dict().items()}
    with replacing(path) as temporary:
        temporary.write_bytes(save(tensors, {"aphash": json.dumps(description)}))


def load_model(path: Path) -> Model:
    try:
        with safe_open(path, "pt") as stored:
            description = json.loads((stored.metadata() or {})["aphash"])
            tensors = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
    except (OSError, SafetensorError, KeyError) as error:
        raise InputError(f"{path} is missing, damaged or not an aphash model") from error
    if description["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a newer aphash; upgrade to open it")

    recipe = Recipe(**description["recipe"])
    with torch.device("meta"):  # no time spent on weights that are about to be replaced
        network = HashNetwork(recipe.network.model_copy(update={"weights": "random"}), recipe.bits)
        network.backbone.freeze(recipe.train.frozen)
    network.load_state_dict(tensors, assign=True)
    return Model(network.eval(), recipe, description["side"], description["classes"])
