"""What each part of the network costs, and what codes save. Writes reports/costs.json."""

import json
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import faiss
import numpy as np

from aphash import HammingIndex, hardware
from aphash.data.prepare import Data, prepare
from aphash.data.prepared import Prepared
from aphash.encode import Encoder
from aphash.model.pyramid import WIDTH
from aphash.pipeline.study import Study
from aphash.report.claims import AIRCRAFT
from aphash.train import Trainer
from benchmarks.measure import alone, show, timed

PARTS = {
    "backbone": "Backbone",
    "feature-pyramid": "+ feature pyramid",
    "both-pyramids": "+ attention pyramid",
    "dropblock-only": "+ second stage, with dropblock",
    "aphash": "+ background removal",
    "refine-image": "Refining the image instead of B3",
}
TURNS, REPEATS = 11, 5
BITS, FEATURES, NEAREST = 32, 6 * WIDTH, 10
SEARCHES = ((8041, 8144), (1000, 100_000))  # queries, database; the first is the size of Cars


def _parts(folder: Path) -> list[dict[str, Any]]:
    """Seconds an image. The networks take turns, so that a slow moment slows them all."""
    data, params, jobs = Prepared(folder), Study(AIRCRAFT).params, {}
    for part in PARTS:
        recipe = params.recipe(f"{part}-32-s0")
        trainer = Trainer(recipe, data, np.arange(len(data.labels)))
        encoder = Encoder(trainer.network, trainer.device, trainer.dtype)
        steps, size = trainer.steps(recipe.train.epochs - 1), trainer.batch_size  # at the full side
        jobs[part, "train"] = lambda steps=steps: float(next(steps))
        jobs[part, "encode"] = partial(encoder.encode, data.pixels, np.arange(size))
    _, *turns = ({key: timed(job)[0] / size for key, job in jobs.items()} for _ in range(TURNS))
    return [
        {"label": label} | {k: median(turn[part, k] for turn in turns) for k in ("train", "encode")}
        for part, label in PARTS.items()
    ]


def _search(queries: int, database: int) -> dict[str, Any]:
    features = np.random.default_rng(0).standard_normal((queries + database, FEATURES), np.float32)
    floats, codes = faiss.IndexFlatIP(FEATURES), features[:, :BITS] >= 0
    floats.add(features[queries:])
    jobs = {
        "floats": partial(floats.search, features[:queries], NEAREST),
        "codes": partial(HammingIndex(codes[queries:]).search, codes[:queries], NEAREST),
    }
    seconds = {kind: [timed(job)[0] for _ in range(1 + REPEATS)][1:] for kind, job in jobs.items()}
    return {"queries": queries, "database": database, "seconds": seconds}


def run(study: Study, work: Path) -> None:
    prepare(study.photos(), Data(source="", side=224), work)
    parts = alone(_parts, work)
    searches = [alone(_search, *sizes) for sizes in SEARCHES]
    print("Each part's cost")
    for part in parts:
        show(f"{part['label']}: training", 1000 * part["train"], "ms/image")
        show(f"{part['label']}: encoding", 1000 * part["encode"], "ms/image")
    for search in searches:
        for kind, seconds in search["seconds"].items():
            show(
                f"{search['queries']} queries in {search['database']} {kind}", median(seconds), "s"
            )

    device = hardware.choose_device()
    facts = hardware.facts(device, hardware.choose_dtype(device))
    costs = {
        "format_version": 1,
        "hardware": f"{facts['hardware']}, {facts['precision']}",
        "parts": parts,
        "bytes": {"floats": 4 * FEATURES, "codes": BITS // 8},
        "searches": searches,
    }
    (study.root / "reports/costs.json").write_bytes(json.dumps(costs, indent=1).encode() + b"\n")
