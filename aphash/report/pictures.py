"""Figures that show a data set's images."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from aphash.codes import Codes
from aphash.data.prepared import Prepared
from aphash.errors import InputError
from aphash.pipeline.study import Study
from aphash.report.results import PAPER, title_of
from aphash.report.style import COLOURS, Picture, canvas

HIT, MISS = COLOURS[2], COLOURS[3]


def show_image(axes: Axes, pixels: ArrayLike, title: str = "", frame: object = None) -> None:
    axes.imshow(pixels, extent=(0, 1, 1, 0))  # so that boxes are drawn in their own units
    axes.set(xticks=[], yticks=[])
    axes.set_title(title, fontsize=9)
    for spine in axes.spines.values():
        spine.set(visible=frame is not None, color=frame, linewidth=4)


def class_counts(data: Prepared) -> pd.DataFrame:
    names = pd.Series(np.array(data.classes)[data.labels], name="class")
    return pd.crosstab(names, pd.Series(np.where(data.is_test, "test", "train"), name="split"))


def class_samples(data: Prepared, *, classes: int = 8, each: int = 3) -> Picture:
    """A column per class."""
    shown = data.classes[:classes]
    figure, grid = canvas(1.4 * len(shown), 1.4 * each + 0.3, each, len(shown))
    for label, name in enumerate(shown):
        rows = np.resize(np.flatnonzero(data.labels == label), each)
        for place, row in enumerate(rows):
            title = "" if place else textwrap.fill(name, 18)
            show_image(grid[place, label], data.pixels[row], title)
    return figure


def example_queries(study: Study, *, queries: int = 4, results: int = 7) -> Picture:
    """Figure 4. The queries are evenly spaced through their list, not picked for their results."""
    runs, bits = study.params.runs, study.params.report.focus_bits
    if not (finished := study.finished_runs()):
        raise InputError(f"no run of {study.name} has finished")
    name = min(
        finished, key=lambda r: (runs[r].method != PAPER, runs[r].variant, runs[r].bits != bits)
    )
    codes, data = Codes.load(study.codes(name)), study.prepared()

    results = min(results, len(codes.database))
    figure, grid = canvas(1.4 * (results + 1), 1.75 * queries + 0.4, queries, results + 1)
    tie_order = np.random.default_rng(0).permutation(len(codes.database))
    for line, axes in enumerate(grid):
        query = int((line + 0.5) / queries * len(codes.query))
        label = codes.query_labels[query]
        title = f"{textwrap.fill(data.classes[label], 18)}\nquery"
        show_image(axes[0], data.pixels[codes.query_rows[query]], title)
        distances = (codes.database != codes.query[query]).sum(1)
        for cell, item in zip(axes[1:], np.lexsort([tie_order, distances]), strict=False):
            found = codes.database_labels[item]
            title = f"{textwrap.fill(data.classes[found], 18)}\ndistance {distances[item]}"
            frame = HIT if found == label else MISS
            show_image(cell, data.pixels[codes.database_rows[item]], title, frame)
    method = title_of(study, runs[name].method)
    figure.suptitle(f"{study.params.report.title}. {method}, {codes.query.shape[1]} bits")
    return figure
