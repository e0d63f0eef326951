import shutil

import numpy as np
import pytest
from PIL import Image

import aphash
from aphash.best.recipe import PRESETS
from aphash.best.settings import Features
from aphash.data.prepare import Data, prepare
from aphash.settings import Job, Network, Recipe, Training

PAPER = dict.fromkeys(
    ["pyramid", "spatial_attention", "channel_attention", "dropblock", "zoom"], True
)
TINY_FEATURES = Features(pretrained=False, side=28)


def network_settings(**switches):
    return Network(backbone="resnet18", weights="random", **switches)


def tiny_recipe(loss="aphash", network=PAPER, **train):
    train = {
        "epochs": 3,
        "batch_size": 8,
        "lr": 1e-3,
        "smallest_crop": 0.8,
        "device": "cpu",
    } | train
    return Recipe(bits=12, loss=loss, network=network_settings(**network), train=Training(**train))


def job_for(recipe, dataset, folder):
    return Job(
        name="test",
        recipe=recipe,
        dataset=dataset,
        recovery=folder / "recovery",
        model=folder / "model.safetensors",
        codes=folder / "codes.npz",
        record=folder / "record.json",
    )


def write_photo(path, colour=(200, 30, 30), size=(40, 30)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", size, colour).save(path)
    return path


@pytest.fixture(scope="session")
def dataset(tmp_path_factory):
    """Three classes of tinted noise; 17 training images, which leaves a last batch of one."""
    folder, random = tmp_path_factory.mktemp("data"), np.random.default_rng(0)
    for split, count in (("train", 17), ("test", 6)):
        for number in range(count):
            pixels = random.integers(0, 150, (64, 64, 3), dtype=np.uint8)
            pixels[..., number % 3] += 100
            path = folder / "photos" / split / "rgb"[number % 3] / f"{number}.png"
            path.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(path)
    prepare(folder / "photos", Data(source="", side=64), folder / "prepared")
    return folder / "prepared"


def paint(path, number, colour=0):
    """A smooth picture of its own for each number, tinted by its class."""
    pixels = np.random.default_rng([number, colour]).integers(0, 130, (3, 4, 3), dtype=np.uint8)
    pixels[..., colour] += 120
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).resize((120, 90), Image.Resampling.BICUBIC).save(path)
    return path


@pytest.fixture(scope="session", autouse=True)
def tiny_preset():
    """So that `fit` needs no download and little time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(PRESETS, "fast", TINY_FEATURES)
        yield


@pytest.fixture(scope="session")
def album(tmp_path_factory):
    """Three classes, each of six training and two test photos."""
    folder = tmp_path_factory.mktemp("album") / "photos"
    for colour, label in enumerate(("red", "green, 绿", "blue")):
        for number in range(8):
            paint(
                folder / ("train" if number < 6 else "test") / label / f"{number}.jpg",
                number,
                colour,
            )
    return folder


@pytest.fixture(scope="session")
def model(album):
    aphash.fit(album, album.with_name("model"))
    return album.with_name("model")


@pytest.fixture
def photos(album, tmp_path):
    return shutil.copytree(album, tmp_path / "photos")
