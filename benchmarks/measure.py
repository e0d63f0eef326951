"""Timing, and printing what was timed."""

import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

WARM_UP_STEPS = 4


def alone[Result](function: Callable[..., Result], *arguments: Any) -> Result:
    """Call it in a fresh process, so that no contender inherits another's allocator settings."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def timed[Result](function: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = function()
    return time.perf_counter() - started, result


def warm_seconds(function: Callable[[], Any], repeats: int = 7) -> float:
    function()
    return median(timed(function)[0] for _ in range(repeats))


def step_seconds(losses: Iterable[Any], steps: int) -> float:
    """The mean after warming up. Reading a loss waits for the device, so only two are read."""
    remaining = iter(losses)
    float(list(islice(remaining, WARM_UP_STEPS))[-1])
    return timed(lambda: float(list(islice(remaining, steps))[steps - 1]))[0] / steps


def peak_gigabytes() -> float:
    # Not getrusage, whose peak a child inherits from its parent.
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((int(x.split()[1]) / 1e6 for x in lines if "VmHWM" in x), float("nan"))


def show(what: str, value: float, unit: str, *, least: float = 0, most: float = 0) -> None:
    target = ""
    if least or most:
        met = value >= least if least else value <= most
        target = f"target {'≥' if least else '≤'} {least or most:g}: {'met' if met else 'MISSED'}"
    print(f"  {what:<62}{value:>9.2f} {unit:<9}{target}".rstrip(), flush=True)
