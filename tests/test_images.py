import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from aphash import InputError, load_image

RED, WHITE = (220, 20, 20), (255, 255, 255)


def marked():
    """Blue, with a red top-left corner."""
    image = Image.new("RGB", (96, 64), (20, 20, 220))
    image.paste(RED, (0, 0, 32, 32))
    return image


def assert_is_marked(image):
    assert (image.mode, image.size) == ("RGB", (96, 64))
    assert np.abs(np.asarray(image).astype(int) - np.asarray(marked())).mean() < 8


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("CMYK", "JPEG"), ("P", "PNG"), ("P", "GIF")]
    + [("RGB", kind) for kind in ("MPO", "WEBP", "AVIF", "HEIF", "TIFF", "BMP")],
)
def test_formats_are_read_whatever_the_file_is_called(tmp_path, mode, kind):
    marked().convert(mode, palette=Image.Palette.ADAPTIVE).save(tmp_path / "红 a,b.JPG", kind)
    assert_is_marked(load_image(tmp_path / "红 a,b.JPG"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [(2, "FLIP_LEFT_RIGHT"), (3, "ROTATE_180"), (6, "ROTATE_90"), (8, "ROTATE_270")],
)
def test_rotated_photos_come_upright(tmp_path, kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    marked().transpose(Image.Transpose[stored]).save(tmp_path / "a", kind, exif=exif.tobytes())
    assert_is_marked(load_image(tmp_path / "a"))


@pytest.mark.parametrize("suffix", ["png", "tif"])
def test_sixteen_bit_grey_is_scaled(tmp_path, suffix):
    Image.fromarray(np.array([[0, 257 * 100, 65535]], np.uint16)).save(tmp_path / f"a.{suffix}")
    assert np.asarray(load_image(tmp_path / f"a.{suffix}"))[0, :, 1].tolist() == [0, 100, 255]


@pytest.mark.parametrize(
    ("mode", "colour", "options"),
    [
        ("RGBA", (*RED, 0), {}),
        ("LA", (9, 0), {}),
        ("RGB", RED, {"transparency": RED}),
        ("P", 0, {"transparency": 0}),
        ("L", 9, {"transparency": 9}),
        ("I;16", 900, {"transparency": 900}),
    ],
)
def test_transparency_turns_white(tmp_path, mode, colour, options):
    Image.new(mode, (2, 2), colour).save(tmp_path / "a.png", **options)
    assert load_image(tmp_path / "a.png").getpixel((0, 0)) == WHITE


def test_a_jpeg_may_be_decoded_smaller(tmp_path):
    Image.new("RGB", (1600, 1200)).save(tmp_path / "a.jpg")
    assert load_image(tmp_path / "a.jpg", at_least=224).size == (400, 300)


def test_unreadable_files_are_named_with_the_cause(tmp_path):
    Image.effect_noise((99, 99), 50).save(tmp_path / "cut.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "cut.jpg").read_bytes()[:2000])
    (tmp_path / "text.jpg").write_text("hello")
    for name, cause in (("cut", "truncated"), ("text", "not an image"), ("gone", "No such file")):
        with pytest.raises(InputError, match=f"{name}.jpg: .*{cause}"):
            load_image(tmp_path / f"{name}.jpg")


@pytest.mark.parametrize("side", [16_000, 60_000])
def test_the_pixel_limit_is_read_from_the_header(tmp_path, side):
    marked().save(tmp_path / "a.png")
    png = (tmp_path / "a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    (tmp_path / "a.png").write_bytes(png[:12] + header + zlib.crc32(header).to_bytes(4) + png[33:])
    with pytest.raises(InputError, match="250 megapixels"):
        load_image(tmp_path / "a.png")
