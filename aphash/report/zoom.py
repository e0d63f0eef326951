"""How well the zoom covers the objects' official boxes, which training never sees."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from aphash.codes import Codes
from aphash.data.folders import composed
from aphash.data.originals import originals
from aphash.data.photo import Photo
from aphash.data.prepare import load_photo
from aphash.errors import InputError
from aphash.model.regions import area
from aphash.pipeline.study import Study
from aphash.report.box_file import read_box_file
from aphash.report.results import write_csv
from aphash.settings import Recipe

COVERED = 0.9  # the share of a box that a window must hold
USUAL_CROP = 0.875  # 224 of 256 pixels


def _listed_box(photo: Photo) -> list[float]:
    assert photo.box
    return (np.array(photo.box) / np.tile(load_photo(photo).size, 2)).tolist()


def read_boxes(study: Study, paths: list[str]) -> Tensor:
    """(n, 4), as fractions: from the official lists, or else from a file beside the images."""
    if study.data.crop_to_box:
        raise InputError(f"{study.name} is cropped to its boxes; empty its `with_boxes`")
    root = study.photos()
    photos = originals(root, study.data, paths)
    if all(photo.box for photo in photos):
        return torch.tensor([_listed_box(photo) for photo in photos])

    file = root.with_name(f"{root.name}-boxes.csv")
    if not file.exists():
        raise InputError(f"{root.name} has no official lists, and datasets/{file.name} is missing")
    listed = read_box_file(file)
    if missing := [path for path in paths if composed(path) not in listed]:
        raise InputError(f"{file} lacks {len(missing)} images, the first being {missing[0]}")
    return torch.tensor([listed[composed(path)] for path in paths])


def coverage(*, windows: Tensor, boxes: Tensor) -> dict[str, float]:
    """In percent. `windows` is (n, 4) or (4,), and `boxes` (n, 4)."""
    inside = area(boxes.clamp(windows[..., [0, 1, 0, 1]], windows[..., [2, 3, 2, 3]]))
    shares = {
        "covered": (inside >= COVERED * area(boxes)).float(),
        "box_inside": inside / area(boxes),
        "iou": inside / (area(boxes) + area(windows) - inside),
        "window_area": area(windows),
    }
    return {name: 100 * share.mean().item() for name, share in shares.items()}


def _centred(size: Tensor) -> Tensor:
    return torch.cat([1 - size, 1 + size]) / 2


def write_coverage(study: Study) -> None:
    """For each run that zooms: its windows, and two fixed centre crops."""
    paths, rows = study.prepared().paths, []
    runs = {
        name: Codes.load(study.codes(name))
        for name in study.finished_runs()
        if isinstance(recipe := study.params.recipe(name), Recipe) and recipe.network.zoom
    }
    queries = sorted({row for codes in runs.values() for row in codes.query_rows})
    boxes = torch.zeros(len(paths), 4)
    boxes[queries] = read_boxes(study, [paths[row] for row in queries]).view(-1, 4).clamp(0, 1)
    for name, codes in runs.items():
        zoom = torch.tensor(codes.query_windows)
        kinds = {
            "zoom": zoom,
            "same-size": _centred((zoom[:, 2:] - zoom[:, :2]).mean(0)),
            "usual": _centred(torch.full((2,), USUAL_CROP)),
        }
        rows += [
            {"run": name, "window": kind, **coverage(windows=own, boxes=boxes[codes.query_rows])}
            for kind, own in kinds.items()
        ]
    write_csv(pd.DataFrame(rows).round(2), study.output(study.reports / "zoom.csv"))
