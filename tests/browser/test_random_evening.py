"""Two users make random moves over a link that drops and reorders. Nothing is lost or doubled, and
each page that stayed open ends as a fresh one begins."""

import random
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import adjust, button, panel, unfold
from tests.browser.party import Party, opened
from tests.servers import eventually

SHEETS = {
    "five-by-five": "Nimble 4, Tough 2\nKarma 50\nWounds 50/99",
    "dicex": "Nimble 7, Defence 9\nWounds 50/99",
}
MOVES = 40
# Until `sessionStorage.calm` is set, a request or its reply may be lost, and a reply may be late.
POOR_LINK = """(() => {
  let state = %d;
  const chance = () => (state = (state * 48271) %% 2147483647) / 2147483647;
  const { open, abort } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (method, url) {
    const fate = sessionStorage.calm ? 1 : chance();
    open.call(this, method, fate < 0.05 ? "/static/lost" : url);
    if (fate < 0.15) this.getResponseHeader = () => null;
    else if (fate < 0.5) delay(this, 600 * chance());
  };
  function delay(request, ms) {
    const fire = (...names) => names.map((name) => request.dispatchEvent(new Event(name)));
    let timer;
    request.addEventListener("load", (event) => {
      if (!event.isTrusted) return;
      event.stopImmediatePropagation();
      timer = setTimeout(() => { timer = 0; fire("load", "loadend"); }, ms);
    });
    request.addEventListener("loadend", (e) => timer && e.stopImmediatePropagation());
    request.abort = () => {
      abort.call(request);
      if (!timer) return;
      clearTimeout(timer);
      timer = 0;
      fire("abort", "loadend");
    };
  }
})()"""
# Each element with its attributes, and each text, less what differs from load to load.
OUTLINE = """() => {
  const varying = /^(aria-disabled|data-(digest|cursor|seen))$/;
  const outline = (node) => {
    if (!node.tagName) return node.data.trim() ? [node.data.trim().replace(/\\s+/g, " ")] : [];
    if (node.matches(".unseen, dialog, [name=key], [name=csrfmiddlewaretoken]")) return [];
    const kept = [...node.attributes].filter(({ name, value }) => value && !varying.test(name));
    const tag = [node.tagName, ...kept.map(({ name, value }) => `${name}=${value}`).sort()];
    if (node.matches("input, select")) tag.push(node.value, node.checked);
    return [tag.join(" "), ...[...node.childNodes].flatMap(outline)];
  };
  document.querySelector("#desk")?.classList.remove("in-the-panel");
  for (const fold of document.querySelectorAll("[data-lazy]")) fold.open = true;
  return outline(document.querySelector("#results") ?? document.querySelector("main"));
}"""


class Evening:
    def __init__(self, devices, system, seed):
        sheets = [f"{name}\n{SHEETS[system]}" for name in ("Wren", "Anselm")]
        self.party = party = Party(devices, system, sheets)
        self.dice, self.rolled, self.wounds = random.Random(seed), Counter(), 50
        self.npc = party.gm.paste(party.campaign, f"Ogre (NPC)\n{SHEETS[system]}")
        party.gm.api("POST", f"/campaigns/{party.campaign['id']}/scene", {})
        first = party.pat.roll(
            party.wren, label="First", visibility="private", at=party.anselm["id"]
        )
        gm, pat = devices.laptop(party.gm).context, devices.laptop(party.pat).context
        places = [
            (gm, f"{party.path}screen/"),
            (pat, party.sheet_path),
            (pat, party.path),
            (pat, f"{party.path}log/"),
            (gm, f"/rolls/{first['id']}/"),
        ]
        self.pages = []
        for number, (context, path) in enumerate(places):
            page = context.pages[0] if number < 2 else context.new_page()
            page.add_init_script(POOR_LINK % self.dice.randrange(1, 2**31 - 1))
            self.pages.append(opened(page, path))
        self.screen, self.sheet = self.pages[:2]
        unfold(self.sheet, "Ledger")
        self.panel, self.rolls_page = panel(self.screen, "Wren"), self.pages[-1]

    def controls(self):
        """Wren's, for her player or for the GM."""
        return self.dice.choice([self.sheet.locator("main"), self.panel])

    def tap_a_roll(self):
        controls, label = self.controls(), f"Roll {len(self.rolled)}"
        adjust(controls.page).get_by_label("Label").fill(label)
        button(controls.page, "Adjust").click()
        button(controls, "Roll Nimble").click()
        self.rolled[label] += 1
        retry = "(box) => { box.querySelector('.primary')?.click(); return !box.firstChild }"
        eventually(lambda: controls.locator(".pending").first.evaluate(retry))

    def tap_wounds(self):
        way, times = self.dice.choice(["more", "less"]), self.dice.randint(1, 3)
        tap = "(one, n) => { while (n--) one.removeAttribute('aria-disabled'), one.click() }"
        button(self.controls(), f"One {way} Wounds").evaluate(tap, times)
        self.wounds += times if way == "more" else -times

    def tap_karma(self):
        self.sheet.evaluate("document.querySelector('#spend, #undo')?.click()")

    def tap_a_card(self):
        selector = self.dice.choice(
            ["[id^=reveal-]", "[id^=voiding-] button", "[id^=apply-][value]"]
        )
        self.rolls_page.evaluate(
            "(selector) => document.querySelector(selector)?.click()", selector
        )

    def tap_the_scene(self):
        selector = self.dice.choice(["#next-round", "#last-round button", ".acted"])
        self.screen.evaluate("(selector) => document.querySelector(selector)?.click()", selector)

    def roll_elsewhere(self):
        visibility = self.dice.choice(["public", "public", "private", "blind"])
        who = self.dice.choice([self.party.anselm, self.party.wren, self.npc])
        at = None if who is self.party.anselm else self.party.anselm["id"]
        self.party.gm.roll(who, visibility=visibility, at=at)

    def change_elsewhere(self):
        gm, wren, coin = self.party.gm, self.party.wren["id"], self.dice.choice([0, 1])
        tag = {"name": f"Tag {coin}", "modifier": 1, "use": self.dice.choice(["once", "always"])}
        ask = {"characters": self.party.anselm["id"], "label": "Duck", "visibility": "public"}
        changes = [
            lambda: gm.api("POST", f"/characters/{wren}/tags", tag),
            lambda: gm.call("DELETE", f"/characters/{wren}/tags/Tag {coin}"),
            lambda: gm.api("POST", f"/characters/{self.npc['id']}/stage", {"on_stage": coin == 1}),
            lambda: gm.post(f"{self.party.path}requests/", **ask),
            lambda: gm.api("POST", f"/rolls/{self.any_roll()}/void"),
        ]
        self.dice.choice(changes)()

    def any_roll(self):
        ids = self.screen.locator("#log article").evaluate_all("all => all.map((one) => one.id)")
        return self.dice.choice(ids).removeprefix("roll-")


@pytest.mark.parametrize(("system", "seed"), [("five-by-five", 1), ("dicex", 2)])
def test_every_open_page_ends_like_a_fresh_one(devices, system, seed):
    evening = Evening(devices, system, seed)
    moves = ["tap_a_roll", "tap_wounds", "tap_karma", "tap_a_card", "tap_the_scene"]
    moves += ["roll_elsewhere", "change_elsewhere"] * 2
    for move in evening.dice.choices(moves, k=MOVES):
        getattr(evening, move)()
    for page in evening.pages:
        page.evaluate("sessionStorage.calm = true")
    for page in evening.pages:
        expect(page.locator("[data-waiting], #waiting > *")).to_have_count(0, timeout=60_000)

    party = evening.party
    labels = [roll.get("label", "") for roll in party.rolls()]
    assert Counter(label for label in labels if label.startswith("Roll")) == evening.rolled
    pools = party.gm.api("GET", f"/characters/{party.wren['id']}")["pools"]
    assert pools[-1]["balance"] == evening.wounds
    for page in evening.pages:
        ids = page.locator("[id]").evaluate_all("all => all.map((one) => one.id)")
        assert [name for name, count in Counter(ids).items() if count > 1] == []
        fresh = opened(page.context.new_page(), page.url)
        try:
            eventually(lambda: page.evaluate(OUTLINE) == fresh.evaluate(OUTLINE), 20)  # noqa: B023
        except AssertionError:
            assert page.evaluate(OUTLINE) == fresh.evaluate(OUTLINE), page.url
        fresh.close()
