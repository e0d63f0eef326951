"""Typed settings of one run. The defaults are the paper's, where it gives a value."""

from pathlib import Path
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, model_validator

Side = Annotated[int, Field(ge=64, multiple_of=32)]
Share = Annotated[float, Field(ge=0, le=1)]
Protocol = Literal["standard", "held-out-database", "unseen-classes"]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Network(Settings):
    """With every switch off this is the plain backbone that the baselines use."""

    backbone: Literal["resnet18", "resnet34", "resnet50"] = "resnet50"
    weights: str = "tv_in1k"  # a timm tag, the path of a file, or "random"
    pyramid: bool = False
    spatial_attention: bool = False
    channel_attention: bool = False
    dropblock: bool = False
    zoom: bool = False
    refine: Literal["features", "image"] = "features"
    alpha: Share = 0.5  # 1 switches the bottom-up path off
    adaptive_nms: bool = True
    t1: Share = 0.05
    t2: Share = 0.9
    border: Annotated[float, Field(ge=0, lt=0.5)] = 0.1
    normalise_outputs: bool = False

    @property
    def two_stages(self) -> bool:
        return self.dropblock or self.zoom

    @model_validator(mode="after")
    def _parts_have_their_inputs(self) -> Self:
        if (self.spatial_attention or self.channel_attention) and not self.pyramid:
            raise ValueError("attention needs pyramid: true")
        if self.two_stages and not self.spatial_attention:
            raise ValueError("dropblock and zoom need spatial_attention: true")
        return self


class Training(Settings):
    epochs: Annotated[int, Field(ge=1)] = 100
    batch_size: Annotated[int, Field(ge=2)] = 16
    lr: PositiveFloat = 1e-5
    backbone_lr_factor: PositiveFloat = 1.0
    gate_lr_factor: PositiveFloat = 1.0  # for the spatial gates, which a high rate saturates
    weight_decay: NonNegativeFloat = 0.0
    schedule: Literal["constant", "triangle"] = "constant"
    smallest_crop: Annotated[float, Field(gt=0, le=1)] = 1.0  # as a share of each side
    frozen: Literal["none", "stem", "layer1", "layer2"] = "none"  # up to and including
    first_side: Side | None = None  # images grow from this side to the full one
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    device: Literal["auto", "cpu", "cuda", "mps"] = "auto"
    torchrun: str = ""  # torchrun's options; empty for one process


class Evaluation(Settings):
    score_on: Literal["test", "validation"] = "test"
    protocol: Protocol = "standard"


class Recipe(Settings):
    """All that decides a run's result, apart from the images and the code."""

    bits: Annotated[int, Field(ge=1, le=1024)]
    seed: Annotated[int, Field(ge=0)] = 0
    loss: str = "aphash"  # a file in aphash/losses
    options: dict[str, Any] = {}  # the arguments of that loss
    network: Network = Network()
    train: Training = Training()
    evaluation: Evaluation = Evaluation()


AnyRecipe = TypeVar("AnyRecipe", bound=Settings)


class Job(Settings, Generic[AnyRecipe]):
    """A recipe, with where it reads and writes."""

    name: str
    recipe: AnyRecipe
    code: str = ""  # a fingerprint of the code that trains
    commit: str = ""
    dataset: Path
    recovery: Path  # a folder
    model: Path
    codes: Path
    record: Path
