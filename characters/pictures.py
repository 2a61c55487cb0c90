"""Turns an upload into a portrait or an entry's picture: its pixels, and nothing else of it."""

import math
import os
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO

from PIL import (
    Image,
    ImageCms,
    ImageOps,
    JpegImagePlugin,
    PngImagePlugin,
    UnidentifiedImageError,
)

from characters.errors import BadInput

# Safari turns a HEIC photo into a JPEG only if the field lists its types, and not for "image/*".
ACCEPT = "image/jpeg,image/png,image/webp,image/gif,image/avif"
MOST_BYTES = 20 * 2**20
MOST_WITH_A_FORM = MOST_BYTES + 2**17
TOO_LARGE = "That picture is too large: the limit is 20 MB."
LARGE_SIDE, SMALL_SIDE = 512, 96
MOST_ZOOM = 4
# An entry's picture, and its copy for the log. The bytes keep a campaign's file fit to upload.
WHOLE_SIDE, WHOLE_SMALL_SIDE, MOST_WHOLE_BYTES = 1600, 480, 200_000

# These keep one upload under 200 MB. A JPEG is decoded at a fraction of its size, and a WebP or an
# AVIF is held four times over.
_MOST_MEGAPIXELS = {"JPEG": 80, "PNG": 17, "GIF": 17, "WEBP": 6, "AVIF": 6}
_LONGEST_SIDE = 20_000
_WEBP_SIDE = 16_383
_PIXELS_WANTED = 2_000_000
# A JPEG that is stored in several passes is held whole, at two bytes for each sample. Pillow tells
# of the progressive ones, and libjpeg reads this variable and gives up on any other.
_MOST_JPEG_MEGABYTES = 120
os.environ["JPEGMEM"] = f"{_MOST_JPEG_MEGABYTES + 5}M"
# Image editors leave megabytes of their history in a PNG's text.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY = 12 * 2**20

_HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif", b"ftypmsf")
_SAVE_SMALLER = "Save a smaller copy, or take a screenshot of it."


@dataclass(frozen=True)
class Crop:
    """Which square shows. From 0 to 1, `x` and `y` slide it from one edge to the other."""

    zoom: float = 1
    x: float = 0.5
    y: float = 0.5

    def box(self, width: int, height: int) -> tuple[float, float, float, float]:
        side = max(min(width, height) / self.zoom, 1)
        left, top = (width - side) * self.x, (height - side) * self.y
        return left, top, min(left + side, width), min(top + side, height)


@dataclass(frozen=True)
class Picture:
    """The same picture in two sizes, as WebP."""

    large: bytes
    small: bytes


def read_picture(upload: bytes, crop: Crop | None = None) -> Picture:
    """This takes up to a second or two, so call it before taking a campaign's lock."""
    crop = crop or Crop()
    with _refusing(upload):
        image, profile = _decoded(upload, crop.zoom)
        box = crop.box(*image.size)
        side = min(round(box[2] - box[0]), LARGE_SIDE)
        square = image.resize((side, side), Image.Resampling.LANCZOS, box, reducing_gap=3)
        square = _in_srgb(square, profile)
    return Picture(_webp(square, LARGE_SIDE), _webp(square, SMALL_SIDE))


def read_whole_picture(upload: bytes) -> Picture:
    """Uncropped. A busy one loses some quality, and then some size, until it is small enough."""
    with _refusing(upload):
        image, profile = _decoded(upload, MOST_ZOOM)
        image.thumbnail((WHOLE_SIDE, WHOLE_SIDE), Image.Resampling.LANCZOS)
        image = _in_srgb(image, profile)
    large, side = _webp(image, WHOLE_SIDE, quality=80), max(image.size)
    while len(large) > MOST_WHOLE_BYTES:
        large = _webp(image, side, quality=55)
        side = round(side * min(math.sqrt(MOST_WHOLE_BYTES / len(large)), 0.9))
    return Picture(large, _webp(image, WHOLE_SMALL_SIDE))


def from_base64(written: str) -> bytes:
    """A picture in a file. Line breaks and the start of a data address are allowed."""
    try:
        return b64decode("".join(written.rpartition(",")[2].split()), validate=True)
    except ValueError as error:
        raise BadInput("this is not base64.") from error


def preview_of(upload: bytes) -> bytes:
    """The whole picture as a small WebP, for its user to pick the square from.

    Browsers differ from each other, and from Pillow, in what they can show and in how they turn it.
    """
    with _refusing(upload):
        image, profile = _decoded(upload, MOST_ZOOM)
        shrink = max(math.sqrt(image.width * image.height / _PIXELS_WANTED), 1)
        return _webp(_in_srgb(image, profile), min(round(max(image.size) / shrink), _WEBP_SIDE))


@contextmanager
def _refusing(upload: bytes) -> Iterator[None]:
    """Turns whatever goes wrong in reading an upload into its cause."""
    if len(upload) > MOST_BYTES:
        raise BadInput(TOO_LARGE)
    try:
        yield
    except BadInput:
        raise
    except UnidentifiedImageError as error:
        if upload[4:11] in _HEIC_BRANDS:
            raise BadInput(
                "That is a HEIC photo, which Fivefold cannot read. Save or share it as a JPEG, "
                "or take a screenshot of it."
            ) from error
        raise BadInput("That is not a JPEG, PNG, WebP, AVIF or GIF picture.") from error
    except Image.DecompressionBombError as error:
        raise BadInput(f"That picture has too many pixels. {_SAVE_SMALLER}") from error
    # Pillow's decoders raise many kinds of error on a damaged file.
    except Exception as error:
        raise BadInput("That picture is cut off or damaged. Save it again.") from error


def _decoded(upload: bytes, zoom: float) -> tuple[Image.Image, bytes | None]:
    """The picture upright, no larger than this zoom needs, and its colour profile."""
    image: Image.Image = Image.open(BytesIO(upload), formats=list(_MOST_MEGAPIXELS))
    _check_size(image)
    shrink = max(
        min(image.size) / (LARGE_SIDE * zoom),
        math.sqrt(image.width * image.height / _PIXELS_WANTED),
    )
    image.draft(None, (math.ceil(image.width / shrink), math.ceil(image.height / shrink)))
    image.load()
    profile = image.info.get("icc_profile")
    if image.width * image.height > 4 * _PIXELS_WANTED:
        # Each step below makes a copy. The smoothing at the end hides that this one skips pixels.
        half = (math.ceil(image.width / 2), math.ceil(image.height / 2))
        image = image.resize(half, Image.Resampling.NEAREST)
    return _in_eight_bits(_upright(image)), profile


def _check_size(image: Image.Image) -> None:
    """From its header alone."""
    # A phone's JPEG opens as MPO, which is a kind of JPEG.
    kind = "JPEG" if isinstance(image, JpegImagePlugin.JpegImageFile) else str(image.format)
    pixels, most = image.width * image.height, _MOST_MEGAPIXELS[kind]
    if isinstance(image, JpegImagePlugin.JpegImageFile) and image.info.get("progressive"):
        samples = [across * down for _, across, down, _ in image.layer]
        kind, most = "progressive JPEG", _MOST_JPEG_MEGABYTES * max(samples) // (2 * sum(samples))
    if pixels > most * 10**6 or max(image.size) > _LONGEST_SIDE:
        raise BadInput(
            f"That picture is {image.width:,} by {image.height:,} pixels. Such a {kind} may have "
            f"{most} megapixels, and {_LONGEST_SIDE:,} pixels on a side. {_SAVE_SMALLER}"
        )


def _upright(image: Image.Image) -> Image.Image:
    # The pixels are good even where the EXIF is not. Pillow turns them before it rewrites that.
    with suppress(Exception):
        ImageOps.exif_transpose(image, in_place=True)
    return image


def _in_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        # Converting would clip 16-bit grey to white.
        return image.point(lambda value: value / 256).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image if image.mode in (mode, "CMYK", "L") and mode == "RGB" else image.convert(mode)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile:
        # Browsers too ignore a profile that is damaged, or is for another kind of picture.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return (
                ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode=mode) or image
            )
    return image.convert(mode)


def _webp(image: Image.Image, longest_side: int, quality: int = 85) -> bytes:
    """The pixels alone, with no place or date."""
    image.info = {}
    image.thumbnail((longest_side, longest_side), Image.Resampling.LANCZOS)
    image.save(file := BytesIO(), "WEBP", quality=quality)
    return file.getvalue()
