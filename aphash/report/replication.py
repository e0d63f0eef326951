"""reports/README.md: a verdict on each of the paper's claims, and what the paper leaves out."""

import json
from collections import Counter
from importlib.resources import files
from pathlib import Path
from statistics import median
from typing import Any

import pandas as pd

from aphash.pipeline.study import Study
from aphash.report import omissions
from aphash.report.claims import (
    AIRCRAFT,
    CARS,
    CLAIMS,
    FULL_SIZE,
    Claim,
    Contrast,
    Setting,
    gain,
    lead,
)
from aphash.report.evidence import CONFIDENCE, NOTABLE, Interval, verdict
from aphash.report.markup import markdown_table, markdown_text
from aphash.report.measured import SINGLE_SEED, Finding, Measured

WAITING = "not measured yet"
FURTHER = [
    lead("csq"),
    lead("orthohash"),
    gain("Refining the image over B3", "refine-image", over=""),
]
WINDOWS = {
    "zoom": "The zoom",
    "same-size": "A centre crop of the zoom's mean size",
    "usual": "The usual centre crop, 7/8 of each side",
}
COVERAGE = {
    "covered": "Covers the box (% of images)",
    "box_inside": "Share of the box inside (%)",
    "iou": "IoU (%)",
    "window_area": "Share of the image (%)",
}


def _table(rows: Any) -> str:
    cells = pd.DataFrame(rows)
    return markdown_table(cells) if len(cells) else f"{WAITING.capitalize()}.\n"


class Replication:
    def __init__(self, root: Path) -> None:
        self.reports = root / "reports"
        self.studies = {
            name: Study(name) if (root / "studies" / name).exists() else None
            for name in (AIRCRAFT, CARS, FULL_SIZE)
        }
        self.measured = {name: Measured(self.studies[name]) for name in (AIRCRAFT, CARS)}
        self.spread = self.measured[AIRCRAFT].seed_spread()
        costs = self.reports / "costs.json"
        self.costs = json.loads(costs.read_bytes()) if costs.exists() else {}

    def find(self, study: str, contrast: Contrast, score: str = "map") -> Finding | None:
        return self.measured[study].find(contrast, self.spread, score)

    def judge(self, claim: Claim) -> tuple[str, str]:
        """What was measured, and the verdict."""
        found = [f for c in claim.contrasts if (f := self.find(claim.study, c, claim.score))]
        if len(found) < len(claim.contrasts):
            return "–", WAITING

        def room(finding: Finding) -> float:
            return min(finding.interval.low - claim.above, claim.below - finding.interval.high)

        weakest = min(found, key=room)
        among = f"; the weakest of {len(found)}" if len(found) > 1 else ""
        ruling = verdict([f.interval for f in found], above=claim.above, below=claim.below)
        return f"{weakest.label}: {weakest}{among}", ruling

    def judge_savings(self) -> tuple[str, str]:
        """A timing's interval runs from the least to the most favourable pair of repeats."""
        if not (searches := self.costs.get("searches")):
            return "–", WAITING
        sizes, savings, speeds = self.costs["bytes"], [], []
        for search in searches:
            floats, codes = search["seconds"]["floats"], search["seconds"]["codes"]
            ends = min(floats) - max(codes), max(floats) - min(codes)
            savings.append(Interval(median(floats) - median(codes), *ends))
            speeds.append(median(floats) / median(codes))
        savings.append(Interval(*[sizes["floats"] - sizes["codes"]] * 3))
        smaller = sizes["floats"] / sizes["codes"]
        measured = f"{smaller:,.0f} times smaller, and at least {int(min(speeds)):,} times faster"
        return measured, verdict(savings)

    def verdicts(self) -> pd.DataFrame:
        savings = "Codes cut storage and search time against float features"
        rows = [(claim.source, claim.text, *self.judge(claim)) for claim in CLAIMS]
        rows.append(("Introduction", savings, *self.judge_savings()))
        return pd.DataFrame(rows, columns=["Source", "The paper's claim", "Measured", "Verdict"])

    def on_both_sets(self, contrasts: list[Contrast]) -> str:
        return _table(
            {"Difference in mAP": contrast.label}
            | {study: self.find(study, contrast) or "–" for study in (AIRCRAFT, CARS)}
            for contrast in contrasts
        )

    def details(self) -> str:
        return _table(
            {
                "Claim": "" if place else claim.text,
                "Difference": contrast.label,
                "Measured": self.find(claim.study, contrast, claim.score) or "–",
            }
            for claim in CLAIMS
            if len(claim.contrasts) > 1
            for place, contrast in enumerate(claim.contrasts)
        )

    def study_table(self, study: str, number: int) -> str:
        path = self.reports / study / f"tables/table{number}.md"
        return path.read_text("utf-8") if path.exists() else f"{study}: {WAITING}.\n"

    def zoom(self) -> str:
        if not (path := self.reports / AIRCRAFT / "zoom.csv").exists():
            return _table([])
        whole = list(self.measured[AIRCRAFT].runs.get(Setting(), {}))
        scores = pd.read_csv(path)
        means = scores[scores.run.isin(whole)].groupby("window", sort=False)[list(COVERAGE)].mean()
        named = means.round(1).rename(index=WINDOWS, columns=COVERAGE)
        return _table(named.rename_axis("Window").reset_index())

    def part_costs(self) -> str:
        parts = self.costs.get("parts", [])
        return _table(
            {"Network": part["label"]}
            | {
                heading: f"{1000 * part[key]:.1f} ({part[key] / parts[0][key]:.2f}×)"
                for key, heading in (("train", "Training (ms)"), ("encode", "Encoding (ms)"))
            }
            for part in parts
        )

    def searches(self) -> str:
        return _table(
            {
                "Queries × database": f"{search['queries']:,} × {search['database']:,}",
                "Stored as": kind,
                "Database (MB)": f"{search['database'] * self.costs['bytes'][kind] / 1e6:,.2f}",
                "Search (ms)": f"{1000 * median(seconds):,.1f}",
            }
            for search in self.costs.get("searches", [])
            for kind, seconds in search["seconds"].items()
        )

    def unfinished(self) -> str:
        counts = [
            f"{len(study.params.runs) - len(study.finished_runs())} of {len(study.params.runs)}"
            f" in {markdown_text(name)}"
            for name, study in self.studies.items()
            if study and len(study.finished_runs()) < len(study.params.runs)
        ]
        return f"\n**Runs still missing:** {'; '.join(counts)}.\n" if counts else ""

    def page(self) -> str:
        verdicts, spread = self.verdicts(), self.spread
        tally = Counter(verdicts.Verdict).most_common()
        template = files("aphash.report").joinpath("replication.md").read_text("utf-8")
        return template.format(
            unfinished=self.unfinished(),
            tally="; ".join(f"{ruling}, {count}" for ruling, count in tally),
            verdicts=markdown_table(verdicts, text=True),
            confidence=f"{CONFIDENCE:.0%}",
            notable=f"{NOTABLE:g}",
            single=SINGLE_SEED,
            spread=f"a standard deviation of {spread.variance**0.5:.1f}" if spread else WAITING,
            details=self.details(),
            aircraft=[self.study_table(AIRCRAFT, number) for number in (1, 2, 3, 4)],
            cars=self.study_table(CARS, 1),
            full_size=self.study_table(FULL_SIZE, 1),
            further=self.on_both_sets(FURTHER),
            lead=self.on_both_sets(omissions.LEAD_PARTS),
            zoom=self.zoom(),
            ties=[_table(omissions.tie_orders(self.measured[s])) for s in (AIRCRAFT, CARS)],
            confusions=[_table(omissions.confusions(self.measured[s])) for s in (AIRCRAFT, CARS)],
            hardware=markdown_text(self.costs.get("hardware", WAITING)),
            part_costs=self.part_costs(),
            searches=self.searches(),
        )


def write_replication(root: Path) -> None:
    (root / "reports/README.md").write_bytes(Replication(root).page().encode())
