"""A study's README, which shows its results on GitHub."""

import pandas as pd

from aphash.pipeline.study import Study
from aphash.report.markup import markdown_table, markdown_text
from aphash.report.results import compared_runs

RUN_COLUMNS = {
    "run": "Run",
    "protocol": "Protocol",
    "map": "mAP",
    "conventional_map": "mAP, ties as listed",
    "precision_at_10": "Precision@10",
    "train_seconds": "Training (s)",
    "hardware": "Hardware",
}
PAGE = """\
# {title}

{note}

The report stage writes this page from the [codes](codes) and [records](runs) of the runs.
{setting}
A cell is a single seed, or a mean ± standard deviation over seeds; a dash was not run.
{unfinished}
## Comparison

{tables[0]}
{examples}

**Figure 5.** mAP against code length.

![mAP against code length](figures/figure5.png)

**Figure 6.** Precision against recall.

![Precision against recall](figures/figure6.png)

## Ablations

{tables[1]}
{tables[2]}
{tables[3]}
## Runs

{runs}
[results.csv](results.csv) has more scores, and [tables](tables) has each table as CSV and LaTeX.
Executed notebooks: [comparison](notebooks/comparison.ipynb),
[ablation](notebooks/ablation.ipynb), [beyond the paper](notebooks/beyond.ipynb){more}.
"""


def _setting(study: Study, results: pd.DataFrame) -> str:
    runs = compared_runs(study, results)
    runs = runs if len(runs) else results

    def values(column: str, rows: pd.DataFrame = runs) -> str:
        return markdown_text(" or ".join(map(str, rows[column].unique())))

    trained = runs[~runs.beyond_the_paper]
    networks = (
        f"The networks are {values('backbone', trained)} at {values('side', trained)} pixels,"
        f" trained for {values('epochs', trained)} epochs. "
    )
    left_out = f", and {values('queries_left_out')} are left out as their class is not there"
    return (
        f"{networks if len(trained) else ''}"
        f"{values('queries')} queries search {values('database')} images"
        f"{left_out if runs.queries_left_out.any() else ''}."
        f" A random result is a hit {runs.chance.iloc[0]:.1f}% of the time."
    )


def write_page(study: Study) -> None:
    results = pd.read_csv(study.reports / "results.csv", dtype={"run": str}, keep_default_na=False)
    waiting = markdown_text(", ".join(r for r in study.params.runs if r not in set(results.run)))
    examples = (
        "**Figure 4** shows photographs, so it is not in git. The `examples` stage draws it as"
        f" `artifacts/{study.name}/figure4.png`."
    )
    if is_demo := study.name == "demo":
        examples = (
            "**Figure 4.** Example queries. Green marks the query's class, orange another.\n\n"
            "![Example queries](figures/figure4.png)"
        )
    page = PAGE.format(
        title=markdown_text(study.params.report.title),
        note=markdown_text(study.params.report.note),
        setting=_setting(study, results),
        unfinished=f"\nNot run yet: {waiting}.\n" if waiting else "",
        tables=[(study.reports / f"tables/table{n}.md").read_text("utf-8") for n in (1, 2, 3, 4)],
        examples=examples,
        runs=markdown_table(results[list(RUN_COLUMNS)].round(1).rename(columns=RUN_COLUMNS)),
        more=", [walk-through](notebooks/walkthrough.ipynb)" if is_demo else "",
    )
    (study.reports / "README.md").write_bytes(page.encode())
