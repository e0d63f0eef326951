"""A trained network with all that is needed to use it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import torch

from aphash.model.network import HashNetwork
from aphash.settings import Recipe
from aphash.stored import Stored


@dataclass(frozen=True)
class Model:
    network: HashNetwork
    recipe: Recipe
    side: int
    classes: list[str]

    def stored(self) -> Stored:
        description = {
            "family": "network",
            "recipe": self.recipe.model_dump(),
            "side": self.side,
            "classes": self.classes,
        }
        return Stored(description, self.network.state_dict())

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        recipe = Recipe(**stored.description["recipe"])
        settings = recipe.network.model_copy(update={"weights": "random"})
        with torch.device("meta"):  # no time spent on weights that are about to be replaced
            network = HashNetwork(settings, recipe.bits)
            network.backbone.freeze(recipe.train.frozen)
        network.load_state_dict(stored.tensors, assign=True)
        return cls(
            network.eval(), recipe, stored.description["side"], stored.description["classes"]
        )


def load_model(path: Path) -> Model:
    return Model.restore(Stored.load(path, "model"))
