import pytest
import torch
from torchvision.ops import box_iou

from aphash import InputError
from aphash.report.box_file import read_box_file
from aphash.report.zoom import coverage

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
