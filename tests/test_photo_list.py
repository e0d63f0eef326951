import pytest

from aphash import InputError
from aphash.app.catalogue import labelled_photos
from aphash.app.photo_list import read_photo_list
from aphash.data.photo import names_in

EXPECTED = [("a/red shoe.jpg", "007"), ("b/鞋, 2.jpg", "F/A-18, late")]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    photos = read_photo_list(tmp_path / "list.csv")
    names = names_in(tmp_path / "list.csv", photos)
    return [(name, photo.label) for name, photo in zip(names, photos, strict=True)]


@pytest.mark.parametrize(
    "text",
    [
        'path,label\na/red shoe.jpg,007\n"b/鞋, 2.jpg","F/A-18, late"',
        "\ufeffPath;LABEL\r\na/red shoe.jpg;007\r\n;\r\nb/鞋, 2.jpg;F/A-18, late\r\n",
        "A, b, c, d\n\nlabel\tpath\n007\ta\\red shoe.jpg\nF/A-18, late\tb\\鞋, 2.jpg\n",
        "No;File name;Class;\n1; a/red shoe.jpg ;007;\n"
        "2;b/鞋, 2.jpg;F/A-18,\xa0late;\n3;a/red shoe.jpg;007",
        "a/red shoe.jpg;007\nb/鞋, 2.jpg;F/A-18, late",
    ],
)
def test_lists_read_the_same_however_they_are_saved(text, tmp_path):
    assert read(tmp_path, text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,colour\nshoe,red", "no header row"),
        ("", "no header row"),
        ("path,label", "lists no photos"),
        ("path,label\na.jpg,red, dark", "wider than the header"),
        ("path,label\n,red", "has no path"),
        ("path,label\na.jpg,red\na.jpg,blue", "another label"),
        ("path,label,split\na.jpg,red,later", "train or test"),
        ('path,label\na.jpg,"red\nb.jpg,blue\n', "quotation mark"),
    ],
)
def test_faulty_lists_are_named(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_another_encoding_is_named(tmp_path):
    with pytest.raises(InputError, match="not UTF-8"):
        read(tmp_path, "path,label\né.jpg,a", "cp1252")


def test_a_split_column_is_kept_and_labels_are_required(tmp_path):
    read(tmp_path, "path,label,Split\na.jpg,x,TEST\nb.jpg,x,train\nc.jpg,x,train")
    photos = labelled_photos(tmp_path / "list.csv")
    assert [photo.path.name for photo in photos if photo.split == "test"] == ["a.jpg"]
    read(tmp_path, "path,label\na.jpg,x\nb.jpg")
    with pytest.raises(InputError, match="1 photos have no label"):
        labelled_photos(tmp_path / "list.csv")
