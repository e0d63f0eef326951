"""The recipe of a `best` run, and the two presets. No setting depends on the data set."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from aphash.best.settings import Features
from aphash.settings import Evaluation, Settings


class Coding(Settings):
    head: Literal["classes", "itq", "orthohash", "aphash"] = "classes"
    shrinkage: PositiveFloat = 0.05
    visual_bits: bool = True
    ranked_queries: bool = True
    epochs: PositiveInt = 40  # this and `lr` are for the heads that are trained
    lr: PositiveFloat = 1e-3
    # Which of the features are used. An ablation that sets these needs no pass over the images.
    all_layers: bool = True
    attended: bool = True
    parts: bool = True
    both_looks: bool = True


class BestRecipe(Settings):
    bits: Annotated[int, Field(ge=1, le=1024)]
    seed: Annotated[int, Field(ge=0)] = 0
    features: Features = Features()
    coding: Coding = Coding()
    evaluation: Evaluation = Evaluation()


PRESETS = {
    "fast": Features(),
    "accurate": Features(backbone="vit_base_patch14_reg4_dinov2.lvd142m", second_look=True),
}
