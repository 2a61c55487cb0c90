"""Pages that keep their state in the address."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browser.chromium import button, cards, follow, link, look, slow_down, unfold
from tests.browser.party import opened


def test_filters_live_in_the_address_and_survive_going_back(devices, party):
    party.pat.roll(party.wren, label="Перейти реку", faces=[2, 3])
    party.pat.roll(party.wren, label="Реку again", faces=[1, 2])
    party.pat.roll(party.wren, label="Climb", faces=[1, 2])
    page = devices.laptop(party.gm)
    page.goto(f"{party.path}log/")
    page.get_by_label("Search").fill("РЕКУ")
    expect(cards(page)).to_have_count(2)
    expect(page.get_by_label("Search")).to_be_focused()
    unfold(page, "Filters").get_by_label("Outcome").select_option("failure")
    expect(page).to_have_url(re.compile(r"log/\?q=[%\w]+&outcome=failure$"))

    cards(page).get_by_role("link").click()
    follow(link(page, "Its page"))
    expect(page.get_by_role("heading", name="Its story")).to_be_visible()
    page.go_back()
    expect(cards(page)).to_have_count(1)
    expect(page.get_by_label("Outcome")).to_have_value("failure")
    page.go_back()
    expect(cards(page)).to_have_count(2)
    expect(page.get_by_label("Outcome")).to_have_value("")
    expect(page.get_by_label("Search")).to_have_value("РЕКУ")


def test_times_are_the_viewers_own(devices, party):
    time = datetime.fromisoformat(party.pat.roll(party.wren)["time"])
    page = devices.phone(party.pat, timezone_id="Asia/Kathmandu")
    page.goto("/")
    follow(link(page, "Play Wren"))
    follow(link(page, "Log"))
    local = time.astimezone(ZoneInfo("Asia/Kathmandu"))
    expect(cards(page).locator("time")).to_contain_text(f"{local:%H:%M}")


def test_the_api_docs_need_no_other_host(devices):
    page, asked = devices.laptop(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs")
    expect(page.get_by_text("/rolls/{id}/spend").first).to_be_visible()
    assert [url for url in asked if not url.startswith(devices.url)] == []


def test_next_week_opens_with_last_time_and_a_recap_that_is_safe_to_read(devices, party):
    api = f"/campaigns/{party.campaign['id']}"
    party.gm.api("POST", f"{api}/scene", {"name": "The ambush at the very long ford"})
    party.pat.roll(party.wren, faces=[1, 4], at=party.anselm["id"])
    party.pat.roll(party.wren, faces=[1, 4], label="The plot", visibility="private")
    party.gm.call("DELETE", f"{api}/scene")
    party.gm.post(f"{party.path}sessions/notes/", summary="We fled the ford. " * 30)
    page = opened(
        devices.phone(party.pat, viewport={"width": 360, "height": 740}), party.sheet_path
    )
    slow_down(page, 200)
    party.gm.post(f"{party.path}sessions/start/")
    expect(page.locator(".last-time")).to_contain_text("Last time… We fled")
    look(page, "last-time")
    expect(party.olus_phone.locator(".last-time")).to_be_visible()
    button(party.olus_phone, "Dismiss").tap()
    expect(party.olus_phone.locator(".last-time")).to_have_count(0)
    place = button(page, "Roll Nimble").bounding_box()
    button(page, "Roll Nimble").tap()
    expect(page.locator(".last-time")).to_have_count(0)
    assert button(page, "Roll Nimble").bounding_box() == place
    button(page, "More about this roll").tap()
    expect(button(page, "Share")).to_be_visible()
    look(page, "to-share")
    follow(button(page, "Share"))
    expect(page.get_by_text("Only this computer")).to_be_in_viewport()

    gm = opened(devices.laptop(party.gm), party.path)
    look(gm, "last-time-table")
    follow(link(gm, "Recap"))
    expect(gm.locator("#figures")).to_contain_text("Wren aimed at Anselm")
    expect(gm.locator("#figures")).not_to_contain_text("The plot")
    gm.get_by_label("Show the secrets").check()
    expect(gm.locator("#figures p", has_text="The plot")).to_contain_text("secret")
    expect(link(gm, "Download this recap as Markdown")).to_have_attribute(
        "href", re.compile("secrets")
    )
    look(gm, "recap-secrets")


def test_a_played_session_is_retold_on_a_phone_and_a_laptop(devices, party):
    gm, pat, olu, wren, anselm = party.gm, party.pat, party.olu, party.wren, party.anselm
    api = f"/campaigns/{party.campaign['id']}"
    gm.api("PATCH", api, {"show_harm": True})
    text = "NPC: Mother Brine\nCruel 4\nWounds 0/2"
    brine = gm.api("POST", f"{api}/characters/paste", {"text": text})[0]
    for counter in (
        {"name": "Party purse", "value": 40, "visibility": "public"},
        {"name": "The tide", "value": 4, "maximum": 6, "visibility": "public"},
        {"name": "Her patience", "visibility": "private"},
    ):
        gm.api("POST", f"{api}/counters", counter)
    note = {"text": "A note on the door: *Come at low tide. Alone.*", "visibility": "public"}
    gm.api("POST", f"{api}/entries", note)
    pat.roll(wren, label="Follow the wet footprints", faces=[1, 2])
    olu.roll(anselm, trait="Learned", label="Whose writing is it?", faces=[4, 5])
    gm.api("POST", f"{api}/entries", {"text": "It is the abbot's.", "visibility": "private"})
    gm.api("POST", f"/characters/{brine['id']}/stage", {"on_stage": True})
    gm.api("POST", f"{api}/scene", {"name": "The salt cellar"})
    gm.roll(brine, trait="Cruel", label="Boathook", at=anselm["id"], faces=[1, 2])
    gm.api("PATCH", f"{api}/scene", {"round": 2})
    hit = pat.roll(wren, at=brine["id"], faces=[1, 4])
    gm.api("POST", f"/rolls/{hit['id']}/apply", {"amount": 2})
    bought = pat.roll(wren, label="Reach the stairs before the water", faces=[2, 3])
    pat.api("POST", f"/rolls/{bought['id']}/spend")
    gm.call("DELETE", f"{api}/scene")
    words = {"text": "I keep her key.", "character": wren["id"], "visibility": "public"}
    pat.api("POST", f"{api}/entries", words)
    notes = {"summary": "You found the smugglers' **cellar**.", "notes": "- The abbot knows."}
    gm.post(f"{party.path}sessions/notes/", **notes)

    phone = devices.phone(pat, viewport={"width": 360, "height": 740})
    for name, page, query in (("phone", phone, ""), ("laptop", devices.laptop(gm), "&secrets")):
        page.goto(f"{party.path}recap/?session=last{query}")
        expect(page.get_by_text("Mother Brine went down in round 2.")).to_be_visible()
        expect(page.get_by_text("It is the abbot's.")).to_have_count(1 if query else 0)
        expect(page.get_by_text("At the start").first).to_be_visible()
        expect(unfold(page, "Statistics")).to_contain_text("Who rolled")
        look(page, f"recap-{name}")
        page.goto(f"{party.path}luck/")
        expect(page.locator(".chart:visible")).to_have_count(0)
        page.locator("summary", has_text="Pat").last.click()
        expect(page.locator(".chart:visible")).to_have_count(1)
        look(page, f"luck-{name}")
