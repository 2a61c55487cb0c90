"""A newcomer's way from an invite to a character with a face, and to their first rolls."""

from base64 import b64encode

import pytest
from PIL import Image
from playwright.sync_api import expect

from characters.pictures import MOST_BYTES
from tests.browser.chromium import (
    adjust,
    button,
    cards,
    expect_live,
    follow,
    link,
    look,
    picture,
    slow_down,
)
from tests.browser.party import opened
from tests.pictures import BLUE, GREEN, RED, WHITE, corners, quarters, saved

SCREEN = {"width": 360, "height": 740}
GIVE = """([how, data]) => {
  const files = new DataTransfer();
  files.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], "me.png"));
  const given = { bubbles: true, cancelable: true, clipboardData: files, dataTransfer: files };
  document.body.dispatchEvent(new (how === "paste" ? ClipboardEvent : DragEvent)(how, given));
}"""
UNCOVERED = """(buttons) => buttons.filter((one) => {
  const { x, bottom } = one.getBoundingClientRect();
  return one.contains(document.elementFromPoint(x + 20, bottom - 3));
}).length"""


def portrait_on(page, visitor):
    return corners(visitor.http.get(page.locator("#heading img").get_attribute("src")).content)


def test_from_an_invite_to_the_first_karma_offer(devices, party):
    page = devices.phone(viewport=SCREEN)
    slow_down(page, 200)
    page.goto(f"/join/{party.campaign['invite_code']}/")
    page.locator("[name=display_name]").first.fill("Sam")
    follow(button(page, "Join"))
    follow(link(page, "Build a character"))
    follow(page.get_by_role("link", name="Captain Okoro"))
    follow(button(page, "Create character"))
    expect(page.locator("#heading")).to_contain_text("A star pilot")
    expect(page.locator("#about")).to_contain_text("Hums while the alarms")

    okoro = page.url.split("/")[-2]
    party.gm.api("POST", f"/characters/{okoro}/pools", {"name": "Karma", "change": 5})
    adjust(page).get_by_label("Real dice").check()
    button(page, "Adjust").tap()

    def roll(*faces):
        before = cards(page).count()
        button(page, "Roll Handy").tap()
        for face in faces:
            page.locator(f"dialog[open] button:has([data-face='{face}'])").tap()
        expect(cards(page)).to_have_count(before + 1)

    for faces, words in (((6, 4), "A 6 counts as 0"), ((2, 2), "Doubles"), ((2, 3), "6 → 5 → 4")):
        roll(*faces)
        expect(page.locator(".lesson .why")).to_contain_text(words)
        expect(page.locator(".lesson .why")).to_be_in_viewport(ratio=1)
    expect(button(page, "Spend 2 Karma")).to_be_in_viewport(ratio=1)
    look(page, "first-lesson")
    page.set_viewport_size({"width": 375, "height": 553})
    for part in (page.locator(".lesson .why"), button(page, "Spend 2 Karma")):
        expect(part).to_be_in_viewport(ratio=1)
    page.set_viewport_size(SCREEN)
    page.get_by_text("Got it").tap()
    assert page.locator(".roll-buttons button").evaluate_all(UNCOVERED) == 7
    page.reload()
    expect(page.locator(".lesson")).to_be_hidden()

    roll(2, 4)
    expect(page.locator(".lesson")).to_have_count(0)
    button(page, "More about this roll").tap()
    expect(page.locator("#editor")).to_contain_text("8 → 6 → 5 → 4 costs 3 Karma")
    expect(page.locator("#editor .ladder")).to_be_visible()
    look(page, "why")


@pytest.mark.parametrize("how", ["choose", "drop", "paste"])
def test_the_square_that_is_shown_is_the_one_that_is_kept(devices, party, how):
    party.pat.roll(party.wren)
    others = party.olus_phone
    page = opened(devices.laptop(party.pat), party.sheet_path)
    follow(link(page, "Portrait"))
    upload = saved(quarters((1200, 800)))
    if how == "choose":
        file = {"name": "me.png", "mimeType": "image/png", "buffer": upload}
        page.get_by_label("Choose a picture").set_input_files(file)
    else:
        page.evaluate(GIVE, [how, b64encode(upload).decode()])
    page.get_by_label("Zoom").fill("2")
    easel = page.locator(".easel .face")
    expect(easel.locator("img")).to_have_js_property("complete", True)
    assert corners(easel.screenshot()) == [RED, GREEN, BLUE, WHITE]
    easel.hover()
    page.mouse.down()
    box = easel.bounding_box()
    page.mouse.move(box["x"] - 200, box["y"] + box["height"] / 2, steps=5)
    page.mouse.up()
    assert corners(easel.screenshot()) == [GREEN, GREEN, WHITE, WHITE]
    page.get_by_role("radio", name="Pink").check()
    follow(button(page, "Save"))
    expect_live(page)
    assert portrait_on(page, party.pat) == [GREEN, GREEN, WHITE, WHITE]
    face = cards(others).first.locator(".face[data-colour='7'] img")
    expect(face).to_have_js_property("naturalWidth", 96)


def turned(kind, **options):
    return saved(quarters().rotate(90), kind, **options)


SIDEWAYS = Image.Exif()
SIDEWAYS[0x0112] = 6
TURNED = {
    "a JPEG turned only in XMP": turned("JPEG", xmp=b'<x tiff:Orientation="6"/>'),
    "a WebP turned in EXIF": turned("WEBP", exif=SIDEWAYS),
    "a turned AVIF": turned("AVIF", exif=SIDEWAYS),
}


@pytest.mark.parametrize("kind", TURNED)
def test_a_picture_is_saved_the_way_up_that_it_was_shown(devices, party, kind):
    page = devices.phone(party.pat)
    page.goto(f"{party.sheet_path}portrait/")
    file = {"name": "me", "mimeType": "", "buffer": TURNED[kind]}
    page.get_by_label("Choose a picture").set_input_files(file)
    expect(page.locator(".easel img")).to_have_js_property("naturalWidth", 400)
    shown = corners(page.locator(".easel .face").screenshot())
    picture(page, "portrait-chosen")
    follow(button(page, "Save"))
    assert portrait_on(page, party.pat) == shown == [RED, GREEN, BLUE, WHITE]


def test_a_picture_that_is_too_large_is_refused_before_the_crop(devices, party):
    page = devices.phone(party.pat)
    page.goto(f"{party.sheet_path}portrait/")
    large = saved(Image.new("RGB", (4000, 3000)), "WEBP", method=0)
    field = page.get_by_label("Choose a picture")
    field.set_input_files({"name": "a.webp", "mimeType": "image/webp", "buffer": large})
    expect(page.get_by_role("alert")).to_contain_text("may have 6 megapixels")
    expect(page.get_by_label("Zoom")).to_be_hidden()
    expect(field).to_have_value("")
    look(page, "portrait-refused")


def test_a_picture_past_the_limit_is_refused_before_it_is_sent(devices, party):
    page = devices.phone(party.pat)
    page.goto(f"{party.sheet_path}portrait/")
    field = page.get_by_label("Choose a picture")
    field.set_input_files({"name": "a.png", "mimeType": "", "buffer": bytes(MOST_BYTES + 1)})
    assert "20 MB" in field.evaluate("(one) => one.validationMessage")
