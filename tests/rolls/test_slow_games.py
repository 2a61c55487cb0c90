"""Games that go on for days: manual sessions, and requests that wait."""

import json

import pytest

from characters.actions.membership import configure_campaign
from characters.actions.points import change_pools
from characters.actions.stage import set_on_stage
from rolls.actions.combat import split_defence
from rolls.actions.orders import Terms
from rolls.actions.requests import request_rolls
from rolls.actions.sessions import start_session
from rolls.discord.messages import next_message
from rolls.pages.display import Display
from rolls.pages.ledger import during, ledger_lines
from tests.cast import export_campaign


def test_a_manual_session_and_its_splits_outlast_a_pause(dicex, wait):
    dicex.configure(manual_sessions=True)
    set_on_stage(dicex.gm.member, dicex.npc, True)
    split_defence(dicex.gm.member, dicex.npc, {dicex.hero: 3})
    first = dicex.roll(defender=dicex.npc.pk)
    wait(days=9)
    later = dicex.roll(defender=dicex.npc.pk)
    assert (later.target, later.session) == (3, first.session)
    start_session(dicex.gm.member, "")
    assert dicex.roll(defender=dicex.npc.pk).target == 12


def test_a_manual_session_keeps_its_awards_whatever_the_setting_becomes(table, wait):
    table.configure(manual_sessions=True)
    table.roll(1, 2)
    wait(days=2)
    change_pools(table.gm.member, [table.hero], "Karma", 1, "Late")
    for end in (
        lambda: None,
        lambda: start_session(table.gm.member, ""),
        lambda: table.configure(manual_sessions=False),
    ):
        end()
        table.campaign.refresh_from_db()
        session = table.campaign.sessions.last()
        assert during(ledger_lines(table.hero), session).filter(reason="Late").exists()
    file = export_campaign(table.campaign)
    copy = table.gm.api("POST", "/campaigns/import", file).json()
    again = json.loads(table.gm.api("GET", f"/campaigns/{copy['id']}/export").getvalue())
    assert "ended_at" in again["sessions"][0]


@pytest.mark.parametrize("was_manual", [False, True])
def test_switching_manual_sessions_moves_no_end_that_has_passed(dicex, wait, was_manual):
    dicex.configure(manual_sessions=was_manual)
    set_on_stage(dicex.gm.member, dicex.npc, True)
    split_defence(dicex.gm.member, dicex.npc, {dicex.hero: 3})
    first = dicex.roll().session
    wait(days=7)
    change_pools(dicex.gm.member, [dicex.hero], "Wounds", 3, "A fall")
    wait(minutes=1)
    for manual in (not was_manual, was_manual):
        configure_campaign(dicex.gm.member, {"manual_sessions": manual})
        assert (
            "A fall" in dicex.gm.reads("recap", dicex.campaign, session=first.pk, secrets=1)
        ) == was_manual
    later = dicex.roll(defender=dicex.npc.pk)
    assert (later.target, later.session.number) == (12, 2)


def test_a_request_to_npcs_gives_away_neither_numbers_nor_a_name(dicex):
    gm = dicex.gm.member
    set_on_stage(gm, dicex.npc, True)
    request_rolls(gm, [dicex.npc], Terms("Climb", 3, 13, "public"))
    assert next_message(dicex.campaign.pk, 0, 999)[0] == "The GM asks **Guard** · Climb"
    set_on_stage(gm, dicex.npc, False)
    dicex.roll(who=dicex.npc, request=dicex.npc.requests.get().pk)
    set_on_stage(gm, dicex.npc, True)
    assert Display(dicex.campaign).request_group is None


def test_a_waiting_request_is_on_its_players_home_page(table):
    request_rolls(table.gm.member, [table.hero], Terms("Duck", 0, None, "blind"))
    page = table.player.reads("home")
    assert (page.startswith(" (1) Your"), "The GM asks Wren: Duck" in page) == (True, True)
    assert "Duck" not in table.other.reads("home")


def test_only_public_requests_reach_discord_and_in_their_turn(dicex):
    gm = dicex.gm.member
    dicex.roll(label="Before")
    request_rolls(gm, [dicex.hero, dicex.npc], Terms("@everyone *climb*", -1, 17, "public", True))
    request_rolls(gm, [dicex.hero], Terms("The plot", 0, None, "private"))
    dicex.roll(label="After")
    before, asked, after = next_message(dicex.campaign.pk, 0, 999)[0].splitlines()
    assert ("Before" in before, "After" in after) == (True, True)
    assert asked == (
        "The GM asks **Ilse** · \\@\u200beveryone \\*climb\\* · modifier -1, hidden difficulty"
        " · waiting for Pat"
    )


def test_what_a_member_has_seen_only_grows_and_stops_at_the_present(table):
    roll = table.roll()
    for seen in (10**9, 1):
        table.player.tap("see-rolls", table.campaign, seen=seen)
    assert f'data-seen="{roll.position}"' in table.player.get("table", table.campaign).text
