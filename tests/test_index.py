import errno
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import job_for, paint, tiny_recipe
from filelock import FileLock
from PIL import Image

import aphash
from aphash import InputError, PhotoIndex, build_index
from aphash.app.catalogue import list_any
from aphash.app.indexing import Indexed
from aphash.app.journal import Journal
from aphash.best.model import BestModel
from aphash.run import execute
from aphash.stored import FORMAT_VERSIONS


@pytest.fixture
def index(model, photos):
    assert build_index(model, photos, photos.with_name("index")) == Indexed(24, 24, 0, 0)
    return photos.with_name("index")


def test_every_photo_and_its_smaller_copy_find_it_first(index, photos):
    opened = PhotoIndex(index)
    for path in photos.rglob("*.jpg"):
        first, second = opened.search(path, 2)
        assert (first.path, first.label, first.distance) == (path, path.parent.name, 0)
        assert second.label == first.label
        assert opened.search(aphash.load_image(path).reduce(2), 1)[0].path == path
    assert len(opened.search(path, 10**9)) == 24


def test_a_sideways_copy_is_turned_upright(index, photos, tmp_path):
    path, exif = photos / "train/red/3.jpg", Image.Exif()
    exif[0x0112] = 6
    Image.open(path).rotate(90, expand=True).save(tmp_path / "phone.jpg", exif=exif)
    for query in (tmp_path / "phone.jpg", Image.open(tmp_path / "phone.jpg")):
        assert PhotoIndex(index).search(query)[0].path == path


def test_a_studys_checkpoint_is_a_model(dataset, photos, tmp_path):
    job = job_for(tiny_recipe(epochs=1), dataset, tmp_path)
    execute(job)
    build_index(job.model, photos, tmp_path / "index")
    matches, attention = PhotoIndex(tmp_path / "index").search_and_explain(
        photos / "test/red/7.jpg"
    )
    assert matches[0].path == photos / "test/red/7.jpg" and attention.shape == (8, 8)


def test_an_update_encodes_only_what_is_new_and_equals_a_fresh_index(model, index, photos, caplog):
    red = photos / "train/red"
    paint(red / "new.png", 50)
    times = (red / "0.jpg").stat()
    paint(red / "0.jpg", 51)
    os.utime(red / "0.jpg", ns=(times.st_atime_ns, times.st_mtime_ns))
    (red / "1.jpg").unlink()
    (red / "2.jpg").rename(photos / "loose.jpg")
    (red / "cut.jpg").write_bytes((red / "3.jpg").read_bytes()[:700])
    assert build_index(model, photos, index) == Indexed(24, 2, 2, 1)
    assert "cut.jpg" in caplog.text and "skipped 1" in caplog.text
    assert build_index(model, photos, index).encoded == 0

    build_index(model, photos, index.with_name("fresh"))
    updated, fresh = (PhotoIndex(path) for path in (index, index.with_name("fresh")))
    for query in (red / "0.jpg", photos / "loose.jpg"):
        assert updated.search(query, 1)[0].path == fresh.search(query, 1)[0].path == query
    assert updated.search(photos / "loose.jpg")[0].label is None


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_an_index_moves_with_its_photos(move, model, album, tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    build_index(model, shutil.copytree(album, old / "photos"), old / "indexes/index")
    move(old, new)
    query = new / "photos/train/red/0.jpg"
    assert PhotoIndex(new / "indexes/index").search(query)[0].path == query
    assert build_index(model, new / "photos", new / "indexes/index") == Indexed(24, 0, 0, 0)


def test_an_index_moved_alone_still_finds_its_photos(index, photos, tmp_path):
    (tmp_path / "elsewhere/photos").mkdir(parents=True)
    query = photos / "train/red/0.jpg"
    assert PhotoIndex(index.rename(tmp_path / "elsewhere/index")).search(query)[0].path == query


def test_a_missing_unmounted_or_other_folder_leaves_the_index_alone(model, index, photos, album):
    before = index.read_bytes()
    with pytest.raises(InputError, match="holds the photos of"):
        build_index(model, album, index)
    shutil.rmtree(photos)
    with pytest.raises(InputError, match="no such folder"):
        build_index(model, photos, index)
    photos.mkdir()
    with pytest.raises(InputError, match="mounted"):
        build_index(model, photos, index)
    (photos / "a.jpg").touch()
    with pytest.raises(InputError, match="none of its photos"):
        build_index(model, photos, index)
    assert index.read_bytes() == before


def test_a_linked_folder_that_is_unmounted_is_not_dropped(model, index, photos, tmp_path):
    paint(tmp_path / "disk/a.jpg", 60)
    (photos / "more").symlink_to(tmp_path / "disk")
    assert build_index(model, photos, index).photos == 25
    (tmp_path / "disk").rename(tmp_path / "away")
    with pytest.raises(InputError, match=r"more .*mounted"):
        build_index(model, photos, index)
    assert len(PhotoIndex(index)) == 25


def test_another_model_a_second_writer_and_foreign_files_are_refused(model, index, photos):
    before = index.read_bytes()
    aphash.fit(photos, index.with_name("other"), bits=16)
    with pytest.raises(InputError, match="another model"):
        build_index(index.with_name("other"), photos, index)
    with FileLock(index.with_name(".index.lock")), pytest.raises(InputError, match="is writing"):
        build_index(model, photos, index)
    for output in (photos, photos / "train/red/0.jpg", model):
        with pytest.raises(InputError, match="will not overwrite"):
            build_index(model, photos, output)
    with pytest.raises(InputError, match="will not overwrite"):
        aphash.fit(photos, index)
    assert index.read_bytes() == before


def test_a_full_disk_leaves_the_old_index_and_keeps_the_work(model, index, photos, monkeypatch):
    def fill(path, content):
        with path.open("wb") as file:
            file.write(content[:1000])
        raise OSError(errno.ENOSPC, "No space left on device")

    paint(photos / "new.jpg", 70)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", fill)
        build_index(model, photos, index)
    assert len(PhotoIndex(index)) == 24
    assert build_index(model, photos, index) == Indexed(25, 0, 0, 0)


def test_an_interrupted_first_indexing_resumes_past_a_torn_entry(model, photos, monkeypatch):
    index, append, restore = photos.with_name("index"), Journal.append, BestModel.restore

    def in_tens(stored):
        viewer = restore(stored)
        viewer.batch_size = 10
        return viewer

    def tear(journal, entries):
        append(journal, entries)
        journal.path.write_bytes(journal.path.read_bytes()[:-200] + bytes(120))
        raise KeyboardInterrupt

    monkeypatch.setattr(BestModel, "restore", in_tens)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Journal, "append", tear)
        build_index(model, photos, index)
    assert not index.exists()
    assert build_index(model, photos, index) == Indexed(24, 16, 0, 0)
    opened = PhotoIndex(index)
    assert all(opened.search(path, 1)[0].path == path for path in photos.rglob("*.jpg"))


def test_a_newer_or_damaged_index_is_named(index, monkeypatch):
    monkeypatch.setitem(FORMAT_VERSIONS, "index", 0)
    with pytest.raises(InputError, match="newer aphash"):
        PhotoIndex(index)
    index.write_bytes(index.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        PhotoIndex(index)


@pytest.mark.parametrize(
    ("names", "labels"),
    [
        (["a.jpg", "cat/b.jpg", "cat/old/c.jpg"], ["", "cat", "cat"]),
        (["set/test/cat/a.jpg", "set/train/dog/a.jpg"], ["cat", "dog"]),
        (["bus/a.jpg", "train/a.jpg"], ["bus", "train"]),
    ],
)
def test_labels_come_from_class_folders(names, labels, tmp_path):
    for name in names:
        paint(tmp_path / name, 0)
    np.testing.assert_equal([photo.label for photo in list_any(tmp_path)], labels)
