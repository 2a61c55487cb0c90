"""What is typed stays until it is saved or cancelled, and replaces nobody's change unseen."""

import json

from playwright.sync_api import expect

from tests.browser.chromium import (
    button,
    follow,
    link,
    look,
    more,
    notes_of,
    panel,
    slow_down,
    tool,
)
from tests.browser.party import opened
from tests.fight import Fight


def sheet_of(party):
    return party.pat.api("GET", f"/characters/{party.wren['id']}")


def set_tag(party, **tag):
    party.gm.api("POST", f"/characters/{party.wren['id']}/tags", {"name": "Rope"} | tag)


def test_notes_outlast_escape_and_reloads_until_cancel(party):
    page, notes = party.pats_phone, party.pats_phone.get_by_label("Notes", exact=True)
    button(page, "Edit notes").tap()
    notes.fill("Owes\nmoney")
    with page.expect_navigation():
        party.rename()
    expect(notes).to_have_value("Owes\nmoney")

    page.keyboard.press("Escape")
    expect(notes).to_be_hidden()
    page.reload()
    expect(button(page, "Edit notes")).to_have_accessible_name("Edit notes not saved")
    button(page, "Edit notes").tap()
    expect(notes).to_have_value("Owes\nmoney")
    button(page, "Cancel").tap()
    button(page, "Edit notes").tap()
    expect(notes).to_be_visible()
    expect(notes).to_have_value("")


def test_notes_that_changed_meanwhile_are_shown_beside_the_draft(party):
    page, editor = party.pats_phone, party.pats_phone.locator("#editor")
    button(page, "Edit notes").tap()
    editor.get_by_label("Notes").fill("Mine")
    page.context.set_offline(True)
    button(editor, "Save notes").tap()
    expect(editor).to_be_hidden()
    party.gm.post(f"{party.sheet_path}notes/", notes="The GM's", opened="")
    page.context.set_offline(False)
    expect(page.get_by_role("alert")).to_contain_text("changed while you were typing")

    button(page, "Edit notes").tap()
    expect(editor.get_by_role("alert")).to_contain_text("The GM's")
    expect(editor.get_by_label("Notes")).to_have_value("Mine")
    look(page, "both-notes")
    button(editor, "Save notes").tap()
    expect(editor.get_by_role("alert")).to_be_focused()
    assert sheet_of(party)["notes"] == "The GM's"
    button(editor, "Keep mine").tap()
    button(editor, "Save notes").tap()
    expect(page.locator("#about .prose")).to_have_text("Mine")
    expect(button(page, "Edit notes")).to_have_accessible_name("Edit notes")


def test_an_open_tag_follows_the_other_gm_and_adding_it_again_wipes_nothing(party):
    set_tag(party, description="Hemp")
    page, editor = party.gm_screen, party.gm_screen.locator("#editor")
    button(more(panel(page, "Wren")), "Change Rope").click()
    button(editor, "Easier").click()
    set_tag(party, description="Silk")
    expect(editor.get_by_label("Description")).to_have_value("Silk")
    button(editor, "Save").click()
    expect(page.locator("#panel").get_by_label("Rope 1 easier")).to_be_attached()

    button(panel(page, "Wren"), "Add a tag").click()
    editor.get_by_label("Name").fill("rope")
    expect(editor.get_by_label("Description")).to_have_value("Silk")
    button(editor, "Easier").click()
    button(editor, "Save").click()
    expect(page.locator("#panel").get_by_label("rope 2 easier")).to_be_attached()
    assert sheet_of(party)["tags"][0]["description"] == "Silk"


def test_a_split_form_shows_the_present_split_or_both(devices):
    fight = Fight(devices.url, "dicex", off_stage=0)
    page = opened(devices.laptop(fight.gm), f"{fight.path}screen/")
    opener, split = button(panel(page, "Wren"), "Split Defence"), page.locator("#editor")
    first, second = (split.get_by_label(f"Raider {number}", exact=True) for number in "12")
    opener.click()
    first.fill("1")
    button(split, "Split evenly").click()
    expect(page.locator("#shares")).to_have_text("Defence is split: 9 vs Raider 1")
    opener.click()
    expect(first).to_have_value("9")

    second.fill("2")
    page.keyboard.press("Escape")
    theirs = {f"share-{fight.cast['Raider 3']['id']}": 7}
    fight.gm.post(f"/characters/{fight.cast['Wren']['id']}/defence/", **theirs)
    page.reload()
    opener.click()
    expect(split.get_by_role("alert")).to_contain_text("7 vs Raider 3")
    expect(second).to_have_value("2")
    look(page, "both-splits")
    button(split, "Use the saved one").click()
    expect(second).to_have_value("")
    expect(split.get_by_role("alert")).to_have_count(0)


def test_edit_brings_its_draft_back_with_what_changed_until_cancel(party):
    page, edit = party.devices.phone(party.pat), f"{party.sheet_path}edit/"
    page.goto(edit)
    page.get_by_label("Notes").fill("Mine")
    party.gm.post(f"{party.sheet_path}notes/", notes="The GM's", opened="")
    slow_down(page, 300)
    page.reload()
    page.get_by_label("Concept").fill("A thief")
    expect(page.get_by_text("the notes “The GM's”")).to_be_visible()
    look(page, "both-sheets")
    page.reload()
    expect(page.get_by_label("Notes")).to_have_value("Mine")
    expect(page.get_by_label("Concept")).to_have_value("A thief")
    follow(link(page, "Cancel"))
    page.goto(edit)
    expect(page.get_by_label("Notes")).to_have_value("The GM's")
    expect(page.get_by_text("what you typed earlier")).to_be_hidden()


def test_a_split_that_was_typed_in_release_1_2_opens_in_the_dialog(devices):
    fight = Fight(devices.url, "dicex", off_stage=0)
    path = f"/characters/{fight.cast['Wren']['id']}/"
    page = opened(devices.phone(fight.players["Wren"]), path)
    user = page.locator("body").get_attribute("data-user").split("-")[0]
    fields = [["opened", "No split"], [f"share-{fight.cast['Raider 2']['id']}", "4"]]
    name = f"draft {user} {path.replace('/', '.')}defence."
    page.evaluate("([name, text]) => localStorage.setItem(name, text)", [name, json.dumps(fields)])
    button(opened(page, path), "Split Defence").tap()
    expect(page.locator("#editor").get_by_label("Raider 2", exact=True)).to_have_value("4")
    button(page, "Save split").tap()
    expect(page.locator("#split")).to_contain_text("4 against Raider 2")


def test_what_release_1_2_left_in_the_browser_is_sent_and_offered(party):
    page, user = party.gm_screen, party.gm_screen.locator("body").get_attribute("data-user")
    paste, pool = f"{party.path}characters/paste/", panel(page, "Wren").locator(".pool").first
    party.gm.api("POST", f"/campaigns/{party.campaign['id']}/scene", {})
    step, adjust = (
        button(page, "Next round").get_attribute("hx-post"),
        pool.get_attribute("data-pool"),
    )
    run = {"url": adjust, "body": "amount=2&clamp=on", "amount": 2, "shows": 7}
    stored = {
        f"draft {user.split('-')[0]} {paste.replace('/', '.')}": [
            ["text", "Ada\nTall 2"],
            ["cast", "npc"],
        ],
        f"typed {user} {party.sheet_path}notes/": {"notes": {"typed": "Half a plan", "from": ""}},
        f"outbox {user} 1-1": {"key": "1-1", "n": 1, "isUnsent": True, **run},
        f"outbox {user} 2-2": {"key": "2-2", "n": 2, "url": step, "body": "round=2"},
    }
    page.evaluate(
        "(stored) => { Object.assign(localStorage, stored) }",
        {name: json.dumps(value) for name, value in stored.items()},
    )
    page.reload()
    expect(pool).to_have_attribute("data-balance", "7")
    expect(page.locator("#scene")).to_contain_text("Round 2")
    expect(notes_of(page, "Wren")).to_have_value("Half a plan")
    page.goto(paste)
    expect(page.get_by_label("An NPC")).to_be_checked()
    page.get_by_label("Stat block").press("Control+End")
    page.keyboard.type("\n\nBo\nShort 3")
    follow(button(page, "Read it"))
    expect(button(page, "Save")).to_have_text("Save 2 characters")


def test_a_request_starts_public_and_its_draft_ends_in_every_tab(devices):
    fight = Fight(devices.url, "dicex", off_stage=0)
    page = opened(devices.laptop(fight.gm), f"{fight.path}screen/")
    asking = tool(page, "Ask for a roll")
    button(asking, "Everyone").click()
    page.locator("#ask-label").fill("Notice the traitor")
    page.locator("#ask-visibility").select_option("blind")

    other = opened(page.context.new_page(), f"{fight.path}screen/")
    expect(other.locator("#ask-label")).to_have_value("Notice the traitor")
    expect(other.locator("#ask-visibility")).to_have_value("blind")
    button(asking, "Ask").click()
    for tab in (page, other):
        expect(tab.locator(".request-group")).to_contain_text("blind")
        expect(tab.locator("#ask-label")).to_have_value("")
        expect(tab.locator("#ask-visibility")).to_have_value("public")


def test_signing_out_asks_first_and_leaves_no_draft_in_the_browser(party):
    page = party.gm_screen
    notes_of(page, "Wren").fill("The abbot did it")
    page.route("**/adjust/", lambda route: route.abort())
    page.evaluate("() => { navigator.sendBeacon = () => true }")
    page.keyboard.press("Escape")
    button(panel(page, "Wren"), "One more Karma").click()
    account, asked = page.context.new_page(), []
    account.route("**/adjust/", lambda route: route.abort())
    account.add_init_script("navigator.sendBeacon = () => true")
    account.goto(f"{party.path}characters/paste/")
    account.get_by_label("Stat block").fill("The abbot")
    account.evaluate("localStorage['typed 0-0 /other/'] = '{}'")
    account.goto("/account/")

    def work():
        names = account.evaluate("Object.keys(localStorage)")
        return sorted(name.split()[0] for name in names if not name.startswith("/"))

    account.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    button(account, "Sign out").click()
    assert ("not saved" in asked[0], work()) == (True, ["draft", "outbox", "typed", "typed"])
    account.once("dialog", lambda dialog: dialog.accept())
    follow(button(account, "Sign out"))
    page.goto("/rules/")
    assert work() == ["typed"]
    assert "abbot" not in account.evaluate("JSON.stringify(localStorage)")
