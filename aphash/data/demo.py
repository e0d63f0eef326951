"""Drawing the demo set: airliners whose variants differ only in small parts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from aphash.settings import Settings

Colour = tuple[int, ...]
Points = Sequence[tuple[float, float]]
OVERSAMPLING = 2  # Pillow draws polygons without anti-aliasing


class Variant(Settings):
    engines: Literal["wing", "four", "rear"]
    tail: Literal["low", "high"]
    winglets: bool
    upper_deck: bool


class Demo(Settings):
    seed: int
    side: int
    train_per_class: int
    test_per_class: int
    variants: dict[str, Variant]


def _colour(random: np.random.Generator, low: Colour | int, high: Colour | int) -> Colour:
    return tuple(random.integers(low, high, 3).tolist())


def _pod(x: float, y: float, length: float, height: float) -> Points:
    """A rectangle with rounded ends."""
    turn = np.linspace(0, 2 * np.pi, 24)
    across, down = (np.sign(wave) * np.abs(wave) ** 0.5 for wave in (np.cos(turn), np.sin(turn)))
    return list(zip(x + across * length / 2, y + down * height / 2, strict=True))


def _parts(variant: Variant, random: np.random.Generator) -> list[tuple[Points, Colour]]:
    """Back to front. The aircraft reaches from x = -1 (tail) to 1 (nose), and y points down."""
    body, wing = _colour(random, 200, 256), (int(random.integers(110, 170)),) * 3
    livery, engine, glass = _colour(random, 0, 200), _colour(random, 20, 130), (25, 30, 45)
    parts: list[tuple[Points, Colour]] = []

    engines = {"wing": [0.3], "four": [0.24, 0.46], "rear": []}[variant.engines]
    for reach in (-0.85, 1):  # the far wing, then the near one
        parts += [(_pod(0.4 - 0.7 * y, reach * y, 0.3, 0.14), engine) for y in engines]
        tip = 0.68 * reach
        parts.append(([(0.34, 0), (-0.28, tip), (-0.42, tip), (-0.12, 0)], wing))
        if variant.winglets:
            fin = [
                (-0.24, tip + 0.02),
                (-0.42, tip - 0.22),
                (-0.54, tip - 0.22),
                (-0.44, tip + 0.02),
            ]
            parts.append((fin, livery))

    parts.append(([(-0.58, -0.08), (-0.88, -0.52), (-1.02, -0.52), (-0.92, -0.05)], livery))
    if variant.upper_deck:
        parts.append((_pod(0.48, -0.13, 0.7, 0.22), body))
    nose = [(0.78, -0.11), (0.92, -0.05), (1, 0.03), (0.94, 0.09), (0.78, 0.12)]
    parts.append(([(-1, -0.09), (-0.7, -0.11), *nose, (-0.55, 0.12), (-1, -0.02)], body))
    if random.random() < 0.6:
        parts.append((_pod(0.1, 0.06, 1.5, random.uniform(0.02, 0.07)), livery))
    windows = [(x, -0.03) for x in np.arange(-0.55, 0.75, 0.08)]
    windows += [(x, -0.16) for x in np.arange(0.24, 0.75, 0.08) if variant.upper_deck]
    parts += [(_pod(x, y, 0.035, 0.045), glass) for x, y in windows]
    parts.append((_pod(0.86, -0.03, 0.1, 0.04), glass))

    y = -0.52 if variant.tail == "high" else -0.03
    stabiliser = [(-0.74, y), (-1.02, y + 0.17), (-1.12, y + 0.17), (-1, y), (-1.1, y - 0.13)]
    parts.append(([*stabiliser, (-1.01, y - 0.13)], wing))
    if variant.engines == "rear":
        parts.append((_pod(-0.58, 0.02, 0.32, 0.15), engine))
    return parts


def _scenery(side: int, random: np.random.Generator) -> Image.Image:
    sky = _colour(random, (90, 130, 170), (170, 200, 250))
    image = Image.new("RGB", (side, side), sky)
    pen = ImageDraw.Draw(image)
    for _ in range(random.integers(2, 9)):
        x, y, length, height = side * random.uniform((0, 0, 0.15, 0.04), (1, 0.8, 0.5, 0.14))
        pen.polygon(_pod(x, y, length, height), (int(random.integers(170, 250)),) * 3)
    image = image.filter(ImageFilter.BoxBlur(side / 60))

    pen, horizon = ImageDraw.Draw(image), side * random.uniform(0.65, 1.05)
    pen.rectangle((0, horizon, side, 2 * side), _colour(random, (60, 90, 50), (130, 150, 110)))
    for _ in range(random.integers(3, 12)):
        x, width, height = side * random.uniform((0, 0.02, 0.02), (1, 0.14, 0.2))
        pen.rectangle((x, horizon - height, x + width, horizon), _colour(random, 70, 190))
    return image


def draw_aircraft(variant: Variant, side: int, random: np.random.Generator) -> Image.Image:
    canvas = side * OVERSAMPLING
    image = _scenery(canvas, random)
    size, angle = random.uniform(0.32, 0.45), random.uniform(-0.3, 0.3)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    pose = size * np.diag([random.choice([-1, 1]), random.uniform(0.85, 1.15)]) @ turn
    centre = 0.5 + random.uniform(-1, 1, 2) * (0.48 - size, 0.12)
    pen = ImageDraw.Draw(image)
    for points, colour in _parts(variant, random):
        placed = canvas * (np.array(points) @ pose + centre)
        pen.polygon(placed.ravel().tolist(), colour, outline=tuple(c * 2 // 3 for c in colour))
    return image.reduce(OVERSAMPLING)


def draw_demo(demo: Demo, folder: Path) -> None:
    """Write class folders under `train/` and `test/`."""
    for place, (name, variant) in enumerate(demo.variants.items()):
        for number in range(demo.train_per_class + demo.test_per_class):
            split = "train" if number < demo.train_per_class else "test"
            path = folder / split / name / f"{number:03}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            random = np.random.default_rng([demo.seed, place, number])
            draw_aircraft(variant, demo.side, random).save(path, quality=90)
