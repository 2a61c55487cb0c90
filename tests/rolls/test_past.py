"""A finished game session keeps its answers."""

import re
from contextlib import suppress

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.http import Http404
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from characters.actions import accounts, editing, membership, stage, tags
from characters.actions.advancement import buy_advance
from characters.actions.points import adjust_pool, change_pools
from characters.errors import Refused
from characters.history import read_sheet
from characters.models import SheetChange
from characters.sheets.merging import snapshot
from characters.sheets.schema import read_file
from characters.sheets.sheet import Row, TagRow
from rolls.actions import removal, requests
from rolls.actions.karma import spend_karma
from rolls.actions.orders import Terms
from rolls.actions.rulings import rule_fumble, void_roll
from rolls.archive.format import CampaignFile
from rolls.archive.restore import import_campaign
from rolls.models import GameSession, RollRequest
from rolls.review.recap import Recap
from rolls.rules.base import Test
from rolls.visibility import Viewer
from tests.cast import Table, export_campaign
from tests.factories import CharacterFactory, DiceRollFactory


def markdown(person, session, **query):
    return person.reads("recap-markdown", session.campaign, session=session.pk, secrets=1, **query)


def edit(table, character, change):
    character.refresh_from_db()
    sheet = read_sheet(character)
    opened = snapshot(sheet)
    change(sheet)
    editing.edit_character(table.gm.member, character, sheet, opened, character.revision)


def rename(sheet):
    sheet.name += " II"
    for trait in sheet.traits:
        trait.name += " II"


@pytest.fixture
def night(table, wait):
    """A session with one of everything, a week ago."""
    gm = table.gm.member
    table.idle = CharacterFactory(member=gm, text="Odo\nKind 3", claimable=True)
    stage.set_on_stage(gm, table.npc, True)
    table.roll(1, 4, label="Leap the gap")
    rule_fumble(gm, table.roll(2, 2, label="Sneak"), True, "Knocks over a vase")
    table.rescue = table.roll(2, 4, label="Door")
    spend_karma(gm, table.rescue)
    table.roll(2, 5, test=Test.TROUBLE)
    table.roll(1, 5, trait="Mighty", label="The plot", visibility="private")
    requests.request_rolls(gm, [table.hero, table.npc], Terms("Swim", 0, None, "public"))
    for request, faces in zip(RollRequest.objects.all(), [(1, 2), (4, 5)], strict=True):
        table.roll(*faces, who=request.character, request=request.pk)
    DiceRollFactory(member=table.other.member, dice="d8")
    wait(hours=1)
    adjust_pool(gm, table.hero.pools.get(name="Wounds"), 2, reason="Ogre's club")
    change_pools(gm, [table.hero, table.friend], "Advancement", 2, "Good night")
    buy_advance(gm, table.hero, "skill", "Bluff", 2)
    tags.set_tag(gm, [table.hero], TagRow(name="Broken arm"))
    wait(days=7)
    return GameSession.objects.get()


def test_the_recap_tells_the_story(table, night):
    table.gm.post(
        "edit-session", table.campaign, night, summary="We fled.", notes="The butler", revision=0
    )
    page = table.gm.reads("recap", table.campaign, session="last", secrets=1)
    assert (
        "Session 1 We fled. Leap the gap. Wren rolled a critical success. "
        "Sneak. Wren fumbled. Knocks over a vase. Door. Wren spent 3 Karma to succeed. "
        "The plot. Wren rolled a critical success. secret "
        "Swim. Wren succeeded. Ogre failed. On stage Ogre "
    ) in page
    assert "Awards, wounds and advances secret Wren +2 Wounds (Ogre's club) " in page
    assert "GMs' notes secret The butler" in page
    safe = markdown(table.gm, night, player_safe=1)
    assert ("We fled" in safe, "Knocks over a vase" in safe) == (True, True)
    assert not re.search("butler|plot|Wounds|Good night|Karma 4|Never used", safe)


LATER = {
    "add": lambda t: CharacterFactory(member=t.other.member, text="Newcomer\nTall 2\nKarma 2"),
    "add a Trait": lambda t: edit(t, t.hero, lambda s: s.traits.append(Row(name="Odd", value=1))),
    "drop a Trait": lambda t: edit(t, t.hero, lambda s: s.traits.pop(1)),
    "rename": lambda t: edit(t, t.hero, rename),
    "rename the idle": lambda t: edit(t, t.idle, rename),
    "rename the NPC": lambda t: edit(t, t.npc, rename),
    "rename a player": lambda t: accounts.rename_user(t.other.user, f"{t.other.user} II"),
    "retire": lambda t: removal.remove_character(t.gm.member, t.hero),
    "retire the idle": lambda t: removal.remove_character(t.gm.member, t.idle),
    "bring back": lambda t: editing.unretire(t.gm.member, t.idle),
    "untag": lambda t: tags.remove_tag(t.gm.member, t.hero, "Broken arm"),
    "clear away": lambda t: stage.clear_away(t.gm.member, [t.npc]),
    "make an NPC": lambda t: stage.make_npc(t.gm.member, t.idle),
    "make the hero one": lambda t: stage.make_npc(t.gm.member, t.hero),
    "join": lambda t: membership.join_campaign(accounts.create_guest("Ann"), t.campaign),
    "leave": lambda t: membership.remove_member(t.gm.member, t.other.member),
    "hand over": lambda t: membership.hand_over(t.gm.member, t.idle, t.player.member),
    "play on": lambda t: t.roll(3, 3, who=t.friend, by=t.gm),
}


def answers(table, session):
    page = table.gm.reads("recap", table.campaign, session=session.pk, secrets=1)
    texts = [page[page.index("Leap the gap") : page.index("Download")]]
    texts += [markdown(table.gm, session), markdown(table.gm, session, player_safe=1)]
    return [
        re.sub(r" II|That has changed since. The sheet now has \d+\. ", "", text) for text in texts
    ]


def test_nothing_later_changes_a_finished_recap_but_names(table, night):
    expected = answers(table, night)

    @settings(max_examples=12)
    @given(st.permutations(list(LATER)), st.integers(3, len(LATER)))
    def check(moves, count):
        savepoint = transaction.savepoint()
        for move in moves[:count]:
            with suppress(Refused, PermissionDenied, Http404):
                LATER[move](table)
        found = answers(table, night)
        transaction.savepoint_rollback(savepoint)
        table.other.user.refresh_from_db()
        assert found == expected

    check()


def test_a_deleted_accounts_name_stays(table, night):
    expected = answers(table, night)
    for person in (table.player, table.other):
        accounts.delete_accounts([person.user])
    assert answers(table, night) == expected
    page = table.gm.get("log", table.campaign, player="name:Olu")
    assert ("selected>Olu (no account)" in page.text, len(page.context["rows"])) == (True, 1)


def test_an_npcs_new_names_stay_hidden_in_the_Recap_its_days_as_a_hero(table, night):
    stage.make_npc(table.gm.member, table.hero)
    edit(table, table.hero, rename)
    assert " II" not in markdown(table.other, night) + markdown(table.gm, night, player_safe=1)


def test_where_the_history_is_silent_the_recap_says_less(table, night):
    edit(table, table.idle, rename)
    SheetChange.objects.update(before={})
    assert "Odo" not in markdown(table.gm, night)


def karma(table, gm=None):
    """Wren's accounts, session by session."""
    gm = gm or table.gm.member
    sessions = gm.campaign.sessions.order_by("number")
    recaps = [Recap(gm.campaign, Viewer.of(gm), one) for one in sessions]
    accounts = [recap.accounts[0] for recap in recaps]
    return [(one.start, one.earned, one.awarded, one.spent, one.left) for one in accounts]


def test_a_void_in_the_break_counts_late_and_one_in_the_next_session_counts_there(table, night):
    doubles = table.campaign.rolls.get(label="Sneak")
    void_roll(table.gm.member, table.rescue)
    table.roll(6, 1)
    void_roll(table.gm.member, doubles)
    assert (karma(table), table.balance()) == ([(5, 2, 0, 0, 7), (7, 0, -1, 0, 6)], 6)
    for session, words in ((night, "+3 Voided: Door"), (night.following, "−1 Voided: Sneak")):
        page = table.gm.reads("recap", table.campaign, session=session.pk, secrets=1)
        assert f"late {words}" in page
        assert words[3:] in table.gm.reads("ledger", table.hero, session=session.pk)


def test_an_award_stays_in_the_session_that_it_was_made_under(table, wait):
    table.roll(6, 1)
    table.gm.post("start-session", table.campaign, name="Next week")
    change_pools(table.gm.member, [table.hero], "Karma", 2, "Homework")
    before = karma(table)
    wait(days=7)
    table.roll(6, 1)
    assert karma(table) == before == [(5, 0, 0, 0, 5), (5, 0, 2, 0, 7)]
    file = read_file(export_campaign(table.campaign).encode(), CampaignFile)
    assert karma(table, import_campaign(table.gm.user, file)) == before


@pytest.mark.parametrize("text", ["notes", "summary"])
def test_a_session_is_not_removed_with_what_was_written_in_it(table, text):
    table.roll(3, 3)
    table.gm.post("start-session", table.campaign)
    latest = table.campaign.sessions.first()
    table.campaign.sessions.filter(pk=latest.pk).update(**{text: "The abbot did it"})
    assert table.gm.post("remove-session", table.campaign, latest).status_code == 409
    assert table.campaign.sessions.count() == 2


@pytest.mark.parametrize("rolled", [False, True])
def test_a_session_started_by_mistake_is_removed(table, rolled):
    first = table.roll(3, 3).session
    table.gm.post("start-session", table.campaign)
    if rolled:
        table.roll(3, 3)
    table.gm.post("remove-session", table.campaign, first.following)
    assert table.roll(6, 1).session == first
    assert karma(table) == [(5, 1 + rolled, 0, 0, 6 + rolled)]
    assert table.gm.post("remove-session", table.campaign, first).status_code == 409


def test_those_who_rolled_or_were_aimed_at_were_on_stage(db):
    table = Table("dicex")
    copies = editing.copy_npc(table.gm.member, table.npc, 2, on_stage=True)
    table.roll(4, 4, 4, defender=copies[0].pk, label="First blood")
    table.roll(4, 4, 4, who=copies[1], defender=table.hero.pk)
    table.roll(4, 4, 4, defender=table.friend.pk)
    table.roll(4, 4, 4, who=table.npc)
    stage.clear_away(table.gm.member, copies)
    page = table.player.reads("recap", table.campaign)
    assert "First blood. Ilse hit Guard 2. On stage Guard ×2 " in page


def test_the_recap_makes_no_more_queries_for_more_characters(table, night):
    def queries():
        with CaptureQueriesContext(connection) as made:
            table.gm.get("recap", table.campaign, session="last", secrets=1)
        return len(made)

    table.roll(3, 3)
    queries()
    few = queries()
    for number in range(5):
        table.roll(
            3, 3, who=CharacterFactory(member=table.player.member, text=f"Extra {number}\nTall 2")
        )
    assert queries() == few


def test_taps_on_a_pool_push_no_award_out_of_the_recap(table):
    session = table.roll().session
    change_pools(table.gm.member, [table.hero], "Karma", 2, "Saved the mill")
    for change in [1, -1] * 30:
        adjust_pool(table.player.member, table.hero.pools.get(name="Wounds"), change)
    assert "Saved the mill" in markdown(table.gm, session)
