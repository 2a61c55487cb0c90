from playwright.sync_api import expect

from tests.browser.chromium import button, follow, link, look, slow_down

TEXT = f"[img]{'W' * 60}[/img]\nKit\nSly 4\nBig 2\n||She sank the ferry.||\nWeapon: Bow (+1)"


def choices(page, number):
    return page.get_by_role("group", name=f"Make line {number}", exact=True)


def test_a_line_is_corrected_by_a_tap_or_by_keyboard_and_the_text_is_kept(devices, party):
    page = devices.phone(party.pat)
    page.goto(f"{party.path}characters/paste/")
    slow_down(page, 300)
    text = page.get_by_label("Stat block")
    text.fill(TEXT)
    expect(page.locator(".private")).to_contain_text("She sank the ferry.")
    look(page, "paste-lines")
    button(choices(page, 6), "tag").tap()
    expect(choices(page, 6)).to_have_count(0)
    button(choices(page, 1), "nothing").tap()
    expect(page.locator("#preview h2")).to_have_text("Kit")

    line = page.locator(".parts > li > button", has_text="Big 2")
    line.press("Enter")
    expect(choices(page, 4)).to_be_visible()
    expect(line).to_be_focused()
    page.keyboard.press("Tab+Tab+Tab+Tab+Enter")
    expect(page.locator(":focus")).to_contain_text("Skill: \\ Big (2)")
    written = text.input_value()
    page.reload()
    expect(text).to_have_value(written)
    follow(button(page, "Save 1 character"))
    expect(page.locator("#skills")).to_contain_text("Big 2")
    expect(page.locator("#skills")).to_contain_text("Bow")


def test_a_spreadsheet_is_uploaded_and_a_column_corrected(devices, party):
    page = devices.laptop(party.gm)
    page.goto(f"{party.path}prepare/")
    follow(link(page, "Upload a spreadsheet"))
    rows = "Name;Tough;Swim;Habitat\r\nEel;3;2;Fen\r\nHeron;2;1;Reeds\r\n"
    file = {"name": "fen.csv", "mimeType": "text/csv", "buffer": rows.encode("utf-8-sig")}
    page.locator("[type=file]").set_input_files(file)
    follow(button(page, "Upload"))
    expect(page.get_by_text("Only GMs will see this sheet")).to_have_count(2)
    look(page, "paste-table")
    button(page.locator(".parts > li", has_text="column Habitat"), "concept").click()
    expect(page.locator("#preview .private")).to_have_count(0)
    follow(button(page, "Save 2 characters"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Prepare")
    expect(page.locator("main")).to_contain_text("Reeds")
