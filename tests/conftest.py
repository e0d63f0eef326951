import numpy as np
import pytest
from PIL import Image

from aphash.data.prepare import Data, prepare
from aphash.settings import Job, Network, Recipe, Training

PAPER = dict.fromkeys(
    ["pyramid", "spatial_attention", "channel_attention", "dropblock", "zoom"], True
)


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
