"""Pictures made on the spot, as cameras and editors save them."""

from io import BytesIO

from PIL import Image

from characters.actions.looks import set_portrait
from characters.pictures import read_picture

RED, GREEN, BLUE, WHITE = (220, 30, 30), (30, 200, 30), (30, 30, 220), (250, 250, 250)


def quarters(size=(400, 400)):
    """Red and green above, blue and white below."""
    image = Image.new("RGB", (2, 2))
    image.putdata([RED, GREEN, BLUE, WHITE])
    return image.resize(size, Image.Resampling.NEAREST)


def saved(image, kind="PNG", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def plain(colour=RED):
    return saved(Image.new("RGB", (64, 64), colour))


def corners(picture):
    """Which of the four colours is nearest in each quarter."""
    image = Image.open(BytesIO(picture)).convert("RGB")
    spots = [(x * image.width // 4, y * image.height // 4) for y in (1, 3) for x in (1, 3)]

    def nearest(pixel):
        distances = {
            sum(abs(a - b) for a, b in zip(pixel, colour, strict=True)): colour
            for colour in (RED, GREEN, BLUE, WHITE)
        }
        return distances[min(distances)] if min(distances) < 60 else pixel

    return [nearest(image.getpixel(spot)) for spot in spots]


def give_portrait(person, character, colour=RED):
    set_portrait(person.member, character, read_picture(plain(colour)))
    return character.portrait_id
