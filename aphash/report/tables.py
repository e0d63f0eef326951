"""The paper's tables 1 to 4."""

from dataclasses import dataclass

import pandas as pd

from aphash.pipeline.study import Study
from aphash.report.markup import latex_table, markdown_table, markdown_text
from aphash.report.results import PAPER, compared_runs, main_runs, title_of, write_csv

BEYOND = " † Goes beyond the paper, with a stronger pretrained backbone."
# Per table, its subject and its rows: a variant of the paper's method ("" for none) and a label.
ABLATIONS = {
    2: (
        "the pyramids, with a single stage",
        {
            "backbone": "Backbone",
            "feature-pyramid": "With the feature pyramid",
            "both-pyramids": "With both pyramids",
        },
    ),
    3: (
        "the second stage",
        {
            "both-pyramids": "Neither",
            "dropblock-only": "Dropblock only",
            "zoom-only": "Background removal only",
            "": "Both",
        },
    ),
    4: (
        "the loss",
        {
            "": "Full loss",
            "classification-only": "Classification loss only",
            "quantisation-only": "Quantisation loss only",
            "sign": "Sign in place of tanh",
        },
    ),
}


@dataclass(frozen=True)
class Table:
    number: int
    caption: str
    heading: str  # of the first column
    rows: list[tuple[str, pd.DataFrame]]  # a label, and the runs behind that row
    lengths: list[int]

    def _cells(self, *, as_text: bool) -> pd.DataFrame:
        def cell(scores: pd.Series) -> str | float:
            if not as_text:
                return round(scores.mean(), 2)
            spread = f" ± {scores.std():.1f}" if len(scores) > 1 else ""
            return f"{scores.mean():.1f}{spread}" if len(scores) else "–"

        return pd.DataFrame(
            [
                [label, *(cell(runs[runs.bits == bits]["map"]) for bits in self.lengths)]
                for label, runs in self.rows
            ],
            columns=[self.heading, *(f"{bits} bits" for bits in self.lengths)],
        )

    def _repr_markdown_(self) -> str:
        caption = f"**Table {self.number}.** {markdown_text(self.caption)}"
        return f"{caption}\n\n{markdown_table(self._cells(as_text=True))}"

    def save(self, study: Study) -> Table:
        stem = study.output(study.reports / f"tables/table{self.number}")
        write_csv(self._cells(as_text=False), stem.with_suffix(".csv"))
        latex = latex_table(self._cells(as_text=True), self.caption)
        stem.with_suffix(".tex").write_bytes(latex.encode())
        stem.with_suffix(".md").write_bytes(self._repr_markdown_().encode())
        return self


def _caption(study: Study, subject: str) -> str:
    queries = study.params.evaluation.score_on
    return f"{study.params.report.title}: {subject}. Tie-aware mAP (%) on {queries} images."


def comparison_table(study: Study, results: pd.DataFrame) -> Table:
    runs = compared_runs(study, results)
    rows = [(title_of(study, name), own) for name, own in runs.groupby("method", sort=False)]
    caption = _caption(study, "the methods") + (BEYOND if runs.beyond_the_paper.any() else "")
    return Table(1, caption, "Method", rows, sorted(set(runs.bits)))


def ablation_table(study: Study, results: pd.DataFrame, number: int) -> Table:
    subject, labels = ABLATIONS[number]
    runs = main_runs(study, results)
    runs = runs[runs.method == PAPER]
    rows = [(label, runs[runs.variant == variant]) for variant, label in labels.items()]
    return Table(
        number, _caption(study, subject), "Variant", rows, [study.params.report.focus_bits]
    )


def describe_changes(table: Table) -> str:
    """In Markdown, each row of an ablation against its first row."""
    means = {label: runs[runs.bits == table.lengths[0]]["map"].mean() for label, runs in table.rows}
    (first, base), *others = means.items()
    changes = [f"*{label}* {mean - base:+.1f}" for label, mean in others if pd.notna(mean - base)]
    if not changes:
        return "**Measured:** this study lacks the runs for this comparison."
    return f"**Measured**, in points of mAP against *{first}*: {'; '.join(changes)}."


def describe_leaders(table: Table) -> str:
    """In Markdown, the method with the highest mean at each code length."""
    leaders = []
    for bits in table.lengths:
        means = pd.Series(
            {name: runs[runs.bits == bits]["map"].mean() for name, runs in table.rows}
        )
        best = " and ".join(map(markdown_text, means.index[means == means.max()]))
        leaders.append(f"{best} at {bits} bits ({means.max():.1f})")
    return f"**Measured**, the highest mAP: {'; '.join(leaders) or 'no runs yet'}."
