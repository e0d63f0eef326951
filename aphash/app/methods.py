"""The recipes behind `aphash fit --method`."""

from typing import Any

from aphash.best.recipe import PRESETS, BestRecipe
from aphash.errors import InputError, validating
from aphash.losses import loss_names
from aphash.settings import Recipe

# The settings of the study aircraft-20, which suit a CPU. A test holds the two equal.
SIDE = 224
NETWORK = {"backbone": "resnet18"}
TRAINING = {
    "epochs": 12,
    "lr": 0.0006,
    "backbone_lr_factor": 0.4,
    "gate_lr_factor": 0.125,
    "schedule": "triangle",
    "smallest_crop": 0.8,
    "frozen": "layer1",
    "first_side": 128,
}
PARTS = ("pyramid", "spatial_attention", "channel_attention", "dropblock", "zoom")
OWN: dict[str, dict[str, dict[str, Any]]] = {
    "aphash": {
        "network": dict.fromkeys(PARTS, True),
        "options": {"epsilon": 0.1, "margin_per_bit": 2.0},
    },
    "dch": {
        "options": {"gamma_per_bit": 0.5, "quantisation": 0.01, "bank": True},
        "train": {"lr": 0.001, "backbone_lr_factor": 0.3},
    },
    "orthohash": {
        "network": {"normalise_outputs": True},
        "options": {"margin": 0.2},
        "train": {"lr": 0.003, "backbone_lr_factor": 0.15},
    },
    "dsh": {"options": {"balanced": True}},
    "dpsh": {
        "options": {"balanced": True, "quantisation": 0.02},
        "train": {"lr": 0.002, "backbone_lr_factor": 0.15},
    },
    "hashnet": {
        "options": {"largest_logit": 5.0, "bank": True},
        "train": {"lr": 0.0012, "backbone_lr_factor": 0.3},
    },
    "csq": {"options": {"quantisation": 0.0001}},
}
STEPS_PER_EPOCH = 16  # at least, where smaller batches allow it


def recipe_for(method: str, *, bits: int, images: int) -> Recipe | BestRecipe:
    presets = {f"best-{name}": features for name, features in PRESETS.items()}
    if method not in (names := [*presets, *loss_names()]):
        raise InputError(f"unknown method {method!r}; choose from {', '.join(names)}")
    with validating("fit"):
        if method in presets:
            return BestRecipe(bits=bits, features=presets[method])
        own = OWN.get(method, {})
        batch = {"batch_size": min(32, max(8, images // STEPS_PER_EPOCH))}
        network, train = NETWORK | own.get("network", {}), TRAINING | batch | own.get("train", {})
        recipe = own | {"bits": bits, "loss": method, "network": network, "train": train}
        return Recipe.model_validate(recipe)
