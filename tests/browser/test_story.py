"""An investigation, played with entries and counters."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    button,
    cards,
    fits_with_large_text,
    follow,
    link,
    look,
    picture,
    slow_down,
    tool,
)
from tests.browser.party import opened
from tests.pictures import quarters, saved

LETTER = (
    "**The letter in Quill's coat**\n*Ring it at the spring tide, and let nobody leave the quay.*"
)


def field(page):
    return page.get_by_label("Write something, or roll dice")


def open_entry(page, text):
    cards(page, text).locator("header a").click()
    return page.locator("#editor")


def test_two_clues_a_private_word_a_countdown_and_a_purse(devices, party):
    gm, editor = party.gm_screen, party.gm_screen.locator("#editor")
    pat, olu = (opened(devices.phone(one), party.path) for one in (party.pat, party.olu))
    display = devices.laptop()
    opened(display, party.gm.api("POST", f"/campaigns/{party.campaign['id']}/display")["url"])

    follow(link(gm, "Prepare"))
    follow(link(gm, "New handout"))
    gm.get_by_label("Text").fill(LETTER)
    gm.reload()
    expect(gm.get_by_label("Text")).to_have_value(LETTER)
    gm.get_by_label("Pin it").check()
    file = {"name": "map.png", "mimeType": "image/png", "buffer": saved(quarters((900, 600)))}
    gm.get_by_label("A picture").set_input_files(file)
    look(gm, "new-handout")
    follow(button(gm, "Save"))
    look(gm, "handouts")
    opened(gm, f"{party.path}screen/")

    for name, maximum, audience in (("The tide", "6", "see"), ("Party silver", "", "change")):
        tool(gm, "Add a counter").get_by_label("Name").fill(name)
        editor.get_by_label("Maximum").fill(maximum)
        editor.get_by_label("Players").select_option(audience)
        button(editor, "Add").click()
        expect(pat.locator("#counters")).to_contain_text(name)
    button(gm, "The tide").click()
    button(editor, "One more The tide").click(click_count=2)
    expect(pat.locator("#news")).to_contain_text("The tide: +2, now 2 of 6")
    look(gm, "counter")
    button(editor, "Close").click()
    pat.locator(".counter", has_text="Party silver").tap()
    button(pat, "Change Party silver").tap()
    pat.keyboard.type("+42\n")
    expect(display.locator(".counters")).to_contain_text("42")
    button(pat.locator("#editor"), "Close").tap()

    link(gm, "Journal and handouts").click()
    look(gm, "journal-with-a-handout")
    button(editor, "Show to everyone").click()
    for page in (pat, olu):
        expect(cards(page, "spring tide").get_by_role("img")).to_have_js_property(
            "naturalWidth", 480
        )
    expect(display.locator(".handout-shown img")).to_have_js_property("naturalWidth", 900)
    look(display, "display-handout")

    field(gm).fill("You know that handwriting. It is your aunt's.")
    gm.locator("#keep-it-private input").check()
    gm.locator("#recipients").get_by_label("Wren").check()
    look(gm, "writing")
    field(gm).press("Enter")
    expect(cards(pat).first).to_contain_text("only to Wren")
    expect(gm.locator("#keep-it-private input")).not_to_be_checked()

    field(olu).fill("The bell rope was *cut*.")
    olu.get_by_label("As Anselm").check()
    olu.get_by_label("Pin it").check()
    look(olu, "writing")
    button(olu, "Post").tap()
    expect(cards(pat)).to_have_count(3)
    expect(cards(olu)).to_have_count(2)
    look(pat, "table-with-a-story")
    look(gm, "screen-with-a-story")
    link(pat, "Journal").tap()
    expect(pat.locator("#editor article")).to_have_count(2)
    look(pat, "journal")

    button(open_entry(gm, "handwriting"), "Show to Anselm").click()
    expect(cards(olu).first).to_contain_text("handwriting")
    expect(cards(gm).first).to_contain_text("handwriting")
    tools = open_entry(gm, "spring tide")
    look(gm, "entry-tools")
    button(tools, "Remove").click()
    expect(cards(olu, "spring tide")).to_have_count(0)
    button(gm.locator("#notice"), "Undo").click()
    expect(cards(olu).last).to_contain_text("spring tide")
    fits_with_large_text(olu, "table-with-a-story")


@pytest.mark.parametrize("place", ["", "log/"])
def test_one_field_writes_and_rolls_on_a_slow_link(devices, party, place):
    page = opened(devices.phone(party.pat), party.path + place)
    composer = page.locator("#composer")
    for typed, does in {
        "2d6+1": "Roll",
        "Roll 2d6": "Roll",
        "roll 2d6 if you dare": "Post",
        " D20 - 1 ": "Roll",
        "3D+1": "Roll",
        "/r d20 to listen": "Roll",
        "2d6 goblins": "Post",
        "12": "Post",
        "d": "Post",
    }.items():
        field(page).fill(typed)
        expect(composer.get_by_role("button")).to_have_text([does])

    slow_down(page)
    field(page).fill("/r nothing")
    button(composer, "Roll").tap()
    expect(page.locator("#problem")).to_contain_text("Write dice like")
    expect(field(page)).to_have_value("/r nothing")
    field(page).fill("/r 2d6 Is it locked?")
    button(composer, "Roll").dblclick()
    expect(cards(page)).to_contain_text(["Is it locked?"])

    field(page).fill("Behind it:\n1. A cat\n2. A stair")
    page.reload()
    button(composer, "Post").dblclick()
    expect(cards(page)).to_have_count(2)
    expect(field(page)).to_have_value("")
    button(open_entry(page, "Behind it"), "Roll on it").tap()
    expect(cards(page)).to_have_count(3)
    expect(cards(page).first).to_contain_text("1D2")
    picture(page, f"solo-{place[:3]}")
    assert len(party.rolls()) == 2


def test_a_player_gives_gear_away(party):
    party.pat.api("POST", f"/characters/{party.wren['id']}/tags", {"name": "The abbot's seal"})
    page = party.pats_phone
    page.locator("#about").get_by_role("button", name="seal").tap()
    look(page, "giving")
    button(page, "Give it to Anselm").tap()
    expect(party.olus_phone.locator("#gear")).to_contain_text("The abbot's seal")
    expect(page.locator("#about")).not_to_contain_text("seal")
