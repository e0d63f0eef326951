"""The one image loader."""

import os
import warnings
from typing import IO

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from aphash.errors import InputError, first_line

PIXEL_LIMIT = 250_000_000  # phones make up to 200 megapixels
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "GIF", "BMP", "TIFF", "PPM", "JPEG2000")
SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".webp", ".avif", ".heic", ".heif", ".hif"}
    | {".gif", ".bmp", ".tif", ".tiff", ".ppm", ".pgm", ".jp2"}
)

pillow_heif.register_heif_opener()
if Image.MAX_IMAGE_PIXELS is not None:  # Pillow's own limit is below a phone's photograph
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, PIXEL_LIMIT)
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning, module="PIL")


def load_image(path: str | os.PathLike[str] | IO[bytes], *, at_least: int = 0) -> Image.Image:
    """Read a photograph as an upright RGB image, with transparency composited on white.

    With `at_least`, a JPEG may be decoded smaller, which is much faster, but with no side below it.
    Raises InputError, naming the file and the cause, if it cannot be read.
    """
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else "the image"
    try:
        with Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > PIXEL_LIMIT:
                raise Image.DecompressionBombError
            if at_least:
                image.draft(None, (at_least, at_least))
            return upright_rgb(image)
    except Image.DecompressionBombError:
        raise InputError(f"{name}: over the limit of {PIXEL_LIMIT // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise InputError(f"{name}: not an image in a known format") from None
    except Exception as error:  # decoders raise almost any type on damaged data
        cause = getattr(error, "strerror", None) or first_line(error)
        raise InputError(f"{name}: {cause}") from error


def least_side_for(side: int) -> int:
    """For `square`. A JPEG decoded any smaller comes out sharper, which a network notices."""
    return 2 * side


def square(image: Image.Image, side: int) -> Image.Image:
    """Squashed, as the paper's network receives it."""
    return image.resize((side, side), Image.Resampling.BILINEAR)


def upright_rgb(image: Image.Image) -> Image.Image:
    """Turns `image` itself, to spare a copy of a large photograph."""
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I") or image.mode == "F":
        image = _to_eight_bits(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep grey at 255 instead of scaling it."""
    values = np.nan_to_num(np.asarray(image))
    usual_white = 1 if image.mode == "F" else 65535
    grey = (values.clip(min=0) * (255 / max(usual_white, values.max()))).round().astype(np.uint8)
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)
