"""In a fight of three against five, a screen shows few controls, and what matters is in view."""

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import adjust, button, look, picture, row
from tests.browser.party import opened
from tests.servers import Visitor

PARTY = [
    "Wren\nA burglar with a conscience\nNimble 5, Sharp-eyed 4\nTalks her way out of anything 3\n"
    "Tough 2, Lettered 1\nSkills: Knives 1, Locks 2, Bluff 1\nTrouble: Cannot leave a lock alone\n"
    "Karma 3\nWounds 1/5\nGear: Rope, Lantern\nConditions: Blessed (1 easier)",
    "Brother Anselm\nTough 4, Learned 5\nWounds 2/5",
    "Tobias Reed\nTough 4, Nimble 2\nKarma 4\nWounds 0/5",
]
FOES = [
    "Mother Brine (NPC)\nTough 5, Cunning 4, Zealot 3\nSkills: Hex 3\nWounds 1/5",
    "Drowned Sailor (NPC)\nTough 3, Swim 2\nWounds 0/2",
]
# Covered ones count too.
CONTROLS = """() => [...document
  .querySelectorAll("a[href], button, input, select, textarea, summary")]
  .filter((one) => one.checkVisibility({ visibilityProperty: true }))
  .map((one) => one.getBoundingClientRect())
  .filter(({ width, top, bottom }) => width > 2 && top < innerHeight && bottom > 0).length"""
# The words of Traits that have been broken over two lines.
BROKEN_WORDS = """(names) => names.flatMap(({ firstChild: text }) =>
  [...text.data.matchAll(/[^\\s-]+/g)].filter((word) => {
    const range = new Range();
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return range.getClientRects().length > 1;
  }).map(String))"""


class Belfry:
    def __init__(self, devices):
        self.devices, self.gm = devices, Visitor(devices.url).sign_up()
        campaign = self.gm.new_campaign()
        self.path, api = f"/campaigns/{campaign['id']}/", f"/campaigns/{campaign['id']}"
        self.player = Visitor(devices.url).join(campaign, "Pat")
        self.party = [self.player.paste(campaign, sheet) for sheet in PARTY]
        brine, sailor = (self.gm.paste(campaign, sheet) for sheet in FOES)
        cast = [{"character": brine["id"]}, {"character": sailor["id"], "copies": 4}]
        encounter = self.gm.api("POST", f"{api}/encounters", {"name": "The belfry", "cast": cast})
        scene = self.gm.api("POST", f"{api}/scene", {"encounter": encounter["id"]})
        self.foes = [{"id": pk} for pk in scene["on_stage"]]
        for faces in ([4, 5], [3, 5], [3, 4]):
            for foe, hero in zip(self.foes, self.party * 2, strict=False):
                self.gm.roll(foe, trait="Tough", at=hero["id"], faces=faces)
        self.gm.roll(self.party[1], trait="Tough", at=brine["id"], faces=[1, 2])
        for counter in (
            {"name": "The tide", "value": 2, "maximum": 6},
            {"name": "Silver", "value": 42},
        ):
            self.gm.api("POST", f"{api}/counters", counter | {"visibility": "public"})
        word = {"text": "You know that handwriting.", "to": [self.party[0]["id"]]}
        self.gm.api("POST", f"{api}/entries", word | {"visibility": "private"})
        for foe in self.foes[1:3]:
            self.gm.roll(foe, trait="Tough", at=self.party[0]["id"], faces=[1, 2])

    def sheet(self, width, height):
        page = self.devices.phone(self.player, viewport={"width": width, "height": height})
        return opened(page, f"/characters/{self.party[0]['id']}/")

    def fail(self, **more):
        self.player.roll(self.party[0], at=self.foes[0]["id"], faces=[2, 4], **more)


@pytest.fixture
def belfry(devices):
    return Belfry(devices)


def test_the_controls_are_few(devices, belfry):
    belfry.fail()
    phone = belfry.sheet(390, 844)
    phone.get_by_text("Got it").tap()
    assert phone.evaluate(CONTROLS) <= 24
    expect(phone.locator("#gear")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".sheet .primary")).to_have_text(["Spend 1 Karma to succeed"])
    picture(phone, "calm-sheet")

    screen = devices.laptop(belfry.gm)
    screen.set_viewport_size({"width": 1440, "height": 900})
    opened(screen, f"{belfry.path}screen/")
    assert screen.evaluate(CONTROLS) <= 70
    expect(button(row(screen, "Wren"), "Roll")).to_have_count(0)
    expect(button(row(screen, "Drowned Sailor 1"), "Roll")).to_have_count(1)
    look(screen, "calm-screen")


def test_seven_traits_fit_above_a_tray_that_keeps_its_height(belfry):
    page = belfry.sheet(360, 740)
    tray, wren = page.locator("#tray .in-tray"), belfry.party[0]
    moves = [
        belfry.fail,
        lambda: belfry.player.roll(wren, faces=[3, 3], label="Slip past the ringer"),
        lambda: belfry.player.roll(wren, test="trouble", trait=None, faces=[6, 1]),
        lambda: belfry.player.roll(wren, visibility="blind"),
    ]
    box = tray.bounding_box()
    for move in moves:
        shown = tray.get_attribute("id")
        move()
        expect(page.locator("#tray [id^=landed-]")).not_to_have_id(shown or "none")
        assert tray.bounding_box() == box
    last = page.locator(".roll-buttons button").nth(6).bounding_box()
    assert last["y"] + last["height"] <= box["y"]


def test_the_tray_cuts_nothing_off(belfry):
    label = "Talk the bell-ringer into believing that the tide has turned " * 2
    belfry.fail(trait="Talks her way out of anything", skill="Bluff", shift=-2, label=label[:120])
    page = belfry.sheet(360, 740)
    for part in (page.locator("#tray .about"), button(page, "Spend")):
        expect(part).to_be_in_viewport(ratio=1)
    assert page.locator("#tray .about").evaluate("(one) => one.scrollHeight <= one.clientHeight")


def test_long_words_stay_whole(devices, party):
    traits = "Fingerfertigkeitsmeisterin 4\nAußergewöhnliches Durchsetzungsvermögen 3"
    sheet = party.pat.paste(party.campaign, f"Gudrun\n{traits}")
    page = opened(devices.phone(party.pat), f"/characters/{sheet['id']}/")
    names = page.locator(".roll-buttons bdi")
    expect(names).to_have_count(3)
    assert names.evaluate_all(BROKEN_WORDS) == []


def test_adjust_says_whatever_is_not_a_public_roll_of_the_servers_dice(party):
    page, words = party.pats_phone, party.pats_phone.locator("#adjusted")
    expect(words).to_be_empty()
    adjust(page).get_by_label("Real dice").check()
    button(page, "Easier").tap()
    expect(words).to_have_text("1 easier, real dice")
    page.get_by_label("Secrecy").select_option("blind")
    expect(words).to_have_text("1 easier, blind")
