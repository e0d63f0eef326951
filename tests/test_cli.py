import json
import logging
import os
import shutil
import subprocess
import sys

import pytest
import torch
from click.testing import CliRunner
from conftest import paint
from PIL import Image

from aphash.app import fitting, methods
from aphash.app.cli import main
from aphash.stored import Stored


@pytest.fixture
def run(photos, monkeypatch):
    monkeypatch.chdir(photos.parent)
    for attribute in ("handlers", "propagate"):  # which the command sets
        logger = logging.getLogger("aphash")
        monkeypatch.setattr(logger, attribute, getattr(logger, attribute))

    def invoke(*arguments, fails=False):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result

    return invoke


def test_from_a_folder_to_a_query_in_three_commands(run, photos):
    assert "Held-out mAP 100.0% at 32 bits (6 queries" in run("fit", "photos", "-o", "m").stdout
    assert "holds 24 photos" in run("index", "m", "photos", "-o", "i").stdout
    queries = [photos / "test/red/6.jpg", "absent.jpg", photos / "test/blue/7.jpg"]
    result = run("search", "i", *queries, "-k", 3, "--json", "--sheet", "out.png")
    assert "absent.jpg" in result.stderr and "skipped 1" in result.stderr
    for entry, label in zip(json.loads(result.stdout), ("red", "blue"), strict=True):
        assert [match["label"] for match in entry["results"]] == [label] * 3
        assert (entry["results"][0]["path"], entry["results"][0]["distance"]) == (entry["query"], 0)
    assert Image.open("out.png").getpixel((300, 150))[0] > 120
    assert "(red)" in run("search", "i", queries[0], "--sheet", "out.png").stdout
    own = paint(photos / "own.png", 0)
    assert "not overwrite" in run("search", "i", own, "--sheet", own, fails=True).stderr
    assert json.loads(run("evaluate", "m", "photos", "--json").stdout)["map"] == pytest.approx(100)


def test_the_test_photos_have_no_part_in_the_model(run, photos, tmp_path):
    weights = []
    for number in (20, 21):
        for label in ("red", "only in test"):
            paint(photos / "test" / label / "6.jpg", number, colour=1)
        with torch.random.fork_rng():
            torch.manual_seed(0)  # the tiny backbone's weights
            assert "1 more are of classes" in run("fit", "photos", "-o", "m").stdout
        weights.append((tmp_path / "m").read_bytes())
    assert weights[0] == weights[1]


def test_a_list_and_flat_folders_hold_photos_out(run, photos, tmp_path):
    rows = [f"{path.relative_to(tmp_path)};{path.parent.name}" for path in photos.glob("train/*/*")]
    (tmp_path / "list.csv").write_text("\n".join(["Path;Label", *rows]), "utf-8-sig")
    for source in ("list.csv", "photos/train"):
        fitted = run("fit", source, "-o", "m").stdout
        assert run("evaluate", "m", source).stdout in fitted and "(3 queries" in fitted
    assert "holds 18" in run("index", "m", "list.csv", "-o", "i").stdout
    for number in range(30):
        paint(photos / f"train/red/more{number}.jpg", number)
    assert "that the model was trained on" in run("evaluate", "m", "photos/train").stderr


def test_the_papers_method_fits(run, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "SIDE", 64)
    monkeypatch.setitem(methods.NETWORK, "weights", "random")
    monkeypatch.setitem(methods.TRAINING, "epochs", 1)
    assert "at 9 bits" in run("fit", "photos", "-o", "m", "--method", "aphash", "--bits", 9).stdout
    assert Stored.load(tmp_path / "m", "model").description["recipe"]["network"]["zoom"]


def test_classes_of_one_photo_fit(run, tmp_path):
    for colour in range(2):
        paint(tmp_path / f"few/{colour}/a.jpg", 0, colour)
    assert "No held-out mAP" in run("fit", "few", "-o", "m").stdout


def test_check_names_what_is_wrong(run, photos):
    shutil.copy(photos / "train/red/0.jpg", photos / "test/red/again\x1b.jpg")
    shutil.copy(photos / "train/red/1.jpg", photos / "train/red/harmless.jpg")
    (photos / "train/blue/empty.jpg").touch()
    result = run("check", "photos")
    assert "    7      3  red" in result.stdout and r"again\x1b.jpg (red, test)" in result.stdout
    assert "3 classes, 26 photos, 1 unreadable, 1 sets" in result.stdout
    assert "empty.jpg" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit nowhere -o m", "no such folder"),
        ("fit empty -o m", "holds no images"),
        ("fit one -o m", "two classes"),
        ("fit photos/train/red -o m", "no labels"),
        ("fit photos/train/red/0.jpg -o m", "neither a folder nor a CSV"),
        ("fit photos -o m --bits 1", "too few"),
        ("fit photos -o m --method beast", "unknown method"),
        ("fit photos -o photos/train/red/0.jpg/m", "0.jpg"),
        ("index nowhere photos -o i", "no such model"),
        ("search photos a.jpg", "not an aphash index"),
        ("study new x photos", "checkout"),
    ],
)
def test_mistakes_get_one_line(arguments, cause, run, tmp_path):
    (tmp_path / "empty").mkdir()
    paint(tmp_path / "one/class/a.jpg", 0)
    (line,) = run(*arguments.split(), fails=True).stderr.splitlines()
    assert cause in line


def test_without_the_network_the_first_fit_says_so(photos, tmp_path):
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    command = [sys.executable, "-m", "aphash", "fit", photos, "-o", tmp_path / "m"]
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "needs the network" in line


@pytest.mark.parametrize(("command", "absent"), [("--help", "numpy"), ("search", "timm")])
def test_commands_import_only_what_they_need(command, absent, run, model):
    run("index", model, "photos", "-o", "i")
    python = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "aphash",
        command,
        "i",
        "photos/test/red/6.jpg",
    ]
    imports = subprocess.run(python, capture_output=True, text=True, check=True).stderr
    names = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "click" in names and not names & {absent, "pandas", "dvc", "fastapi"}
