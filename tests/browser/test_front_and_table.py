"""The pages that lead to play: the front page, a new campaign and the Table page."""

from playwright.sync_api import expect

from tests.browser.chromium import button, cards, fits_with_large_text, follow, link, look, unfold
from tests.browser.party import opened
from tests.servers import Visitor


def test_the_front_page_says_whose_games_these_are(devices):
    page = devices.phone()
    page.goto("/")
    for words in ("Jeff Moore", "Captain Anorak", "unofficial"):
        expect(page.locator(".hero")).to_contain_text(words)
    expect(button(page, "Try the demo")).to_be_in_viewport(ratio=1)


def test_a_new_campaigns_first_character_has_karma_to_spend(devices):
    page = devices.phone(Visitor(devices.url).sign_up())
    page.goto("/campaigns/new/")
    page.get_by_label("Name").fill("The Salt Road")
    page.get_by_label("Dicex").check()
    expect(page.get_by_label("Starting Karma")).to_be_hidden()
    page.get_by_label("Trait + Skill").check()
    expect(page.get_by_label("Starting Karma")).to_have_value("3")
    follow(button(page, "Create campaign"))
    follow(link(page, "Build a character"))
    follow(page.get_by_role("link", name="Wren"))
    page.get_by_label("I do").check()
    follow(button(page, "Create character"))
    expect(page.locator("#balances")).to_contain_text("3 Karma")


def test_the_latest_roll_is_on_a_phones_first_screen_in_a_crowded_scene(devices, party):
    for name in ("Tobias", "Odo"):
        Visitor(devices.url).join(party.campaign, name).paste(party.campaign, f"{name}\nTough 2")
    raider = party.gm.paste(party.campaign, "Raider (NPC)\nBrutal 3")
    prepared = {"name": "The ford", "cast": [{"character": raider["id"], "copies": 12}]}
    encounter = party.gm.api("POST", f"{party.path}encounters", prepared)
    party.gm.api("POST", f"{party.path}scene", {"encounter": encounter["id"]})
    party.pat.roll(party.wren, faces=[2, 3])
    for name, person in (("gm", party.gm), ("player", party.pat)):
        page = opened(devices.phone(person), party.path)
        expect(cards(page)).to_be_in_viewport(ratio=1)
        expect(page.locator("#scene-line")).to_contain_text("Round 1")
        look(page, f"table-{name}")
        fits_with_large_text(page, f"table-{name}")
    expect(unfold(page, "On stage").get_by_text("Raider 12")).to_be_visible()
    follow(link(page, "Play Wren"))
    expect(button(page, "Roll Nimble")).to_be_visible()
