"""A page never goes on showing what is no longer true, or no longer its viewer's."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import button, cards, follow, in_the_menu
from tests.browser.party import opened
from tests.servers import Visitor


def test_signing_out_in_one_tab_ends_the_others(party):
    party.olu.roll(party.anselm, trait="Tough")
    page, other = party.pats_phone, party.pats_phone.context.new_page()
    other.on("dialog", lambda dialog: dialog.accept())
    other.goto("/account/")
    heard = []
    page.expose_function("hear", heard.append)
    page.evaluate("new MutationObserver(() => hear(1)).observe(log, { childList: true })")
    follow(button(other, "Sign out"))
    party.olu.roll(party.anselm, trait="Tough")
    expect(page).to_have_url(re.compile("/sign-in/"))
    assert heard == []


@pytest.mark.parametrize("path", ["log/", "settings/", "sessions/"])
def test_back_shows_a_removed_gm_nothing(devices, party, path):
    people = opened(devices.laptop(party.gm), f"{party.path}people/")
    page = devices.laptop(Visitor(devices.url).join(party.campaign, "Sam"))
    follow(button(people, "Make GM : Sam"))
    page.goto(party.path + path)
    follow(in_the_menu(page, "Rules and odds"))
    follow(button(people, "Remove Sam"))
    assert page.go_back().status == 404


def test_a_page_that_the_browser_kept_for_back_is_loaded_again(party):
    page = party.gm_screen
    with page.expect_navigation():
        shown = page.evaluate("""() => {
            dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
            return document.querySelector("main").checkVisibility();
        }""")
    assert not shown


def test_the_log_and_a_rolls_page_follow_a_void(devices, party):
    roll = party.pat.roll(party.wren, label="Oops")
    log = opened(devices.phone(party.olu), f"{party.path}log/")
    page = opened(log.context.new_page(), f"/rolls/{roll['id']}/")
    log.get_by_label("Search").fill("oops")
    expect(log).to_have_url(re.compile("q=oops"))
    party.pat.roll(party.wren, label="Another")
    party.gm.post(f"/rolls/{roll['id']}/void/", note="Wrong Trait")
    expect(cards(log)).to_contain_text(["Wrong Trait voided"])
    expect(cards(log)).to_have_count(1)
    expect(page.locator("#events li").last).to_contain_text("Wrong Trait")


def test_an_award_is_announced_across_a_reload(party):
    page = party.pats_phone
    page.route("**/feed/*", lambda route: route.abort())
    award = {"characters": party.wren["id"], "pool": "Karma", "amount": 1, "reason": "Snacks"}
    party.gm.post(f"{party.path}award/", **award)
    party.rename()
    with page.expect_navigation():
        page.unroute_all()
        page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.locator("#news")).to_contain_text("Snacks")


def test_back_and_save_in_the_admin_deletes_no_second_trait(devices, server, party):
    admin = Visitor(server.url).sign_up("admin")
    promote = "User.objects.filter(username='admin').update(is_staff=True, is_superuser=True)"
    server.manage("shell", "-c", promote).check_returncode()
    page = devices.laptop(admin)
    page.goto(f"/admin/characters/character/{party.wren['id']}/change/")
    page.locator("[name=rows-0-DELETE]").check()
    save = page.get_by_role("button", name="Save", exact=True)
    follow(save)
    page.go_back()
    with page.expect_request(lambda request: request.method == "POST") as sending:
        follow(save)
    traits = party.pat.api("GET", f"/characters/{party.wren['id']}")["traits"]
    assert [trait["name"] for trait in traits] == ["Tough"]
    assert re.search(r"&page=\w{64}", sending.value.post_data)
