from playwright.sync_api import expect

from tests.browser.chromium import button, follow, link, look, slow_down
from tests.characters.test_spreadsheets import as_workbook

TEXT = f"[img]{'W' * 60}[/img]\nKit\nSly 4\nBig –2\nGear: Rope\n||She sank the ferry.||\nBow or so"
FOES = "Eel (NPC)\nA long fish\nSly 3, Big 2\nGear: Hook\n\nHeron\nSly 9\n\nRat\nSly 1\nNotes: Spy"


def test_a_paste_is_put_right_in_the_builder(devices, party):
    page = devices.phone(party.pat)
    page.goto(f"{party.path}characters/paste/")
    slow_down(page, 200)
    page.get_by_label("Stat block").fill(TEXT)
    follow(button(page, "Read it"))
    assert "She sank the ferry." in page.get_by_label("Notes").input_value()
    expect(page.locator("[aria-invalid]")).to_be_focused()
    look(page, "paste-builder")
    page.locator("[aria-invalid]").select_option("2")
    button(page, "Add a tag").tap()
    page.keyboard.type("Bow")
    page.goto(f"{party.path}characters/paste/")
    expect(page.get_by_label("Tag name").last).to_have_value("Bow")
    follow(button(page, "Create character"))
    expect(button(page, "Roll Big 2")).to_be_visible()
    expect(page.locator("#gear")).to_contain_text("Bow")
    page.goto(f"{party.path}characters/paste/")
    expect(page.get_by_label("Stat block")).to_be_empty()


def test_several_are_listed_and_one_is_opened(devices, party):
    page = devices.phone(party.gm)
    page.goto(f"{party.path}characters/paste/?cast=npc")
    page.get_by_label("Stat block").fill(FOES)
    follow(button(page, "Read it"))
    look(page, "paste-list")
    follow(button(page, "Open Heron"))
    page.locator("[aria-invalid]").select_option("5")
    follow(button(page, "Create character"))
    follow(button(page, "Save 2 characters"))
    expect(page.locator("main .title")).to_have_text(["Eel", "Heron", "Rat"])


def upload(page, party, rows):
    page.goto(f"{party.path}prepare/")
    follow(link(page, "Upload a spreadsheet"))
    file = {"name": "fen.xlsx", "mimeType": "application/zip", "buffer": as_workbook(rows)}
    page.locator("[type=file]").set_input_files(file)
    follow(button(page, "Upload"))


def test_a_workbook_is_uploaded_corrected_and_uploaded_again(devices, party):
    page, phone = devices.laptop(party.gm), devices.phone(party.gm)
    rows = [["Name", "Tough", "Vigour", "Gold", "Wounds", "Habitat"]]
    rows += [
        [f"Sir Reginald of the Long Fen {n}", 3, 4 + n, 50, "0 of 4", "Reeds"] for n in range(40)
    ]
    upload(phone, party, rows)
    look(phone, "upload-table")
    upload(page, party, rows)
    slow_down(page, 200)
    expect(button(page, "Save 40")).to_be_disabled()
    look(page, "upload-table")
    page.get_by_label("What Vigour is").select_option("pool")
    expect(page.locator(".faulty")).to_have_count(0)
    follow(button(page, "Save 40 characters"))
    expect(page.get_by_role("status").filter(has_text="added: 40")).to_be_visible()

    rows[3][1] = 5
    upload(page, party, [[row[0], row[1]] for row in rows])
    expect(page.locator("tbody th").first).to_contain_text("changed Tough")
    look(page, "upload-again")
    follow(button(page, "Save 40 characters"))
    expect(page.locator("main .title")).to_have_count(40)
