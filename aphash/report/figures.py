"""Charts of scores: the paper's figures 5 and 6, the ablations and a loss curve."""

from typing import Any

import pandas as pd
import seaborn as sns

from aphash.pipeline.study import Study
from aphash.report.results import CONTROLS, compared_runs, title_of
from aphash.report.style import COLOURS, Picture, canvas
from aphash.report.tables import Table


def _by_method(study: Study, points: pd.DataFrame, **plot: Any) -> tuple[Picture, Any]:
    """A line per method, in a colour that it keeps in every chart of the study."""
    figure, axes = canvas(7.5, 4.2)
    methods = list(dict.fromkeys(run.method for run in study.params.runs.values()))
    methods = [method for method in methods if method not in CONTROLS]
    palette = sns.color_palette("husl" if len(methods) > len(COLOURS) else None, len(methods))
    colours = dict(zip(methods, palette, strict=True))
    axes.set_title(study.params.report.title)
    axes.grid(alpha=0.3)
    if len(points):
        sns.lineplot(points, hue="method", palette=colours, ax=axes, **plot)
        lines, names = axes.get_legend_handles_labels()
        titles = [title_of(study, name) for name in names]
        axes.legend(lines, titles, loc="center left", bbox_to_anchor=(1.02, 0.5))
    return figure, axes


def map_against_length(study: Study, results: pd.DataFrame) -> Picture:
    """Figure 5. Bars span one standard deviation over seeds."""
    runs = compared_runs(study, results)
    figure, axes = _by_method(
        study, runs, x="bits", y="map", marker="o", errorbar="sd", err_style="bars"
    )
    lengths = sorted(set(runs.bits))
    axes.set_xscale("log", base=2)
    axes.set_xticks(lengths, map(str, lengths))
    axes.minorticks_off()
    axes.set(xlabel="Code length (bits)", ylabel="Tie-aware mAP (%)")
    return figure


def precision_recall(study: Study, curves: pd.DataFrame) -> Picture:
    """Figure 6."""
    figure, axes = _by_method(study, curves, x="recall", y="precision", errorbar=None)
    length = f" at {curves.bits.iloc[0]} bits" if len(curves) else ""
    axes.set(xlabel="Recall", ylabel=f"Precision{length}", xlim=(0, 1), ylim=(0, 1.02))
    return figure


def ablation_dots(study: Study, tables: list[Table]) -> Picture:
    """Every seed of every row, on one axis."""
    figure, _ = canvas(7.5, 1.7 * len(tables), rows=len(tables))
    for axes, table in zip(figure.axes, tables, strict=True):
        for place, (_, runs) in enumerate(table.rows):
            scores = runs[runs.bits == table.lengths[0]]["map"]
            axes.plot(scores, [place] * len(scores), "o", color="C0")
        axes.set_yticks(range(len(table.rows)), [label for label, _ in table.rows])
        axes.set(ylim=(len(table.rows) - 0.5, -0.5), ylabel=f"Table {table.number}")
        axes.sharex(figure.axes[-1])
        axes.grid(alpha=0.3)
    figure.axes[0].set_title(study.params.report.title)
    figure.axes[-1].set_xlabel("Tie-aware mAP (%), a dot per seed")
    figure.align_ylabels()
    return figure


def loss_curve(record: dict[str, Any]) -> Picture:
    figure, axes = canvas(6, 3.2)
    losses = [epoch["loss"] for epoch in record["epochs"]]
    axes.plot(range(1, len(losses) + 1), losses, marker="o")
    axes.set(xlabel="Epoch", ylabel="Mean training loss")
    axes.locator_params(axis="x", integer=True)
    return figure
