"""One player and one phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import (
    WIFI_NAME,
    adjust,
    aim,
    button,
    cards,
    expect_live,
    finger_over,
    follow,
    link,
    look,
    stop_the_clock,
    unfold,
)
from tests.browser.party import Party
from tests.servers import QuickServer


def roll_until_karma_can_help(page):
    for tries in range(1, 80):
        adjust(page).get_by_label("Label").fill(f"Try {tries}")
        button(page, "Adjust").tap()
        # Playwright scrolls about if it has to wait for a button, which a thumb does not.
        expect(button(page, "Roll Charming")).to_be_enabled()
        button(page, "Roll Charming").tap()
        expect(page.locator("#tray")).to_contain_text(f"Try {tries}")
        if (spend := page.get_by_role("button", name=re.compile(r"^Spend \d+ Karma to"))).count():
            return spend, f"Try {tries}"
    pytest.fail("No failure that Karma could buy back")


def place_on_page(target):
    return target.evaluate("element => [element.offsetLeft, element.offsetTop]")


def test_a_newcomer_fails_buys_it_back_and_finds_it_in_the_log(devices, tmp_path):
    with QuickServer(tmp_path, FIVEFOLD_ALLOWED_HOSTS=WIFI_NAME) as server:
        page = devices.phone(base_url=f"http://{WIFI_NAME}:{server.port}")
        page.goto("/")
        assert not page.evaluate("isSecureContext")
        follow(button(page, "Try the demo"))
        expect_live(page)
        expect(page.locator("#tray")).to_contain_text("Raiders have you cornered")
        karma = page.locator(".balance", has_text="Karma").locator("b")
        expect(karma).to_have_text("5")
        place = place_on_page(button(page, "Roll Charming"))

        spend, label = roll_until_karma_can_help(page)
        expect(spend).to_be_in_viewport(ratio=1)
        assert place_on_page(button(page, "Roll Charming")) == place
        look(page, "demo-failure")
        before, price = int(karma.inner_text()), int(spend.inner_text().split()[1])
        spend.tap()
        expect(karma).to_have_text(str(before - price))
        story = f"bought up for {price} Karma"
        expect(page.locator("#tray")).to_contain_text(story)
        expect(cards(page).first).to_contain_text(story)

        follow(link(page, "Log"))
        expect(cards(page).first).to_contain_text(re.compile(f"{label}.*{story}.*Success", re.S))


def test_buttons_follow_the_choices_which_reset_after_a_roll(party):
    page, nimble = party.pats_phone, button(party.pats_phone, "Roll Nimble")
    expect(nimble).to_contain_text("4 or less 44%")
    page.get_by_label("Lockpicking").check()
    expect(nimble).to_contain_text("8 or less 61%")
    button(adjust(page), "Harder").tap()
    expect(nimble).to_contain_text("6 or less 56%")
    adjust(page).get_by_label("Secrecy").select_option("private")
    adjust(page).get_by_label("Label").fill("The vault")
    expect(button(page, "Adjust")).to_have_accessible_name("Adjust 1 harder, labelled, private")
    nimble.tap()

    expect(page.locator("#tray")).to_contain_text("Nimble 4 + Lockpicking 2, 1 harder")
    expect(nimble).to_contain_text("4 or less 44%")
    expect(page.get_by_label("Lockpicking")).not_to_be_checked()
    expect(page.get_by_placeholder("Label")).to_be_empty()
    page.reload()
    expect(page.locator("#adjusted")).to_contain_text("private")


@pytest.mark.parametrize("answered_between", [False, True])
def test_a_double_tap_rolls_once_and_spends_once(party, answered_between):
    page = party.pats_phone
    stop_the_clock(page)

    def tap_twice(target, answer):
        tap = finger_over(target)
        tap()
        if answered_between:
            expect(answer).to_be_visible()
        tap()
        expect(answer).to_be_visible()
        page.clock.run_for(1000)

    tap_twice(button(page, "Roll Nimble"), cards(page))
    party.pat.roll(party.wren, faces=[2, 3])
    before = party.karma()
    expect(cards(page)).to_have_count(2)
    page.clock.run_for(1000)
    # Undo takes the place of Spend, under the same thumb.
    tap_twice(button(page, "Spend"), button(page, "Undo"))
    assert (len(party.rolls()), party.karma()) == (2, before - 2)


def test_an_expired_login_is_explained_on_the_sheet(party):
    page = party.pats_phone
    adjust(page).get_by_label("Label").fill("Still here")
    page.context.clear_cookies()
    button(page, "Roll Nimble").tap()
    expect(page.get_by_role("alert")).to_contain_text("You are signed out")
    expect(page.get_by_label("Password")).to_have_count(0)
    expect(page.get_by_placeholder("Label")).to_have_value("Still here")
    assert party.rolls() == []


def test_real_dice_offer_only_the_faces_of_a_d3(devices):
    page = Party(devices, "dicex", ("Ilse\nWits 2, Luck 0", "Marlo\nWits 3")).pats_phone
    adjust(page).get_by_label("Real dice").check()
    button(page, "Roll Wits").tap()
    expect(button(page, "Face")).to_have_count(3)
    button(page, "Face 3").tap()
    expect(cards(page, "real dice")).to_contain_text("3 = 3")
    button(page, "Roll Luck").tap()
    expect(page.locator("#tray").get_by_role("img")).to_have_accessible_name("no dice = 0")


def test_the_editor_adds_moves_renames_and_removes(party):
    page = party.pats_phone
    follow(link(page, "Edit"))
    traits = page.get_by_role("group", name="Traits", exact=True)
    button(traits, "Add a Trait").tap()
    page.keyboard.type("nimble")
    follow(button(page, "Save sheet"))
    expect(traits.get_by_role("listitem").nth(2)).to_contain_text("on this list already")
    look(page, "editor-refused")

    rows = traits.locator(".edit-row")
    rows.nth(2).get_by_label("Trait name").fill("Жанна's <b>wit</b>")
    rows.nth(2).get_by_label("More for this row").tap()
    for _ in range(2):
        button(traits, "Move up").tap()
    rows.nth(2).get_by_label("More for this row").tap()
    button(rows.nth(2), "Remove").tap()
    follow(button(page, "Save sheet"))
    names = page.locator(".roll-buttons .name")
    expect(names).to_contain_text(["Жанна's <b>wit</b> 1", "Nimble 4", "Unskilled", "Trouble"])
    expect(names).to_have_count(4)


def test_by_keyboard_alone_with_focus_kept(devices, party):
    page = devices.laptop(party.pat)
    page.goto(party.sheet_path)

    def press(key, on, way="Tab"):
        expect(on).to_be_enabled()
        for _ in range(60):
            if on.evaluate("element => element === document.activeElement"):
                return page.keyboard.press(key)
            page.keyboard.press(way)
        pytest.fail(f"{way} never reached {on}")

    nimble = button(page, "Roll Nimble")
    press("Space", page.get_by_label("Lockpicking"))
    expect(nimble).to_contain_text("8 or less")
    press("Enter", button(page, "Adjust"))
    press("Enter", page.get_by_placeholder("Label"))
    press("Space", page.get_by_label("Real dice"))
    press("Enter", nimble)
    press("Enter", button(page, "Face 2"))
    press("Enter", button(page, "Face 5"))
    expect(cards(page)).to_have_count(1)
    expect(nimble).to_be_focused()

    press("Enter", button(page, "Spend 1 Karma"))
    expect(button(page, "Undo")).to_be_enabled()
    page.keyboard.press("Tab")
    expect(button(page, "Undo")).to_be_focused()


def test_going_back_keeps_the_secrecy_and_rolls_afresh(party):
    page = party.pats_phone
    with page.expect_response("**/habits/*/"):
        adjust(page).get_by_label("Secrecy").select_option("private")
    for rolled in (1, 2):
        unfold(page, "Plain dice").get_by_label("Dice").fill("d20")
        button(page, "Roll these dice").tap()
        expect(cards(page, "private")).to_have_count(rolled)
        follow(link(page, "Log"))
        expect(page.get_by_role("heading", name="The log", level=1)).to_be_visible()
        page.go_back()


def test_a_defender_stays_and_a_difficulty_replaces_it_for_one_roll(devices):
    party = Party(devices, "dicex", ("Ilse\nAttack 9", "Marlo\nDefence 3"))
    page, attack = party.pats_phone, button(party.pats_phone, "Roll Attack")
    aim(page, "Marlo")
    attack.tap()
    page.get_by_label("Difficulty").fill("19")
    expect(attack).to_contain_text("3D6 0%")
    attack.tap()
    expect(attack).to_contain_text("3D6 100%")
    page.reload()
    attack.tap()
    expect(cards(page)).to_have_count(3)
    assert [roll["target"] for roll in party.rolls()] == [3, 19, 3]


def test_bad_dice_get_a_message_beside_the_field(party):
    page = party.pats_phone
    fold = unfold(page, "Plain dice")
    fold.get_by_label("Dice").fill("101d6")
    fold.get_by_label("Label").fill("Avalanche")
    button(fold, "Roll these dice").tap()
    expect(fold.get_by_role("alert")).to_contain_text("up to 100 dice")
    expect(fold.get_by_label("Dice")).to_be_focused()
    look(page, "bad-dice")
    fold.get_by_label("Dice").fill("10 D6 + 1")
    button(fold, "Roll these dice").tap()
    expect(cards(page, "Avalanche")).to_contain_text("10D6+1")
    expect(fold.get_by_role("alert")).to_have_count(0)
