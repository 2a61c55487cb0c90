"""A whole evening and the day after, by the pages alone."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.chromium import (
    adjust,
    aim,
    button,
    cards,
    expect_live,
    follow,
    link,
    look,
    more,
    panel,
    picture,
    tool,
    unfold,
)
from tests.servers import PASSWORD

CAST = """Wren
Nimble (4), Sharp-eyed (3), Charming (2)
Skills: Lockpicking 2, Bluff 1
Trouble: Cannot leave a lock alone
Karma 5
Advancement 2

Brother Anselm
Learned 5, Tough 4

The Toll Ogre
Brutal 5, Dim 1
NPC: yes"""
FIGHTERS = """Ilse
Attack 10, Defence 9

Marlo
Attack 10, Defence 10

Gate Guard
Attack 11, Defence 12
NPC: yes"""


def sign_up(page, username, name):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Name at the table").fill(name)
    for field in page.get_by_label("Password").all():
        field.fill(PASSWORD)
    follow(page.locator("main").get_by_role("button"))


def prepare(gm, name, system, cast):
    follow(link(gm, "New campaign"))
    gm.get_by_label("Name").fill(name)
    gm.get_by_label(system).check()
    follow(button(gm, "Create campaign"))
    look(gm, "empty-table")
    follow(link(gm, "Paste one"))
    gm.get_by_label("Stat block").fill(cast)
    follow(button(gm, "Read it"))
    expect(gm.locator("#preview h2")).to_have_count(3)
    look(gm, "paste-preview")
    follow(button(gm, "Save"))
    follow(link(gm, "Invite players"))
    expect(gm.locator(".qr svg")).to_be_visible()
    invite = gm.get_by_label("Invite link").input_value()
    follow(link(gm, "GM screen"))
    return invite


def join(phone, invite, name):
    phone.goto(invite)
    phone.get_by_label("Your name").fill(name)
    follow(button(phone, "Join"))
    return phone


def roll_real_dice(phone, name, *faces):
    before = cards(phone).count()
    button(phone, f"Roll {name}").tap()
    for face in faces:
        button(phone, f"Face {face}").tap()
    expect(cards(phone)).to_have_count(before + 1)
    return phone.locator("#tray")


def test_five_by_five(devices, server):
    gm = devices.laptop()
    gm.goto("/")
    follow(link(gm, "sign up"))
    sign_up(gm, "gail", "Gail")
    invite = prepare(gm, "The Salt Road", "Trait + Skill", CAST)
    pat, olu = arrive(devices, invite)
    play(gm, pat, olu)
    sleep_through_a_restart(server, gm, pat)
    grow(gm, pat)
    look_back(gm, olu)
    correct_in_the_admin(devices, server, pat)


def arrive(devices, invite):
    # Join, Claim and Roll are the only taps between the link and the first roll.
    pat = join(devices.phone(), invite, "Pat")
    look(pat, "claiming")
    follow(button(pat, "Claim Wren"))

    olu = join(devices.phone(), invite, "Olu")
    follow(link(olu, "Build a character"))
    olu.get_by_label("Name", exact=True).fill("李雷🎲")
    olu.get_by_label("Trait name").first.fill("Stubborn")
    olu.get_by_label("Trouble Trait").fill("Owes everyone money")
    follow(button(olu, "Create character"))
    return pat, olu


def play(gm, pat, olu):
    button(olu, "Roll Stubborn").tap()
    expect(cards(gm)).to_contain_text("李雷🎲")
    button(more(cards(gm)), "Void").click()
    expect(olu.locator("#tray")).to_contain_text("Voided")

    with pat.expect_response("**/habits/*/"):
        adjust(pat).get_by_label("Real dice").check()
    pat.reload()
    button(pat, "Roll Nimble").tap()
    look(pat, "dice-pad")
    button(pat, "Cancel").tap()
    tray = roll_real_dice(pat, "Trouble", 6, 1)
    expect(tray).to_contain_text("May be a fumble. Earned 1 Karma.")
    more(cards(gm).first).get_by_label("Note for the ruling").fill("The pick snaps")
    button(gm, "Fumble").click()
    expect(tray).to_contain_text("Ruled a fumble. The pick snaps")

    roll_real_dice(pat, "Nimble", 2, 3)
    button(pat, "Spend 2 Karma to succeed").tap()
    expect(tray).to_contain_text("4 Karma left")
    pat.get_by_label("Lockpicking").check()
    roll_real_dice(pat, "Nimble", 1, 4)
    button(pat, "Spend 3 Karma for a critical").tap()
    expect(tray).to_contain_text("Critical success")
    look(pat, "bought-a-critical")
    roll_real_dice(pat, "Charming", 2, 5)
    expect(tray).to_contain_text("It takes 6 Karma to succeed, and you have 1.")

    asking = tool(gm, "Ask for a roll")
    asking.get_by_label("李雷🎲").check()
    asking.get_by_label("What for").fill("Notice the ambush")
    asking.get_by_label("Secrecy").select_option("blind")
    button(asking, "Ask").click()
    expect(gm.locator("#requests")).to_contain_text("李雷🎲 waiting")
    expect(olu.get_by_text("The GM asks")).to_be_in_viewport()
    look(olu, "asked")
    button(olu, "Roll Stubborn").tap()
    expect(gm.locator("#requests")).to_contain_text(re.compile("[01] of 1"))
    expect(cards(pat).first).to_contain_text("rolled in secret")
    look(gm, "screen-in-play")
    button(more(cards(gm).first), "Reveal").click()
    expect(cards(pat).first).to_contain_text("Notice the ambush")


def sleep_through_a_restart(server, gm, pat):
    pat.context.set_offline(True)
    server.stop()
    server.start()
    awarding = tool(gm, "Award or take")
    awarding.get_by_label("Wren").check()
    awarding.get_by_label("Pool").select_option("Advancement")
    awarding.get_by_label("Reason").fill("A fine evening")
    button(awarding, "Award").click()
    expect(gm.locator("#notice")).to_contain_text("Wren: +1 Advancement.")
    expect(pat.locator("#connection")).to_have_text("Reconnecting…")
    pat.context.set_offline(False)
    expect_live(pat)
    expect(link(pat, "Ledger of Advancement, now 3")).to_be_visible()


def grow(gm, pat):
    follow(link(pat, "Advance"))
    follow(button(pat, "Raise Lockpicking for 3"))
    expect(gm.locator("#new-changes")).to_be_visible()
    tool(gm, "Changed sheets")
    expect(gm.locator("#editor")).to_contain_text("Lockpicking from 2 to 3")
    button(gm.locator("#editor"), "Close").click()
    expect(gm.locator("#new-changes")).to_have_count(0)
    unfold(pat, "More")
    follow(link(pat, "Print"))
    expect(pat.get_by_role("row", name="Lockpicking")).to_contain_text("3")
    follow(link(pat, "Back"))


def look_back(gm, olu):
    follow(link(gm, "Log"))
    follow(link(gm, "Recap"))
    expect(gm.get_by_text("Left out:")).to_have_count(0)
    look(gm, "recap")
    gm.get_by_label("Show the secrets").check()
    expect(gm.get_by_text("do not read it aloud")).to_be_visible()
    unfold(gm, "Statistics")
    lines = unfold(gm, "Line by line for Wren").locator(".amount b")
    expect(lines).to_have_text(["−3", "−2", "+1", "+5"])
    look(gm, "why-only-one-karma")
    with gm.expect_download() as saving:
        link(gm, "Download this recap as Markdown").click()
    recap = Path(saving.value.path()).read_text()
    assert "Wren: 4 rolls (1 critical, 1 fumble, 1 Karma rescue)" in recap

    follow(link(olu, "Log"))
    follow(link(olu, "Recap"))
    expect(olu.get_by_text("Line by line")).to_have_text("Line by line for 李雷🎲")


def correct_in_the_admin(devices, server, pat):
    admin = devices.laptop()
    admin.goto(re.findall(r"/setup/\S+", server.log.read_text())[-1])
    look(admin, "first-admin")
    sign_up(admin, "ada", "Ada")
    follow(link(admin, "Account"))
    follow(admin.get_by_role("link", name="Django admin"))
    follow(admin.get_by_role("rowheader").get_by_role("link", name="Characters"))
    follow(link(admin, "Wren"))
    admin.locator("[name=rows-0-value]").fill("9")
    follow(admin.get_by_role("button", name="Save", exact=True))
    expect(admin.get_by_text("9 is no Trait level")).to_be_visible()
    picture(admin, "admin")
    admin.locator("[name=rows-0-value]").fill("5")
    follow(admin.get_by_role("button", name="Save", exact=True))
    expect(button(pat, "Roll Nimble 5")).to_contain_text("5 or less")

    follow(link(admin, "Wren").first)
    admin.locator("[name=pools-0-change]").fill("2")
    admin.locator("[name=pools-0-reason]").fill("A bonus")
    follow(admin.get_by_role("button", name="Save", exact=True))
    admin.go_back()
    expect(admin.locator("[name=pools-0-change]")).to_be_empty()


def test_dicex_two_against_one(devices):
    gm = devices.laptop()
    gm.goto("/sign-up/")
    sign_up(gm, "gus", "Gus")
    invite = prepare(gm, "The North Gate", "Dicex", FIGHTERS)
    players = {name: join(devices.phone(), invite, name) for name in ("Ilse", "Marlo")}
    for name, phone in players.items():
        follow(button(phone, f"Claim {name}"))
        expect(button(phone, "Roll Attack")).to_be_visible()
        expect_live(phone)
        assert "Gate Guard" not in phone.content()

    button(unfold(gm, "Bring someone on"), "Put on stage").click()
    expect(gm.locator("#stage-rows")).to_contain_text("Gate Guard")
    follow(link(more(panel(gm, "Gate Guard")), "Open the sheet"))
    button(gm, "Split Defence").click()
    gm.locator("#editor").get_by_label("Ilse", exact=True).fill("6")
    gm.locator("#editor").get_by_label("Marlo", exact=True).fill("7")
    expect(gm.locator("#left")).to_contain_text("more than 12")
    button(gm, "Less against Marlo").click()
    expect(gm.locator("[id^=threat-] b")).to_have_text(["98.1%", "98.1%"])
    look(gm, "splitting")
    button(gm, "Save split").click()
    expect(gm.locator("#split")).to_contain_text("6 against Ilse")

    for name, phone in players.items():
        aim(phone, "Gate Guard")
        adjust(phone).get_by_label("Real dice").check()
        # The New campaign page offers Open rolls, ticked.
        expect(button(phone, "Roll Attack")).to_contain_text("98%")
        tray = roll_real_dice(phone, "Attack", 1, 2, 3)
        expect(tray).to_contain_text(
            re.compile(r"→ Gate Guard.*Hits by 1\s+needed 6 or more", re.S)
        )
        expect(cards(gm).first).to_contain_text(re.compile(rf"{name}.*Hits by 1", re.S))
    look(phone, "attack")
    look(gm, "npc-sheet")
    aim(gm, "Marlo")
    button(gm, "Roll Attack").click()
    expect(cards(phone).first).to_contain_text("Gate Guard → Marlo")
    expect(more(cards(phone).first).locator(".throw")).to_have_count(1)
