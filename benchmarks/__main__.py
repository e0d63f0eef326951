import argparse
import tempfile
from importlib import import_module
from pathlib import Path

PARTS = ("scoring", "hamming", "app", "training", "costs", "pipeline", "accuracy")

parser = argparse.ArgumentParser(prog="python -m benchmarks")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--study", help="by default aircraft-20, or the demo if its images are missing")

if __name__ == "__main__":
    from aphash import hardware
    from aphash.pipeline.study import Study, find_root

    arguments = parser.parse_args()
    default = "aircraft-20" if (find_root() / "datasets/aircraft-20").exists() else "demo"
    study, device = Study(arguments.study or default), hardware.choose_device()
    print(f"{hardware.describe(device)}, {hardware.choose_dtype(device)}; images of {study.name}")
    for part in arguments.only:
        with tempfile.TemporaryDirectory() as work:
            import_module(f"benchmarks.{part}").run(study, Path(work))
