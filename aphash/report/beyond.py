"""What `best` adds to the paper: by ingredient, by protocol, and against time."""

import pandas as pd
import seaborn as sns

from aphash.pipeline.study import Study
from aphash.report.markup import markdown_table
from aphash.report.results import PAPER, SYMMETRIC, compared_runs, focus_runs, main_runs, title_of
from aphash.report.style import Picture, canvas

FAST, ACCURATE = "best-fast", "best-accurate"
# A method and a variant, each adding to the one before.
INGREDIENTS = {
    (FAST, "class-token"): "ViT-S class token, LDA and class codes",
    (FAST, "attended"): "+ attended patches",
    (FAST, "four-layers"): "+ the last four layers",
    (FAST, f"class-bits-{SYMMETRIC}"): "+ pooling by part",
    (FAST, "class-bits"): "+ ranked queries",
    (FAST, ""): "Visual bits in their place (best-fast)",
    (ACCURATE, "one-look"): "+ ViT-B",
    (ACCURATE, ""): "+ a second look (best-accurate)",
}
LOSSES = {PAPER: "frozen-aphash", "orthohash": "frozen-orthohash"}


def _markdown(cells: pd.DataFrame) -> str:
    if cells.iloc[:, 1:].isna().all(axis=None):
        return "This study lacks the runs for this table."
    return markdown_table(cells.round(1).astype(object).where(cells.notna(), "–"))


def _means(study: Study, results: pd.DataFrame) -> pd.Series:
    runs = focus_runs(study, main_runs(study, results))
    return runs.groupby(["method", "variant"])["map"].mean()


def ingredients(study: Study, results: pd.DataFrame) -> str:
    means = _means(study, results)
    scores = pd.Series([means.get(key) for key in INGREDIENTS], dtype=float)
    cells = {"Recipe": list(INGREDIENTS.values()), "mAP": scores, "Gain": scores.diff()}
    return _markdown(pd.DataFrame(cells))


def backbone_share(study: Study, results: pd.DataFrame) -> str:
    means = _means(study, results)
    rows = [(title_of(study, m), means.get((m, "")), means.get((f, ""))) for m, f in LOSSES.items()]
    rows.append((title_of(study, FAST), None, means.get((FAST, ""))))
    names = ["Method", "Its own ResNet, fine-tuned", "Frozen DINOv2 features"]
    return _markdown(pd.DataFrame(rows, columns=names).astype(dict.fromkeys(names[1:], float)))


def protocols(study: Study, results: pd.DataFrame) -> str:
    """Each method and length that was run under another protocol too."""
    own = results[results.variant.isin(["", SYMMETRIC])]
    others = own.drop(main_runs(study, own).index)[["method", "bits"]].drop_duplicates()
    runs = own.merge(others)
    runs["Method"] = [
        ", ".join(filter(None, [title_of(study, run.method), f"{run.bits} bits", run.variant]))
        for run in runs.itertuples()
    ]
    return _markdown(runs.pivot_table("map", "Method", "protocol", sort=False).reset_index())


def times(study: Study, results: pd.DataFrame) -> str:
    """From image files to the codes of all lengths, with the shared pass counted once."""
    runs = compared_runs(study, results).query("beyond_the_paper and seed == 0")
    own = runs.train_seconds + runs.encode_seconds - runs.shared_seconds
    by_method = runs.assign(own=own).groupby(["title", "hardware"], sort=False)
    cells = {
        "Code lengths": by_method.size(),
        "Pass over the images (s)": by_method.shared_seconds.max(),
        "In all (s)": by_method.shared_seconds.max() + by_method.own.sum(),
    }
    return _markdown(pd.DataFrame(cells).rename_axis(["Method", "Hardware"]).reset_index())


def map_against_time(study: Study, results: pd.DataFrame) -> Picture:
    """Times compare only on one machine, so this shows the runs of the commonest."""
    runs = focus_runs(study, compared_runs(study, results))
    figure, axes = canvas(8.5, 4.2)
    time = "Training time (s)"
    if len(runs):
        hardware = runs.hardware.mode()[0]
        runs, time = runs[runs.hardware == hardware], f"{time} on {hardware}"
        sns.scatterplot(runs, x="train_seconds", y="map", hue="title", style="title", s=90, ax=axes)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        axes.set_xlim(left=0)
    axes.set(xlabel=time, ylabel="Tie-aware mAP (%)")
    axes.set_title(study.params.report.title)
    axes.grid(alpha=0.3)
    return figure
