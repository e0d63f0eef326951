"""The paper's claims, each as the differences that it predicts."""

from dataclasses import dataclass
from math import inf
from typing import Literal, NamedTuple

from aphash.report.evidence import NOTABLE
from aphash.report.results import PAPER, TITLES

AIRCRAFT, CARS, FULL_SIZE = "aircraft-20", "cars-crops", "aircraft-20-resnet50"
LENGTHS = (16, 32, 64)
RIVALS = ("dch", "dsh", "dpsh", "hashnet")  # the paper names DCH; three stand in for the rest


class Setting(NamedTuple):
    """Runs that differ only in their seeds."""

    method: str = PAPER
    variant: str = ""
    bits: int = 32


@dataclass(frozen=True)
class Contrast:
    """The mean of the first settings less that of the second."""

    label: str
    first: list[Setting]
    second: list[Setting]


@dataclass(frozen=True)
class Claim:
    source: str
    text: str
    contrasts: list[Contrast]
    study: str = AIRCRAFT
    above: float = 0
    below: float = inf
    score: Literal["map", "area"] = "map"


def lead(method: str, bits: int = 32) -> Contrast:
    label = f"Over {TITLES[method]} at {bits} bits"
    return Contrast(label, [Setting(bits=bits)], [Setting(method, bits=bits)])


def gain(label: str, variant: str, *, over: str) -> Contrast:
    return Contrast(label, [Setting(variant=variant)], [Setting(variant=over)])


def _lengthening(short: int, long: int, methods: tuple[str, ...] = (PAPER,)) -> Contrast:
    first, second = ([Setting(method, bits=bits) for method in methods] for bits in (long, short))
    mean = f", the mean of {len(methods)} methods" if len(methods) > 1 else ""
    return Contrast(f"{long} bits over {short}{mean}", first, second)


CLAIMS = [
    Claim(
        "Table 1",
        "Its method is best at every length, on aircraft",
        [lead(method, bits) for bits in LENGTHS for method in RIVALS],
    ),
    Claim(
        "Table 1",
        "Its method is best at every length, on cars",
        [*(lead("dch", bits) for bits in LENGTHS), *map(lead, RIVALS[1:])],
        study=CARS,
    ),
    Claim(
        "Figure 5",
        "Length barely affects its method",
        [_lengthening(16, 32), _lengthening(32, 64), _lengthening(16, 64)],
        above=-NOTABLE,
        below=NOTABLE,
    ),
    Claim("Figure 5", "In general mAP grows with length", [_lengthening(16, 64, (PAPER, *RIVALS))]),
    Claim(
        "Figure 6",
        "Its precision-recall curve encloses the largest area",
        [*map(lead, RIVALS)],
        score="area",
    ),
    Claim(
        "Table 2",
        "The feature pyramid gains much",
        [gain("Feature pyramid over backbone", "feature-pyramid", over="backbone")],
        above=NOTABLE,
    ),
    Claim(
        "Table 2",
        "Attention gains more on top",
        [gain("Both pyramids over feature pyramid", "both-pyramids", over="feature-pyramid")],
    ),
    Claim(
        "Table 3",
        "Dropblock helps",
        [gain("Dropblock over neither", "dropblock-only", over="both-pyramids")],
    ),
    Claim(
        "Table 3",
        "Background removal helps",
        [gain("Background removal over neither", "zoom-only", over="both-pyramids")],
    ),
    Claim(
        "Table 3",
        "Dropblock helps more than background removal",
        [gain("Dropblock over background removal", "dropblock-only", over="zoom-only")],
    ),
    Claim(
        "Table 4",
        "The classification loss matters most",
        [gain("Classification over quantisation", "classification-only", over="quantisation-only")],
    ),
    Claim(
        "Table 4",
        "Tanh is a large gain over sign",
        [gain("Tanh over sign", "", over="sign")],
        above=NOTABLE,
    ),
]
