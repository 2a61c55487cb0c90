import random
import struct
import zlib
from contextlib import suppress
from io import BytesIO

import pytest
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

from characters.errors import BadInput
from characters.pictures import MOST_BYTES, Crop, preview_of, read_picture
from tests.pictures import BLUE, GREEN, RED, WHITE, corners, quarters, saved

UPRIGHT = [RED, GREEN, BLUE, WHITE]
ANOTHER_FRAME = {"save_all": True, "append_images": [ImageOps.mirror(quarters())]}
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
AS_SAVED = {
    "JPEG": saved(quarters(), "JPEG"),
    "progressive JPEG": saved(quarters(), "JPEG", progressive=True),
    "a phone's JPEG with a second picture": saved(quarters(), "MPO", **ANOTHER_FRAME),
    "CMYK": saved(quarters().convert("CMYK"), "JPEG"),
    "a profile for another kind": saved(quarters().convert("CMYK"), "JPEG", icc_profile=SRGB),
    "a damaged profile": saved(quarters(), "JPEG", icc_profile=b"not a profile"),
    "damaged EXIF": saved(quarters(), "JPEG", exif=b"Exif\0\0not a TIFF header"),
    "a PNG with damaged EXIF": saved(quarters(), exif=b"not a TIFF header"),
    "palette": saved(quarters().quantize()),
    "animated PNG": saved(quarters(), **ANOTHER_FRAME),
    "animated GIF": saved(quarters(), "GIF", **ANOTHER_FRAME),
    "animated WebP": saved(quarters(), "WEBP", **ANOTHER_FRAME),
    "AVIF": saved(quarters(), "AVIF"),
    "animated AVIF": saved(quarters(), "AVIF", **ANOTHER_FRAME),
    "wide": saved(quarters((1600, 400))),
    "a motion photo, with a film after it": saved(quarters(), "JPEG") + b"ftypmp42" * 999,
}


def opened(picture):
    return Image.open(BytesIO(picture))


@pytest.mark.parametrize("kind", AS_SAVED)
def test_a_picture_is_read_however_it_was_saved(kind):
    picture = read_picture(AS_SAVED[kind])
    assert corners(picture.large) == corners(picture.small) == UPRIGHT
    assert (opened(picture.large).size, opened(picture.small).size) == ((400, 400), (96, 96))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF"])
@pytest.mark.parametrize(("orientation", "turn"), [(3, 180), (6, 90), (8, 270)])
def test_it_is_turned_upright_before_the_square_is_cut(kind, orientation, turn):
    exif = Image.Exif()
    exif[0x0112] = orientation
    upload = saved(quarters((400, 800)).rotate(turn, expand=True), kind, exif=exif)
    assert corners(read_picture(upload).large) == UPRIGHT
    assert corners(read_picture(upload, Crop(y=0)).large) == [RED, GREEN] * 2


@pytest.mark.parametrize("kind", AS_SAVED)
def test_a_preview_gives_the_same_portrait_and_holds_only_pixels(kind):
    preview = preview_of(AS_SAVED[kind])
    assert corners(preview) == corners(read_picture(preview).large) == UPRIGHT
    assert not opened(preview).info.keys() & {"exif", "xmp", "icc_profile"}


@pytest.mark.parametrize("size", [(4000, 3000), (20_000, 100), (1, 20_000)])
def test_the_preview_of_a_large_picture_is_small_and_is_taken(size):
    preview = preview_of(saved(Image.new("RGB", size, RED), "JPEG"))
    assert opened(preview).width * opened(preview).height < 2_010_000
    assert set(corners(read_picture(preview).large)) == {RED}


def test_the_square_can_be_zoomed_into_any_corner():
    upload = saved(quarters((3000, 2000)), "JPEG")
    crops = [read_picture(upload, Crop(2, x, y)).large for y in (0, 1) for x in (0, 1)]
    assert [set(corners(crop)) for crop in crops] == [{colour} for colour in UPRIGHT]
    assert opened(crops[0]).size == (512, 512)
    assert opened(read_picture(saved(Image.new("1", (1, 3))), Crop(4, 1, 1)).large).size == (1, 1)


def test_a_large_png_keeps_its_way_up():
    exif = Image.Exif()
    exif[0x0112] = 3
    upload = saved(quarters((3000, 3000)).quantize().rotate(180), exif=exif)
    assert corners(read_picture(upload).large) == UPRIGHT


def test_sixteen_bit_grey_stays_grey():
    picture = read_picture(saved(Image.new("I;16", (9, 9), 0x8000)))
    assert opened(picture.large).getpixel((4, 4)) == pytest.approx((128,) * 3, abs=3)


@pytest.mark.parametrize(
    "upload",
    [
        saved(Image.new("RGBA", (9, 9), (*RED, 0))),
        saved(Image.new("LA", (9, 9))),
        saved(Image.new("P", (9, 9)), "GIF", transparency=0),
        saved(Image.new("RGB", (9, 9), RED), transparency=RED),
        saved(Image.new("RGBA", (9, 9)), icc_profile=SRGB),
    ],
    ids=["RGBA", "grey", "GIF", "one colour", "with a profile"],
)
def test_what_is_transparent_stays_so(upload):
    assert opened(read_picture(upload).large).getpixel((4, 4))[3] == 0


def test_a_colour_profile_is_applied():
    swapped = SRGB.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    picture = read_picture(saved(quarters(), icc_profile=swapped))
    assert corners(picture.large) == [BLUE, GREEN, RED, WHITE]


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_nothing_but_pixels_is_kept(kind):
    exif = Image.Exif()
    exif[0x010E] = "12 Secret Street"
    exif.get_ifd(0x8825)[1] = "N"
    upload = saved(quarters(), kind, exif=exif, xmp=b"Secret", comment="Secret", icc_profile=SRGB)
    assert b"Secret" in upload
    for picture in vars(read_picture(upload + b"Secret")).values():
        # One chunk of pixels fills the file.
        assert picture[12:20] == b"VP8 " + struct.pack("<I", len(picture) - 20)


def claiming(width, height):
    """A PNG's header with no pixels to match."""
    png, header = saved(quarters()), b"IHDR" + struct.pack(">II5B", width, height, 8, 2, 0, 0, 0)
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def jpeg_claiming(width, height, **options):
    jpeg = saved(quarters((401, 401)), "JPEG", **options)
    return jpeg.replace(struct.pack(">HH", 401, 401), struct.pack(">HH", height, width), 1)


def with_text(megabytes):
    text = PngImagePlugin.PngInfo()
    for number in range(megabytes):
        text.add_text(f"note {number}", "a" * 10**6, zip=True)
    return saved(quarters(), pnginfo=text)


REFUSED = {
    "empty": (b"", "not a JPEG"),
    "SVG": (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG"),
    "TIFF": (saved(quarters(), "TIFF"), "not a JPEG"),
    "HEIC": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC photo.*as a JPEG"),
    "too many bytes": (saved(quarters()).ljust(MOST_BYTES + 1), "20 MB"),
    "a large PNG": (claiming(7000, 7000), "7,000 by 7,000.*17 megapixels"),
    "a long PNG": (claiming(1, 9_000_000), "20,000 pixels on a side"),
    "a vast PNG": (claiming(90_000, 90_000), "too many pixels"),
    "a large JPEG": (jpeg_claiming(9000, 9000), "80 megapixels"),
    "a large progressive JPEG": (
        jpeg_claiming(6000, 6000, progressive=True, subsampling=0),
        "progressive JPEG may have 20 megapixels",
    ),
    "text that swells": (with_text(20), "damaged"),
    **{
        f"half a {kind}": (saved(Image.effect_noise((99, 99), 50), kind)[:2000], "cut off")
        for kind in ("JPEG", "PNG", "GIF", "WEBP")
    },
}


@pytest.mark.parametrize("kind", REFUSED)
def test_anything_else_is_refused_with_its_cause(kind):
    upload, cause = REFUSED[kind]
    with pytest.raises(BadInput, match=cause):
        read_picture(upload)


@pytest.mark.filterwarnings("ignore")
def test_a_damaged_file_is_read_or_refused():
    dice, read = random.Random(5), 0
    small = [saved(quarters((8, 8)), kind) for kind in ("JPEG", "PNG", "GIF", "WEBP")]
    for upload in map(bytearray, small * 40):
        upload[dice.randrange(len(upload))] = dice.randrange(256)
        with suppress(BadInput):
            read += opened(read_picture(bytes(upload)).large).format == "WEBP"
    assert 0 < read < 160
