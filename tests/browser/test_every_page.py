"""Each page against axe in both themes and by the Tab key, with names as long as they may be."""

import pytest
from playwright.sync_api import expect

from characters import text
from tests.browser.chromium import (
    Devices,
    adjust,
    button,
    cards,
    fits_with_large_text,
    look,
    panel,
    tab_through,
)
from tests.browser.party import Party, opened
from tests.servers import Visitor

NAME, TRAIT, LABEL = "W" * text.NAME_LENGTH, "M" * text.TRAIT_LENGTH, "Ж" * text.LABEL_LENGTH
SHEETS = {
    "five-by-five": f"{NAME}\n{TRAIT} 4\nNimble 3\nSkills: {TRAIT} 2\nTrouble: {TRAIT}\nKarma 999",
    "dicex": f"{NAME}\n{TRAIT} 99\nNimble 3\nDefence 12",
}
PUBLIC = """/ /sign-in/ /sign-up/ /rules/ /rules/blank/five-by-five/ /odds/dice/?value=x
/workshop/?t31=20&karma_buys=both /workshop/?system=rollover&dice=10d100
/join/{invite}/ /join/expired/ /nowhere/ /solo/"""
ACCOUNT = "/ /account/ /account/password/ /account/tokens/ /account/delete/ /campaigns/new/ "
ACCOUNT += "/campaigns/import/"
CAMPAIGN = """./ screen/ log/ journal/ entries/new/ recap/?secrets luck/ sessions/ people/ settings/
discord/ display/ delete/ rules/ workshop/ characters/new/?ready=wren characters/paste/
characters/upload/ sessions/{session}/ prepare/"""
CHARACTER = "./ edit/ portrait/ advance/ history/ ledger/ text/ print/ remove/ delete-for-good/"
ADMIN = """characters/character/ characters/character/add/
characters/character/{character}/change/ characters/campaign/?reach=no-gm
characters/campaign/{campaign}/change/ characters/user/
characters/user/1/change/ characters/ledgerentry/ characters/encounter/1/change/
rolls/roll/ rolls/roll/1/change/ rolls/entry/1/change/ characters/counter/"""
PAGES = {
    ("five-by-five", None): PUBLIC.split(),
    ("five-by-five", "gm"): [
        *ACCOUNT.split(),
        *(f"{{campaign}}{page}" for page in CAMPAIGN.split()),
        "/rolls/{roll}/",
        "/encounters/1/",
        "/campaigns/new/from/",
    ],
    ("five-by-five", "pat"): ["{campaign}", *(f"{{sheet}}{page}" for page in CHARACTER.split())],
    ("five-by-five", "olu"): ["{campaign}", "{campaign}screen/", "{sheet}"],
    ("dicex", "pat"): ["{sheet}", "{sheet}edit/"],
    ("dicex", "gm"): ["{campaign}screen/"],
}


@pytest.fixture(scope="module")
def parties(browser, server):
    found = {}
    for system, sheet in SHEETS.items():
        sheets = (f"{sheet}\n{NAME} 3/5", "Anselm\nTough 2")
        party = found[system] = Party(Devices(browser, server.url), system, sheets, NAME)
        party.pat.post("/account/", display_name=NAME)
        npc = party.gm.paste(party.campaign, f"{NAME}\nNimble 3\nNPC: yes")
        party.gm.post(f"/characters/{npc['id']}/stage/", on_stage="yes")
        api = f"/campaigns/{party.campaign['id']}"
        prepared = {"name": NAME, "notes": LABEL * 9, "cast": [{"character": npc["id"]}]}
        encounter = party.gm.api("POST", f"{api}/encounters", prepared)
        party.gm.api("POST", f"{api}/scene", {"encounter": encounter["id"]})
        party.gm.roll(npc, at=party.wren["id"])
        party.gm.post(f"/rolls/{party.gm.roll(npc)['id']}/void/", note=LABEL)
        party.gm.roll(party.wren, visibility="blind")
        party.gm.post(f"{party.path}dice/", dice="100d1000", visibility="public")
        faces = [2, 3] if system == "five-by-five" else [6] * 33
        party.roll = party.pat.roll(party.wren, trait=TRAIT, label=LABEL, faces=faces)
        entry = {
            "text": f"# {LABEL}\n1. {TRAIT}\n2. {NAME}",
            "visibility": "public",
            "pinned": True,
        }
        party.pat.api("POST", f"{api}/entries", entry | {"character": party.wren["id"]})
        party.gm.post(f"{party.path}handouts/new/", text=LABEL)
        party.gm.api(
            "POST", f"{api}/counters", {"name": NAME, "visibility": "public", "maximum": 12}
        )
        ask = {"characters": party.wren["id"], "label": LABEL, "visibility": "private"}
        party.gm.post(f"{party.path}requests/", **ask)
    return found


def test_long_names_leave_the_karma_button_in_view(devices, parties):
    page = devices.phone(parties["five-by-five"].pat)
    page.goto(parties["five-by-five"].sheet_path)
    expect(button(page, "Spend 2 Karma")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("device", ["phone", "laptop"])
@pytest.mark.parametrize(("system", "who"), PAGES)
def test_pages(devices, parties, system, who, device):
    party = parties[system]
    page = getattr(devices, device)(who and getattr(party, who))
    names = {
        "campaign": party.path,
        "sheet": party.sheet_path,
        "invite": party.campaign["invite_code"],
        "roll": party.roll["id"],
        "session": 1,
    }
    for path in PAGES[system, who]:
        refused = "expired" in path or "nowhere" in path or "=x" in path
        assert page.goto(path.format(**names)).ok != (
            refused or (who == "olu" and "screen" in path)
        )
        page.evaluate(
            "for (const one of document.querySelectorAll('details:not(.pop)')) one.open = true"
        )
        if button(page, "Adjust").count():
            adjust(page)
        name = "-".join(["long", system, str(who), "".join(filter(str.isalnum, path))])
        look(page, name)
        if device == "laptop":
            tab_through(page, path)
        elif "print" not in path and "blank" not in path:
            fits_with_large_text(page, name)


@pytest.mark.parametrize("device", ["phone", "laptop"])
def test_admin_pages(devices, server, parties, device):
    party, admin = parties["five-by-five"], Visitor(server.url).sign_up(device)
    promote = f"User.objects.filter(username='{device}').update(is_staff=True, is_superuser=True)"
    server.manage("shell", "-c", promote).check_returncode()
    # Axe copies the styles that the admin's scripts set, which the page's policy would report.
    page = getattr(devices, device)(admin, bypass_csp=True)
    for path in ADMIN.format(campaign=party.campaign["id"], character=party.wren["id"]).split():
        assert page.goto(f"/admin/{path}").ok
        # Django's two pickers fail in markup that its own scripts write.
        look(page, "admin-" + "".join(filter(str.isalnum, path)), (".select2", ".selector"))
        if device == "laptop":
            tab_through(page, path)


def test_pop_ups_open_close_and_give_the_focus_back_by_keyboard(devices, parties):
    party = parties["five-by-five"]
    screen = opened(devices.laptop(party.gm), f"{party.path}screen/")
    sheet = opened(devices.laptop(party.pat), party.sheet_path)
    openers = [
        *(page.locator(".top summary") for page in (screen, sheet)),
        screen.locator("#more-tools summary"),
        *(button(screen, name).first for name in ("Ask for", "Aim of", "More for")),
        button(panel(screen, "Anselm"), "Change Karma"),
        cards(screen).first.locator("a"),
        *(button(sheet, name) for name in ("Aim of", "More about", "Add a tag", "Edit notes")),
    ]
    for opener in openers:
        pop_up = opener.page.locator("dialog[open], .pop[open]")
        opener.press("Enter")
        expect(pop_up).to_have_count(1)
        expect(opener.page.locator("[data-stale][open]")).to_have_count(0)
        tab_through(opener.page, opener.text_content())
        pop_up.locator(":is(a, button:enabled):visible").last.press("Escape")
        expect(pop_up).to_have_count(0)
        expect(opener).to_be_focused()
