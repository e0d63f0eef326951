import numpy as np
import pytest
from conftest import write_photo
from PIL import Image
from scipy.io import savemat

from aphash import InputError, load_image
from aphash.data import listing
from aphash.data.listing import list_photos
from aphash.data.prepare import Data, prepare
from aphash.data.splits import assign_roles
from aphash.settings import Evaluation

GREEN = (0, 200, 0)


def summary(root, **options):
    return [(p.split, p.label, p.path.name) for p in list_photos(root, **options)[0]]


def prepared(root, **options):
    return prepare(root, Data(source="", side=64, **options), root.parent / "prepared")


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A folder for a data set, in a world where the official sets are tiny."""
    for name in listing.OFFICIAL_COUNTS:
        monkeypatch.setitem(listing.OFFICIAL_COUNTS, name, (2, 2, 2))
    (tmp_path / "photos").mkdir()
    return tmp_path / "photos"


def write_text(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def test_class_folders_pass_over_system_files(root):
    for name in ("Train/red shoe/a, b.JPG", "Train/鞋/2020/c.png", "Test/red shoe/d.jpg"):
        write_photo(root / name)
    for name in ("鞋/._c.png", "鞋/Thumbs.db", "__MACOSX/a.jpg", ".ipynb_checkpoints/a.jpg"):
        write_text(root / "Train" / name, "junk")
    (root / "Train/鞋/loop").symlink_to(root / "Train/鞋")
    assert summary(root) == [
        ("train", "red shoe", "a, b.JPG"),
        ("train", "鞋", "c.png"),
        ("test", "red shoe", "d.jpg"),
    ]


def test_folders_left_by_an_archive_are_entered(root):
    write_photo(root / "set/set/train/a/1.jpg"), write_photo(root / "set/set/test/a/2.jpg")
    assert summary(root) == [("train", "a", "1.jpg"), ("test", "a", "2.jpg")]


def test_a_seed_splits_each_class(root):
    for name in [f"{label}/{n}.jpg" for label in ("bus", "train") for n in range(10)] + [
        "one/0.jpg"
    ]:
        write_photo(root / name)
    tested = [label for split, label, _ in summary(root) if split == "test"]
    assert tested == ["bus"] * 3 + ["train"] * 3
    assert summary(root, seed=1) == summary(root, seed=1) != summary(root, seed=2)
    assert {label for _, label, _ in summary(root, classes=["bus"])} == {"bus"}
    with pytest.raises(InputError, match="no class 'tram'"):
        summary(root, classes=["tram"])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([], "no images"),
        (["a.jpg"], "no labels"),
        (["a/1.jpg", "a/2.jpg"], "at least two classes"),
        (["train/a/1.jpg", "train/b/1.jpg", "test/1.jpg"], "test: its images have no labels"),
        (["test/a/1.jpg"], "no train/"),
        (["Training/a/1.jpg", "Validation/a/1.jpg"], "Training/, but no train/"),
    ],
)
def test_unusable_folders_name_the_cause(root, files, message):
    for name in files:
        write_photo(root / name)
    with pytest.raises(InputError, match=message):
        prepared(root)


def test_preparing_names_every_unreadable_file_and_keeps_rows_aligned(root, caplog):
    write_photo(root / "a/2.png", GREEN), write_photo(root / "b/2.png", (0, 0, 9))
    write_text(root / "a/1.png", ""), write_text(root / "b/3.jpg", "junk")
    for split in ("train", "test"):
        (root.parent / "split").mkdir(exist_ok=True)
        (root.parent / "split" / split).symlink_to(root)
    data = prepared(root.parent / "split")
    assert all(part in caplog.text for part in ("a/1.png", "b/3.jpg", "skipped 4"))
    assert data.pixels[:, 0, 0].tolist() == [[*GREEN], [0, 0, 9]] * 2
    assert (data.labels.tolist(), data.is_test.tolist()) == ([0, 1] * 2, [False, False, True, True])

    assert prepared(root.parent / "split").fingerprint == data.fingerprint
    with pytest.raises(InputError, match="needs the official lists"):
        prepared(root, crop_to_box=True)
    write_photo(root / "a/2.png", (1, 2, 3))
    assert prepared(root.parent / "split").fingerprint != data.fingerprint


def test_aircraft_keeps_ids_cuts_banners_and_crops(root):
    folder, ids = root / "fgvc-aircraft-2013b/data", ["0034309", "02", "03", "04"]
    write_text(folder / "images_variant_trainval.txt", "0034309 F/A-18\r\n02 Falcon 900\r\n\r\n")
    write_text(folder / "images_variant_test.txt", "03 F/A-18\n04 Falcon 900")
    write_text(folder / "images_box.txt", "".join(f"{key} 41 41 60 100\n" for key in ids))
    (folder / "images").mkdir()
    image = Image.new("RGB", (200, 120), "white")
    image.paste(GREEN, (20, 20, 80, 100)), image.paste("black", (0, 100, 200, 120))
    for key in ids:
        image.save(folder / f"images/{key}.jpg", "PNG")

    data = prepared(root)
    assert data.classes == ["F-A-18", "Falcon 900"] and data.paths[0].endswith("/0034309.jpg")
    assert (data.pixels[0, -1, -1] == 255).all()
    assert (prepared(root, crop_to_box=True).pixels == GREEN).all()
    assert len(summary(root, classes=["F/A-18"])) == 2

    (folder / "images/03.jpg").unlink()
    with pytest.raises(InputError, match=r"1 listed images are missing.*03\.jpg"):
        summary(root)
    write_text(folder / "images_variant_test.txt", "04 Falcon 900")
    with pytest.raises(InputError, match="1 test images; the official aircraft set has"):
        summary(root)


def test_cub(root):
    lists = {
        "classes": ["001.Gull", "002.Tern"],
        "images": [f"x/{n}.jpg" for n in range(4)],
        "image_class_labels": "1212",
        "train_test_split": "0011",
        "bounding_boxes": ["1.0 2.0 10.0 20.0"] * 4,
    }
    for name, values in lists.items():
        text = "".join(f"{key} {value}\n" for key, value in enumerate(values, 1))
        write_text(root / f"CUB_200_2011/{name}.txt", text)
    for name in lists["images"]:
        write_photo(root / "CUB_200_2011/images" / name)
    assert summary(root)[:3:2] == [("train", "001.Gull", "2.jpg"), ("test", "001.Gull", "0.jpg")]
    assert list_photos(root)[0][0].box == (1, 2, 11, 22)


CARS = [(s, label, f"{n}.jpg") for s in ("train", "test") for n, label in ((2, "A"), (1, "C-V"))]


def write_cars_mat(path, *, labelled=True):
    fields = ["bbox_x1", "bbox_y1", "bbox_x2", "bbox_y2", "fname", "class"][: 5 + labelled]
    rows = [(1, 1, 30, 20, f"{n}.jpg", n)[: len(fields)] for n in (1, 2)]
    path.parent.mkdir(exist_ok=True)
    savemat(path, {"annotations": np.array(rows, [(field, object) for field in fields])})


@pytest.mark.parametrize("folder", ["cars_{0}", "cars_{0}/cars_{0}"])
def test_cars_with_its_devkit(root, folder):
    for split, _, name in CARS:
        write_photo(root / folder.format(split) / name)
    write_cars_mat(root / "devkit/cars_train_annos.mat")
    write_cars_mat(root / "devkit/cars_test_annos.mat", labelled=False)
    savemat(root / "devkit/cars_meta.mat", {"class_names": np.array(["C/V", "A"], object)})
    with pytest.raises(InputError, match="test images have no labels"):
        summary(root)
    write_cars_mat(root / "cars_test_annos_withlabels.mat")
    assert summary(root) == CARS


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        (
            "class_id,class_name\n1,C/V\n2,A",
            "image_name,a,b,c,d,label\n{}.jpg,1,1,9,9,1\n2.jpg,1,1,9,9,2",
        ),
        (
            "\ufeffC/V\r\nA\r\n",
            "\ufeffCars\r\n\r\n{}.jpg;1;1;9;9;1\r\n;;;;;\r\n2.jpg; 1;1;9;9;2\r\n",
        ),
    ],
)
def test_cars_with_csv_lists(root, names, rows):
    write_text(root / "names.csv", names)
    for split, _, name in CARS:
        write_photo(root / f"cars_{split}" / name)
        write_text(root / f"anno_{split}.csv", rows.format(1))
    assert summary(root) == CARS
    write_text(root / "anno_test.csv", "1.jpg;1;1;1.484;9;1")
    with pytest.raises(InputError, match=r"anno_test\.csv: the row 1\.jpg"):
        summary(root)
    write_text(root / "anno_test.csv", rows.format(7))
    with pytest.raises(InputError, match="lists do not match the files"):
        summary(root)


def test_renumbered_cars_are_refused(root):
    write_text(root / "names.csv", "A")
    for split in ("train", "test"):
        write_text(root / f"anno_{split}.csv", "".join(f"{n}.jpg,1,1,90,90,1\n" for n in range(9)))
        for n in range(9):
            write_photo(root / f"cars_{split}/{n}.jpg", size=(40 + n, 30))
    with pytest.raises(InputError, match="boxes fall outside"):
        summary(root)


@pytest.mark.parametrize("protocol", ["standard", "held-out-database", "unseen-classes"])
@pytest.mark.parametrize("score_on", ["test", "validation"])
def test_roles_keep_apart_what_they_should(protocol, score_on):
    labels, is_test = np.arange(160) % 8, np.arange(160) >= 120
    roles = assign_roles(labels, is_test, Evaluation(protocol=protocol, score_on=score_on))
    assert not is_test[roles.train].any() and not is_test[roles.database].any()
    assert (is_test[roles.query] == (score_on == "test")).all()
    assert not set(roles.query) & {*roles.train, *roles.database}
    assert set(roles.train).isdisjoint(roles.database) == (protocol != "standard")
    unseen = set(labels[roles.query]) - set(labels[roles.train])
    assert unseen == ({3, 7} if protocol == "unseen-classes" else set())


@pytest.mark.parametrize("size", [128, 256, 512])
def test_a_jpeg_is_prepared_nearly_as_if_it_were_decoded_in_full(size, tmp_path):
    cells = np.random.default_rng(0).integers(0, 256, (64, 64), dtype=np.uint8)
    path = tmp_path / "photos/a/0.jpg"
    write_photo(path.parents[1] / "b/0.jpg")
    Image.fromarray(cells).resize((size, size), Image.Resampling.BICUBIC).save(write_photo(path))
    prepared = prepare(tmp_path / "photos", Data(source="", side=64), tmp_path / "prepared")
    exact = Image.open(path).convert("RGB").resize((64, 64), Image.Resampling.BILINEAR)
    hasty = load_image(path, at_least=64)
    ours, theirs = (
        np.abs(np.asarray(exact, float) - p).mean() for p in (prepared.pixels[0], hasty)
    )
    assert ours < theirs / 2
