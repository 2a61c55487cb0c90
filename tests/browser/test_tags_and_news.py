"""A real character's phone page: tags, Roll again, and hearing the table."""

from playwright.sync_api import expect

from tests.browser.chromium import button, cards, follow, link, look, more, panel
from tests.browser.party import ANSELM, Party, opened
from tests.fight import SHEETS

LONG_REQUEST = (
    "Notice, before the bridge gives way under the cart, that someone has sawn through both ropes"
)


def covered_buttons(page):
    return page.evaluate("""() => {
        const { top } = document.querySelector(".tray").getBoundingClientRect();
        return [...document.querySelectorAll(".roll-buttons button")]
            .filter((one) => one.getBoundingClientRect().bottom > top + 1).length;
    }""")


def test_tags_from_the_phone_to_the_card(devices):
    party = Party(devices, sheets=(f"Wren\n{SHEETS['five-by-five'][0]}", ANSELM))
    party.pat.roll(party.wren, faces=[2, 3], label="Open the cellar door without a sound")
    page, editor = party.pats_phone, party.pats_phone.locator("#editor")
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_text("Got it").tap()
    assert covered_buttons(page) == 0
    look(page, "failure")

    for name, way, use in (("Broken arm", "Harder", "Always"), ("Picks", "Easier", "When chosen")):
        button(page, "Add a tag").tap()
        editor.get_by_label("Name").fill(name)
        button(editor, way).tap()
        editor.get_by_label("It applies").select_option(label=use)
        look(page, "tag-editor")
        button(editor, "Save").tap()
        expect(page.locator("#about")).to_contain_text(name)
    button(page, "Edit notes").tap()
    editor.get_by_label("Notes").fill("Owes\nmoney")
    button(editor, "Save notes").tap()
    expect(page.locator("#about")).to_contain_text("Owes money")

    page.evaluate("scrollTo(0, 0)")
    expect(button(page, "Roll Nimble")).to_contain_text("4 or less")
    assert covered_buttons(page) == 0
    expect(button(page, "Spend")).to_be_in_viewport(ratio=1)
    look(page, "with-tags")
    page.get_by_label("Picks 1 easier").check()
    page.get_by_label("Lockpicking").check()
    button(page, "Roll Nimble").tap()
    expect(page.get_by_label("Picks 1 easier")).not_to_be_checked()
    expect(button(page, "Roll again")).to_contain_text("Nimble + Lockpicking, Picks")
    button(page, "Roll again").tap()
    expect(cards(page, "with Broken arm and Picks")).to_have_count(2)
    assert [roll["target"] for roll in party.rolls()] == [5, 10, 10]

    gm = party.gm_screen
    button(panel(gm, "Anselm"), "Add a tag").click()
    gm.locator("#editor").get_by_label("Name").fill("Broken arm")
    button(gm.locator("#editor"), "Save").click()
    expect(gm.locator("#panel").get_by_label("Broken arm 1 harder")).to_be_checked()
    button(more(panel(gm, "Wren")), "Change Broken arm").click()
    button(gm.locator("#editor"), "Remove").click()
    expect(page.locator("#news")).to_contain_text("Removed tag Broken arm")
    look(gm, "tags-on-rows")


def test_a_spend_is_announced_clear_of_the_tabs(party):
    roll = party.pat.roll(party.wren, faces=[2, 3])
    page = party.olus_phone
    party.pat.api("POST", f"/rolls/{roll['id']}/spend")
    line = page.get_by_role("status").get_by_text("Wren spent 2 Karma: Success")
    box = line.bounding_box()
    words = """(tab) => {
        const words = new Range();
        words.selectNodeContents(tab);
        return words.getBoundingClientRect().top;
    }"""
    # A line's box starts a few pixels above its letters.
    assert box["y"] + box["height"] <= link(page, "Table").evaluate(words) + 4
    assert box["y"] + box["height"] <= page.locator("#heading").bounding_box()["y"]
    look(page, "announced")


def test_a_request_reaches_a_player_wherever_they_look(devices, party):
    second = party.pat.paste(party.campaign, "Odo\nKind 3")
    for _ in range(8):
        party.olu.roll(party.anselm, trait="Tough")
    page, log = party.pats_phone, opened(devices.phone(party.pat), f"{party.path}log/")
    cards(page).last.scroll_into_view_if_needed()
    for who, label in ((party.wren, LONG_REQUEST), (second, "Duck")):
        party.gm.post(
            f"{party.path}requests/", characters=who["id"], label=label, visibility="public"
        )
    for reading in (page, log):
        expect(reading.locator("#waiting-requests")).to_contain_text("Duck")
        expect(reading.locator("#waiting-requests").get_by_text(LONG_REQUEST)).to_be_in_viewport(
            ratio=1
        )
    look(log, "asked-in-the-log")

    link(page.locator("#waiting-requests"), "Answer as Wren").tap()
    expect(page.locator("#terms").get_by_text(LONG_REQUEST)).to_be_in_viewport(ratio=1)
    look(page, "asked-twice")
    page.get_by_label("Later").check()
    page.reload()
    expect(page.get_by_label("Later")).to_be_checked()
    button(page, "Roll Nimble").tap()
    expect(cards(page).first).to_contain_text("Wren Nimble 4")
    follow(link(page.locator("#terms"), "Answer as Odo"))
    expect(page.locator("#terms")).to_contain_text("Your next roll answers it")
