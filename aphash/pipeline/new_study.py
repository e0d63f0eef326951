"""`aphash study new`: a study of the paper's tables and figures on the user's photos."""

import os
import re
import shutil
from pathlib import Path

from pydantic import TypeAdapter, ValidationError
from ruamel.yaml import YAML

from aphash.app.catalogue import labelled_photos
from aphash.data.photo import Photo
from aphash.errors import InputError
from aphash.pipeline.params import Name, read_yaml
from aphash.pipeline.study import find_root

SETTINGS_FROM = "studies/aircraft-20/params.yaml"
RUNS_FROM = "params.yaml"


def _link_class_folders(photos: list[Photo], folder: Path) -> None:
    """DVC would notice a change to a list, but not to the photos that it names."""
    names = {p.label: re.sub(r"^[.@$_]|[/\\\0]", "-", p.label) for p in photos}
    if len({name.casefold() for name in names.values()}) < len(names):
        raise InputError(
            "two labels differ only in letter case or in signs that a folder cannot hold"
        )
    if missing := [photo.path for photo in photos if not photo.path.exists()]:
        raise InputError(f"{len(missing)} listed photos are missing, the first being {missing[0]}")
    for number, photo in enumerate(photos):
        link = folder / photo.split / names[photo.label] / f"{number}-{photo.path.name}"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(photo.path.resolve())


def new_study(name: str, source: Path) -> Path:
    """Returns the study's folder, as seen from the current one."""
    root = find_root()
    try:
        TypeAdapter(Name).validate_python(name)
    except ValidationError:
        raise InputError(
            f"a study's name consists of letters, digits, - and _, not {name!r}"
        ) from None
    home, dataset = root / "studies" / name, root / "datasets" / name
    in_place = dataset.exists() and source.exists() and dataset.samefile(source)
    taken = [home, root / "reports" / name, *([] if in_place else [dataset])]
    if name == "demo" or any(map(os.path.lexists, taken)):
        raise InputError(f"there is a study or a data set {name} already; choose another name")
    photos = labelled_photos(source)
    if len({photo.label for photo in photos}) < 2 or all(p.split == "train" for p in photos):
        raise InputError(f"{source}: a study needs two classes, and photos to spare for testing")

    params = read_yaml(root / SETTINGS_FROM) | {
        "study": name,
        "root": "../..",
        "root_only": [],
        "with_boxes": [],
        "params_file": f"studies/{name}/params.yaml",
        "runs": read_yaml(root / RUNS_FROM)["runs"],
        "report": {"title": name},
    }
    params["data"] = {"source": name, "side": params["data"]["side"]}
    dataset.parent.mkdir(exist_ok=True)
    if source.is_file():
        _link_class_folders(photos, dataset)
    elif not in_place:
        dataset.symlink_to(source.resolve())
    home.mkdir()
    shutil.copyfile(root / "dvc.yaml", home / "dvc.yaml")
    YAML().dump(params, home / "params.yaml")
    return Path(os.path.relpath(home))
