import shutil
from pathlib import Path

import pytest
import torch
from conftest import write_photo
from torchvision.ops import box_iou

from aphash import InputError
from aphash.data.listing import OFFICIAL_COUNTS
from aphash.pipeline.study import Study
from aphash.report.box_file import read_box_file
from aphash.report.zoom import coverage, read_boxes

ROOT = Path(__file__).parents[1]
HEADER = "path,left,top,right,bottom\n"


def test_overlaps_equal_torchvisions():
    torch.manual_seed(0)
    windows, boxes = torch.rand(2, 200, 2, 2).sort(2).values.flatten(2)
    expected = 100 * box_iou(windows, boxes).diagonal().mean().item()
    assert coverage(windows=windows, boxes=boxes)["iou"] == pytest.approx(expected)


def test_a_window_covers_a_box_that_is_nine_tenths_inside():
    boxes = torch.tensor([[0.0, 0, 0.52, 1], [0, 0, 1, 1], [0.6, 0, 1, 1], [0.1, 0.1, 0.2, 0.2]])
    found = coverage(windows=torch.tensor([0, 0, 0.5, 1]), boxes=boxes)
    assert (found["covered"], found["window_area"]) == (50, 50)
    assert found["box_inside"] == pytest.approx(25 * (0.5 / 0.52 + 0.5 + 0 + 1))


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "a/é.jpg,0,0.25,1,0.5\n",
        "\ufeffBoxes\r\nPath;Top;Left;Right;Bottom;\r\n.\\a\\e\u0301.jpg;0,25;0;1;0,5;\r\n\r\n",
        2 * (HEADER + '"a/é.jpg", 0, .25, 1, .5\n'),
    ],
)
def test_box_files_as_people_save_them(text, tmp_path):
    (tmp_path / "boxes.csv").write_bytes(text.encode())
    assert read_box_file(tmp_path / "boxes.csv") == {"a/é.jpg": (0, 0.25, 1, 0.5)}


def test_a_box_may_reach_just_past_the_image(tmp_path):
    (tmp_path / "boxes.csv").write_text(HEADER + "a.jpg,-0.001,0,1.002,1")
    assert read_box_file(tmp_path / "boxes.csv") == {"a.jpg": (-0.001, 0, 1.002, 1)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a.jpg,0,0,1,1", "no header"),
        (HEADER + "a.jpg,0,0,1", "lacks a number"),
        (HEADER + "a.jpg,10,10,90,90", "fractions"),
        (HEADER + "a.jpg,0,0,nan,1", "fractions"),
        (HEADER + "a.jpg,0,0,1,1\na.jpg,0,0,1,0.5", "second box"),
    ],
)
def test_a_wrong_box_file_is_refused(text, cause, tmp_path):
    (tmp_path / "boxes.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_box_file(tmp_path / "boxes.csv")


@pytest.fixture
def study(tmp_path, monkeypatch):
    """The full aircraft study, in a world where the official set has four images."""
    shutil.copytree(ROOT / "studies/aircraft", tmp_path / "studies/aircraft")
    shutil.copy(ROOT / "data.dvc", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(OFFICIAL_COUNTS, "aircraft", (2, 2, 2))
    return Study("aircraft")


def test_official_boxes_are_fractions_of_the_image_above_its_banner(study):
    root = study.root / "datasets/aircraft"
    for key in "1234":
        write_photo(root / f"images/{key}.jpg", size=(200, 120))
    (root / "images_variant_trainval.txt").write_text("1 a\n2 b")
    (root / "images_variant_test.txt").write_text("3 a\n4 b")
    (root / "images_box.txt").write_text("1 1 1 9 9\n2 1 1 9 9\n3 1 1 200 100\n4 51 26 100 75")
    boxes = read_boxes(study, ["images/4.jpg", "images/3.jpg"])
    assert boxes.tolist() == [[0.25, 0.25, 0.5, 0.75], [0, 0, 1, 1]]
    with pytest.raises(InputError, match=r"has lost images/5\.jpg"):
        read_boxes(study, ["images/5.jpg"])


def test_class_folders_take_their_boxes_from_a_file(study):
    for name in ("train/a/1", "train/b/2", "test/a/3", "test/b/4"):
        write_photo(study.root / f"datasets/aircraft/{name}.jpg")
    with pytest.raises(InputError, match=r"aircraft-boxes\.csv is missing"):
        read_boxes(study, ["test/a/3.jpg"])
    (study.root / "datasets/aircraft-boxes.csv").write_text(HEADER + "test/a/3.jpg,0,0.5,1,1")
    assert read_boxes(study, ["test/a/3.jpg"]).tolist() == [[0, 0.5, 1, 1]]
    with pytest.raises(InputError, match="lacks 1 images"):
        read_boxes(study, ["test/b/4.jpg"])
