"""A study's finished runs, grouped by setting, as evidence on contrasts."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np

from aphash.codes import Codes
from aphash.pipeline.study import Study
from aphash.report.claims import Contrast, Setting
from aphash.report.evidence import Interval, Scores, Spread, difference, seed_spread
from aphash.report.results import rank

SINGLE_SEED = "‡"


@dataclass(frozen=True)
class Finding:
    label: str
    interval: Interval
    single_seed: bool

    def __str__(self) -> str:
        return f"{self.interval} {SINGLE_SEED}" if self.single_seed else str(self.interval)


class Measured:
    """Only runs under the study's own protocol. A study that the checkout lacks has none."""

    def __init__(self, study: Study | None) -> None:
        self.runs: dict[Setting, dict[str, Codes]] = defaultdict(dict)
        self.scores = cache(self._scores)
        if study is None:
            return
        for name in study.finished_runs():
            run = study.params.runs[name]
            if study.params.recipe(name).evaluation == study.params.evaluation:
                setting = Setting(run.method, run.variant, run.bits)
                self.runs[setting][name] = Codes.load(study.codes(name))

    def _scores(self, setting: Setting, score: str) -> Scores:
        rankings = map(rank, self.runs[setting].values())
        per_query = [r.pr_areas() if score == "area" else r.average_precisions() for r in rankings]
        return 100 * np.stack(per_query)

    def seed_spread(self) -> Spread | None:
        """Ablations are left out: a crippled loss may vary far more than a whole method."""
        return seed_spread(self.scores(s, "map") for s in self.runs if not s.variant)

    def find(
        self, contrast: Contrast, borrowed: Spread | None, score: str = "map"
    ) -> Finding | None:
        """None until every setting has a run, and the spread between seeds is known."""
        settings = contrast.first + contrast.second
        if borrowed is None or not self.runs.keys() >= set(settings):
            return None
        first, second = (
            [self.scores(setting, score) for setting in side]
            for side in (contrast.first, contrast.second)
        )
        single = any(len(self.runs[setting]) == 1 for setting in settings)
        return Finding(contrast.label, difference(first, second, borrowed), single)
