"""A study's params.yaml, checked, and merged into one recipe per run."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator
from ruamel.yaml import YAML, YAMLError

from aphash.best.recipe import PRESETS, BestRecipe
from aphash.data.tables import read_text
from aphash.errors import InputError, validating
from aphash.settings import Evaluation, Recipe, Settings

# These become stage names, file names and command arguments; DVC also splits keys at dots.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
Section = dict[str, Any]


def read_yaml(path: Path) -> Any:
    try:
        return YAML(typ="safe").load(read_text(path))  # YAML 1.2, as DVC: 1e-5 is a number
    except YAMLError as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from None


class Overrides(Settings):
    options: Section = Field(default_factory=dict)
    network: Section = Field(default_factory=dict)
    train: Section = Field(default_factory=dict)
    features: Section = Field(default_factory=dict)  # this and `coding` need a preset
    coding: Section = Field(default_factory=dict)


class Method(Overrides):
    loss: str = ""  # by default, the method's name
    preset: Literal["fast", "accurate"] | None = None  # makes the method a form of `best`


class Run(Settings):
    method: Name
    bits: int
    seed: int = 0
    variant: str = ""
    evaluation: Section = Field(default_factory=dict)


class Report(Settings):
    title: str
    note: str = ""
    focus_bits: int = 32  # of tables 2 to 4 and figures 4 and 6
    titles: dict[str, str] = Field(default_factory=dict)  # of methods and variants


class Params(Settings):
    study: Name
    root: str
    params_file: str
    root_only: list[str]
    with_boxes: list[str] = Field(default_factory=list)
    data: Section
    network: Section
    train: Section
    evaluation: Evaluation
    methods: dict[Name, Method]
    variants: dict[Name, Overrides]
    runs: Annotated[dict[Name, Run], Field(min_length=1)]
    report: Report

    @model_validator(mode="after")
    def _runs_name_what_exists(self) -> Self:
        for name, run in self.runs.items():
            if run.method not in self.methods:
                raise ValueError(f"runs.{name}: there is no method {run.method!r}")
            if run.variant and run.variant not in self.variants:
                raise ValueError(f"runs.{name}: there is no variant {run.variant!r}")
        return self

    def recipe(self, name: str) -> Recipe | BestRecipe:
        """The study's settings, overridden by the method's, then by the variant's."""
        if name not in self.runs:
            raise InputError(f"{self.params_file} has no run {name!r}")
        run = self.runs[name]
        method, variant = self.methods[run.method], self.variants.get(run.variant, Overrides())
        shared: dict[str, Section] = {"network": self.network, "train": self.train}
        if method.preset:
            shared = {"features": PRESETS[method.preset].model_dump()}
        content: dict[str, Any] = {
            key: merged
            for key in Overrides.model_fields
            if (merged := shared.get(key, {}) | getattr(method, key) | getattr(variant, key))
        }
        evaluation = self.evaluation.model_dump() | run.evaluation
        content |= {"bits": run.bits, "seed": run.seed, "evaluation": evaluation}
        with validating(f"{self.params_file}, run {name}"):
            if method.preset:
                return BestRecipe(**content)
            return Recipe(**content, loss=method.loss or run.method)
